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

MB = 1e6


TIMES, FASTER, PERCENT = "x", "x faster", "%"


def shown(value: float, unit: str) -> str:
    return f"{float(f'{value:.3g}'):g}{unit}"


@dataclass(frozen=True)
class Contest:
    """One job that several contenders did."""

    title: str
    grid: str
    result: Result

    def seconds(self, name: str) -> str:
        spread = self.result["details"][name]
        scale, unit = (1e3, "ms") if self.result[name] < 0.1 else (1, "s")
        median, low, high = (shown(scale * value, "")
                             for value in (self.result[name], spread["min"], spread["max"]))
        return f"{median} {unit} ({low}-{high})"

    def row(self, ours: str, other: str, label: str, unit: str = TIMES) -> list[str]:
        start = [f"{self.title}, against {label}", self.grid, self.seconds(ours)]
        if other not in self.result:
            return []
        numerator, denominator = (other, ours) if unit == FASTER else (ours, other)
        ratio = self.result[numerator] / max(self.result[denominator], sys.float_info.epsilon)
        return [*start, self.seconds(other), shown(ratio * (100 if unit == PERCENT else 1), unit)]

    def added(self, other: str, label: str, unit: str = TIMES) -> list[str]:
        """What landio adds to the job `without` it, against another time or what that adds."""
        base = self.result["without"]
        ours = self.result["landio"] - base
        theirs = self.result[other] - (base if other == "synchronous" else 0)
        ratio = ours / max(theirs, sys.float_info.epsilon) * (100 if unit == PERCENT else 1)
        return [f"{self.title}, against {label}", self.grid, shown(1e3 * ours, " ms"),
                shown(1e3 * theirs, " ms"), shown(ratio, unit)]

    def figure(self, ours: str, other: str = "", ratio: str = "") -> list[str]:
        return [self.title, self.grid, ours, other, ratio]


def contests(results: Results, command: str, title: str, part: str = "",
             grids: tuple[str, ...] = ("small", "large")) -> Iterator[Contest]:
    for grid in grids:
        if result := results.get(f"{command}-{grid}"):
            yield Contest(title, result["workload"]["grid"], result[part] if part else result)


@dataclass(frozen=True)
class Race:
    """A job that is measured against its floor, a rival, or both."""

    title: str
    command: str
    part: str
    against: tuple[tuple[str, str, str], ...]


WRITING = (("floor", "`pwrite`", TIMES), ("pio", "the peer", FASTER))
SAMPLING = (("floor", "one read", TIMES), ("plain_loop", "a plain loop", FASTER))
RACES = (
    Race("Write a record", "write", "", WRITING),
    Race("Write a record in memory", "write-shm", "", WRITING),
    Race("Sample, all active", "sample", "", SAMPLING),
    Race("Sample, a tenth active", "sample", "tenth_active", SAMPLING),
    Race("Restart write", "restart", "", WRITING),
    Race("Verified restart write", "restart", "verified",
         (("floor", "`pwrite` and `fsync`", TIMES),)),
    Race("Restart read", "restart", "read", (("pio", "the peer", FASTER),)),
)


def speed_rows(results: Results) -> Iterator[list[str]]:
    for race in RACES:
        for other, label, unit in race.against:
            for contest in contests(results, race.command, race.title, race.part):
                yield contest.row("landio", other, label, unit)
    for part, share in (("", "all"), ("tenth_active", "a tenth")):
        for contest in contests(results, "sample", f"Sample few cells, {share} active", part,
                                grids=("2x2", "4x4", "6x8")):
            yield contest.row("landio", "floor", "one read")
    for name, title in (("defined", "A step with 50 defined fields"),
                        ("totals", "A step with global totals of all fields")):
        for contest in contests(results, "computed", title):
            yield contest.row(name, "landio", "without")
    for contest in contests(results, "split", "Write a split record"):
        yield contest.row("landio", "unsplit", "an unsplit one")
    for command, where in (("write", ""), ("write-shm", " in memory")):
        for contest in contests(results, command, f"Write a record{where} by the plain store"):
            yield from (contest.row("plain", other, label, unit) for other, label, unit in WRITING)
    for contest in contests(results, "demo-records", "What ten records add to the demo in memory"):
        yield contest.row("landio", "floor", "`pwrite`")
    for contest in contests(results, "async", "What a record adds with `pio_async` on a slow disk"):
        yield contest.added("synchronous", "without", PERCENT)
    for contest in contests(results, "map", "A record with `hist_map`"):
        yield contest.row("landio", "ncremap", "a native one and `ncremap`", FASTER)


