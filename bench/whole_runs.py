#!/usr/bin/python3
"""Times whole runs of landio-demo from outside, and prints one JSON object as landio-bench does.

Example: bench/whole_runs.py tower build/bin --fields elm-fields.yaml
"""

import argparse
import json
import mmap
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

STEPS_PER_YEAR = 365 * 48
NO_RECORD = {"hist_nhtfrq": 10**6}
EACH_STEP = {"hist_nhtfrq": 1}
ONE_FILE = {**EACH_STEP, "hist_mfilt": 10**6}
ONE_CELL = """netcdf tower {
dimensions: nj = 1; ni = 1;
variables: double xc(nj, ni); double yc(nj, ni); int mask(nj, ni);
data: xc = 8; yc = 46; mask = 1;
}"""


class Demo:
    """Runs the demo in a new folder each time."""

    def __init__(self, options: argparse.Namespace, domain: list[str], ranks: int) -> None:
        self.folder: Path = options.dir
        self.launcher = [options.mpiexec, "-n", str(ranks)]
        fields = ["--fields", str(options.fields.resolve())] if options.fields else []
        self.command = [str(options.bin.resolve() / "landio-demo"), "land.yaml", *domain, *fields]
        self.peak_bytes = 0
        self.file_bytes = 0

    def seconds(self, config: dict[str, int], steps: int) -> float:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            Path(folder, "land.yaml").write_text(json.dumps(config))
            start = time.perf_counter()
            with subprocess.Popen([*self.launcher, *self.command, "--steps", str(steps)],
                                  cwd=folder, stdout=subprocess.DEVNULL) as job:
                _, status, usage = os.wait4(job.pid, 0)
                job.returncode = status
            seconds = time.perf_counter() - start
            if status != 0 or any(Path(folder).glob("*.h0.*")) == (config is NO_RECORD):
                raise SystemExit("whole_runs.py: the demo failed, or wrote the wrong files")
            self.peak_bytes = usage.ru_maxrss * 1024
            self.file_bytes = sum(path.stat().st_size for path in Path(folder).iterdir())
            return seconds


def warm_free_pages(size: int) -> None:
    """As landio-bench does before each write, the floor's too; bench/floors.cpp says why."""
    mmap.mmap(-1, 3 * size // 2, mmap.MAP_PRIVATE | mmap.MAP_POPULATE).close()


def compete(repeats: int, grid: str, **contenders: Callable[[], float]) -> dict[str, Any]:
    """The contenders take turns."""
    rounds = [[run() for run in contenders.values()] for _ in range(repeats)]
    times = dict(zip(contenders, zip(*rounds)))
    return {**{name: statistics.median(each) for name, each in times.items()},
            "details": {name: {"min": min(each), "max": max(each)}
                        for name, each in times.items()},
            "workload": {"grid": grid}}


def tower(options: argparse.Namespace) -> dict[str, Any]:
    """A step on one cell, less the start of the job; and a long run against a tenth of it."""
    with tempfile.TemporaryDirectory(dir=options.dir) as folder:
        domain = str(Path(folder, "tower.nc").resolve())
        subprocess.run(["ncgen", "-o", domain], input=ONE_CELL, text=True, check=True)
        demo = Demo(options, ["--domain", domain], 1)
        long = round(options.years * STEPS_PER_YEAR)
        short = long // 10

        def step(config: dict[str, int]) -> float:
            steps: int = short // 4
            return (demo.seconds(config, 1 + steps) - demo.seconds(config, 1)) / steps

        result = compete(options.repeats, "1 x 1", landio=lambda: step(ONE_FILE),
                         without=lambda: step(NO_RECORD))
        peaks = []

        def whole(steps: int) -> float:
            seconds = demo.seconds(ONE_FILE, steps)
            peaks.append(demo.peak_bytes)
            return seconds

        result["long"] = compete(1, "1 x 1", landio=lambda: whole(long), tenth=lambda: whole(short))
        result["long"]["peak_bytes"] = peaks
        return result


def records(options: argparse.Namespace) -> dict[str, Any]:
    """What ten records add to a run on 2 ranks, beside pwrite of as many bytes."""
    domain = ["--domain", str(options.domain.resolve())] if options.domain else []
    demo = Demo(options, domain, 2)

    def floor() -> float:
        bench = [str(options.bin / "landio-bench"), "write", "--only", "floor", "--json", "--dir",
                 str(options.dir), *demo.command[2:]]
        return 10 * float(json.loads(subprocess.check_output([*demo.launcher, *bench]))["floor"])

    demo.seconds(EACH_STEP, 10)
    memory = 2 * demo.peak_bytes + demo.file_bytes

    def run(config: dict[str, int]) -> float:
        warm_free_pages(memory)
        return demo.seconds(config, 10)

    return compete(options.repeats, "96 x 144", floor=floor,
                   landio=lambda: run(EACH_STEP) - run(NO_RECORD))


def main() -> None:
    rows = {"tower": tower, "records": records}
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("row", choices=rows)
    parser.add_argument("bin", type=Path, help="folder of landio-demo and landio-bench")
    parser.add_argument("--mpiexec", default="mpiexec")
    parser.add_argument("--fields", type=Path, help="catalogue of history fields (the demo's own)")
    parser.add_argument("--domain", type=Path, help="for records: the domain of 96 x 144")
    parser.add_argument("--years", type=float, default=20, help="for tower: the long run (20)")
    parser.add_argument("--dir", type=Path, default=Path("."), help="where files are written (.)")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    print(json.dumps(rows[options.row](options)))


if __name__ == "__main__":
    main()
