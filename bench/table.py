#!/usr/bin/python3
"""Turns the results of bench/run.sh into Markdown tables, and on request into a chart.

Example: bench/table.py build/bench-results --chart docs/performance.png
"""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Result = dict[str, Any]
Results = dict[str, Result]

GRIDS = ("small", "large")
MB = 1e6


@dataclass(frozen=True)
class Target:
    """A figure should not exceed `must`, or with `at_least`, not fall short of it."""

    unit: str
    must: float | None = None
    aim: float | None = None
    at_least: bool = False

    def show(self, value: float | None) -> str:
        return "" if value is None else f"{float(f'{value:.3g}'):g}{self.unit}"

    def verdict(self, value: float) -> str:
        for word, limit in (("aim met", self.aim), ("met", self.must)):
            if limit is not None and (value >= limit if self.at_least else value <= limit):
                return word
        return "" if self.must is None else "**missed**"


def times(must: float | None = None, aim: float | None = None) -> Target:
    return Target("x", must, aim)


def faster(must: float, aim: float | None = None) -> Target:
    return Target("x faster", must, aim, at_least=True)


@dataclass(frozen=True)
class Contest:
    """One job that several contenders did."""

    title: str
    grid: str
    result: Result

    def seconds(self, name: str) -> str:
        spread = self.result["details"][name]
        return f"{self.result[name]:.3g} s ({spread['min']:.3g}-{spread['max']:.3g})"

    def row(self, ours: str, other: str, label: str, target: Target) -> list[str]:
        start = [f"{self.title}, against {label}", self.grid, self.seconds(ours)]
        limits = [target.show(target.must), target.show(target.aim)]
        if other not in self.result:
            return [*start, "not built", "", *limits, ""]
        numerator, denominator = (other, ours) if target.at_least else (ours, other)
        ratio = self.result[numerator] / max(self.result[denominator], sys.float_info.epsilon)
        if target.unit == "%":
            ratio *= 100
        return [*start, self.seconds(other), target.show(ratio), *limits, target.verdict(ratio)]

    def figure(self, ours: str, other: str, value: float, target: Target) -> list[str]:
        return [self.title, self.grid, ours, other, target.show(value), target.show(target.must),
                target.show(target.aim), target.verdict(value)]


def contests(results: Results, command: str, title: str, part: str = "") -> Iterator[Contest]:
    for grid in GRIDS:
        if result := results.get(f"{command}-{grid}"):
            yield Contest(title, result["workload"]["grid"], result[part] if part else result)


@dataclass(frozen=True)
class Race:
    """A job that is measured against its floor, a rival, or both."""

    title: str
    command: str
    part: str
    against: tuple[tuple[str, str, Target], ...]


SAMPLING = (("floor", "one read", times(1.5, 1)), ("plain_loop", "a plain loop", faster(4)))
RACES = (
    Race("Write a record", "write", "",
         (("floor", "`pwrite`", times(2.5, 1.5)), ("pio", "PIO", faster(3, 6)))),
    Race("Sample, all active", "sample", "", SAMPLING),
    Race("Sample, a tenth active", "sample", "tenth_active", SAMPLING),
    Race("Restart write", "restart", "",
         (("floor", "`pwrite`", times(2.5, 1.5)), ("pio", "PIO", faster(2.5)))),
    Race("Verified restart write", "restart", "verified",
         (("floor", "`pwrite` and `fsync`", times(1.5, 1.1)),)),
    Race("Restart read", "restart", "read", (("pio", "PIO", faster(1, 2)),)),
)


def speed_rows(results: Results) -> Iterator[list[str]]:
    for race in RACES:
        for other, label, target in race.against:
            for contest in contests(results, race.command, race.title, race.part):
                yield contest.row("landio", other, label, target)
    for name, title, limit in (("defined", "A step with 50 defined fields", 1.15),
                               ("totals", "A step with global totals of all fields", 1.3)):
        for contest in contests(results, "computed", title):
            yield contest.row(name, "landio", "without", times(limit))
    for contest in contests(results, "split", "Write a split record"):
        yield contest.row("landio", "unsplit", "an unsplit one", times(2))
    for contest in contests(results, "async", "Wait with `pio_async`"):
        yield contest.row("landio", "synchronous", "without", Target("%", 100 / 3, 10))
    for contest in contests(results, "map", "A record with `hist_map`"):
        yield contest.row("landio", "ncremap", "a native one and `ncremap`", faster(3))


def peak_row(title: str, *pair: Any) -> list[str]:
    many, few = (r["details"]["landio"]["peak_bytes"] / MB for r in pair)
    title = title.format(*(r["workload"]["ranks"] for r in pair))
    return Contest(title, pair[0]["workload"]["grid"], {}).figure(
        f"{many:.1f} MB", f"{few:.1f} MB", many / few, times())