def tower_rows(results: Results) -> Iterator[list[str]]:
    for contest in contests(results, "tower", "What a record of one cell adds to a step"):
        yield contest.added("netcdf", "NetCDF-C")
    for contest in contests(results, "demo-tower", "The demo's step on one cell with a record"):
        yield contest.row("landio", "without", "without")
    for contest in contests(results, "towers", "What a record at 170 towers adds"):
        yield contest.added("without", "the step", PERCENT)
    for contest in contests(results, "demo-tower", "20 years of half-hours on one cell", "long"):
        yield contest.row("landio", "tenth", "2")
        long, short = (peak / MB for peak in contest.result["peak_bytes"])
        yield ["Their peak memory", contest.grid, f"{long:.1f} MB", f"{short:.1f} MB",
               shown(long / short, TIMES)]


def peak_row(title: str, *pair: Any) -> list[str]:
    many, few = (r["details"]["landio"]["peak_bytes"] / MB for r in pair)
    title = title.format(*(r["workload"]["ranks"] for r in pair))
    return Contest(title, pair[0]["workload"]["grid"], {}).figure(
        f"{many:.1f} MB", f"{few:.1f} MB", shown(many / few, TIMES))


def memory_rows(results: Results) -> Iterator[list[str]]:
    for contest in contests(results, "memory", "Memory per rank beyond the accumulators"):
        yield contest.figure(shown(contest.result["landio"] / MB, " MB"))
    pair = [results.get(f"memory-{count}-ranks") for count in ("many", "few")]
    if pair[0] and pair[1]:
        yield peak_row("Peak per rank on {} ranks, against {} with as many cells each", *pair)


def scale_rows(results: Results) -> Iterator[list[str]]:
    for job, part in (("Set up", "set_up"), ("Write", "")):
        for what in ("cells", "fields"):
            for contest in contests(results, "scale", f"{job} 10x the {what}", part):
                yield contest.row(f"ten_times_{what}", "landio", "1x")
    for contest in contests(results, "sites", "Set up 50,000 sites", "set_up"):
        yield contest.figure(contest.seconds("sites_50000"))
        yield contest.row("sites_50000", "sites_5000", "5,000")
    for contest in contests(results, "sites", "Hourly tape of 100 sites"):
        yield contest.row("landio", "global", "the globe", PERCENT)


def interpolation_rows(results: Results) -> Iterator[list[str]]:
    for contest in contests(results, "interpolate", "Find the donors", "search"):
        yield contest.figure(contest.seconds("landio"))
        yield contest.row("landio", "tenth", "a tenth of the points")
    for contest in contests(results, "interpolate", "Read interpolated state"):
        yield contest.row("landio", "plain", "a plain `finidat`")
        yield contest.row("landio", "tenth", "a tenth of the points")
    pair = [results.get(f"interpolate-{name}") for name in ("many-ranks", "large")]
    if pair[0] and pair[1]:
        yield peak_row("Peak per rank of an interpolation on {} ranks, against {}", *pair)


def compression_rows(results: Results) -> Iterator[list[str]]:
    for contest in contests(results, "compress", ""):
        details = contest.result["details"]
        for name, label in (("landio", "None"), ("lossless", "`hist_deflate: 1`"),
                            ("rounded", "The same with `hist_keepbits: 10`"),
                            ("nccopy", "`nccopy -d1 -s` afterwards, alone")):
            size = details[name]["file_bytes"]
            share = size / details["landio"]["file_bytes"]
            yield [label, contest.grid, f"{size / MB:.1f} MB", f"{share:.0%}",
                   contest.seconds(name)]


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |"
                     for row in [header, ["---"] * len(header), *rows] if row)


def tables(results: Results) -> str:
    parts = (
        (["Job", "Grid", "landio", "Compared with", "Ratio"],
         [*speed_rows(results), *tower_rows(results), *memory_rows(results), *scale_rows(results),
          *interpolation_rows(results)]),
        (["Compression", "Grid", "Size", "Share", "Time"], [*compression_rows(results)]),
    )
    return "\n\n".join(markdown(header, rows) for header, rows in parts if rows)


def draw_chart(results: Results, path: Path) -> None:
    """One panel per job, since their times differ a hundredfold."""
    from matplotlib.figure import Figure  # The tables do without it.

    styles = {"floor": ("floor", "#9a9a9a"), "landio": ("landio", "#1b6ca8"),
              "plain": ("plain store", "#6fa8d0"),
              "pio": ("peer", "#d98324"), "plain_loop": ("plain loop", "#d98324")}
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