def memory_rows(results: Results) -> Iterator[list[str]]:
    for contest in contests(results, "memory", "Memory per rank beyond the accumulators"):
        yield contest.figure("", "", contest.result["landio"] / MB, Target(" MB", 64, 16))
    pair = [results.get(f"memory-{count}-ranks") for count in ("many", "few")]
    if pair[0] and pair[1]:
        yield peak_row("Peak per rank on {} ranks, against {} with as many cells each", *pair)


def scale_rows(results: Results) -> Iterator[list[str]]:
    for job, part in (("Set up", "set_up"), ("Write", "")):
        for what in ("cells", "fields"):
            for contest in contests(results, "scale", f"{job} 10x the {what}", part):
                yield contest.row(f"ten_times_{what}", "landio", "1x", times(12))
    for contest in contests(results, "sites", "Set up 50,000 sites", "set_up"):
        yield contest.figure(contest.seconds("sites_50000"), "", contest.result["sites_50000"],
                             Target(" s", 2))
        yield contest.row("sites_50000", "sites_5000", "5,000", times(12))
    for contest in contests(results, "sites", "Hourly tape of 100 sites"):
        yield contest.row("landio", "global", "the globe", Target("%", 2))


def interpolation_rows(results: Results) -> Iterator[list[str]]:
    for contest in contests(results, "interpolate", "Find the donors", "search"):
        yield contest.figure(contest.seconds("landio"), "", contest.result["landio"],
                             Target(" s", 10))
        yield contest.row("landio", "tenth", "a tenth of the points", times(15))
    for contest in contests(results, "interpolate", "Read interpolated state"):
        yield contest.row("landio", "plain", "a plain `finidat`", times(2))
        yield contest.row("landio", "tenth", "a tenth of the points", times(15))
    pair = [results.get(f"interpolate-{name}") for name in ("many-ranks", "large")]
    if pair[0] and pair[1]:
        yield peak_row("Peak per rank of an interpolation on {} ranks, against {}", *pair)


def compression_rows(results: Results) -> Iterator[list[str]]:
    for contest in contests(results, "compress", ""):
        details = contest.result["details"]
        for name, label in (("landio", "None"), ("lossless", "`hist_deflate: 1`"),
                            ("rounded", "The same with `hist_keepbits: 10`")):
            size = details[name]["file_bytes"]
            share = size / details["landio"]["file_bytes"]
            yield [label, contest.grid, f"{size / MB:.1f} MB", f"{share:.0%}",
                   contest.seconds(name)]


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def tables(results: Results) -> str:
    parts = (
        (["Job", "Grid", "landio", "Compared with", "Measured", "Must", "Aim", "Result"],
         [*speed_rows(results), *memory_rows(results), *scale_rows(results),
          *interpolation_rows(results)]),
        (["Compression", "Grid", "Size", "Share", "Write and close"], [*compression_rows(results)]),
    )
    return "\n\n".join(markdown(header, rows) for header, rows in parts if rows)


def draw_chart(results: Results, path: Path) -> None:
    """One panel per job, since their times differ a hundredfold."""
    from matplotlib.figure import Figure  # The tables do without it.

    styles = {"floor": ("floor", "#9a9a9a"), "landio": ("landio", "#1b6ca8"),
              "pio": ("PIO", "#d98324"), "plain_loop": ("plain loop", "#d98324")}
    jobs = [contest for race in RACES
            for contest in contests(results, race.command, race.title, race.part)]
    if not jobs:
        sys.exit("table.py: a chart needs results of write, sample or restart")
    lines = (len(jobs) + 1) // 2
    figure = Figure(figsize=(9, 0.4 + 1.35 * lines), layout="constrained")
    figure.suptitle("Median seconds, with the range of all runs; shorter is better", fontsize=11)
    for place, contest in enumerate(jobs, start=1):
        axes = figure.add_subplot(lines, 2, place)
        details = contest.result["details"]
        for name in (name for name in styles if name in details):
            label, colour = styles[name]
            median, low, high = contest.result[name], details[name]["min"], details[name]["max"]
            bars = axes.barh(label, median, color=colour, xerr=[[median - low], [high - median]])
            axes.bar_label(bars, [f"{median:.3g}"], padding=4, fontsize=9)
        axes.set_title(f"{contest.title}, {contest.grid}", fontsize=10, loc="left")
        axes.invert_yaxis()
        axes.margins(x=0.18)
        axes.set_xticks([])
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path, help="folder that bench/run.sh filled")
    parser.add_argument("--chart", type=Path, metavar="F.png", help="also draw the chart")
    arguments = parser.parse_args()
    results = {path.stem: json.loads(path.read_text()) for path in arguments.results.glob("*.json")}
    if not results:
        sys.exit(f"table.py: no results in {arguments.results}; run bench/run.sh first")
    print(tables(results))
    if arguments.chart:
        draw_chart(results, arguments.chart)


if __name__ == "__main__":
    main()
