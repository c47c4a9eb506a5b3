"""Runs fault_host with a fault, looks at what it left, continues, and compares with a whole run."""
import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import netCDF4

LAST_STEP = 10  # Of a run with a fault. Its continuation goes on to the next checkpoint.
FINAL_STEP = 12
STEPS_PER_CHECKPOINT = 4
# At the first checkpoint each tape has a part-filled file, and tape 2, which compresses its file
# later, is in mid-interval. The small buffer splits records into batches.
CONFIG = {
    "caseid": "c", "restart_option": "nsteps", "restart_n": STEPS_PER_CHECKPOINT, "restart_keep": 1,
    "hist_nhtfrq": [2, 3], "hist_mfilt": [3, 2], "hist_fincl2": ["TSOI", "WATER:X", "PADDING"],
    "hist_dov2xy(2)": False, "hist_deflate(2)": 1,
    "pio_numiotasks": 2, "pio_buffer_size_limit": 1024, "pio_error_timeout": 1}
STEPS_PER_RECORD = {"h0": 2, "h1": 3}
APPENDING = "write c.elm.h0.nc"
WRITES_PER_RECORD = 6
CRASH = re.compile(r"Segmentation fault|Bus error|Sanitizer|libhdf5|HDF5 objects open")
UNFINISHED = -9999  # The nstep of a record in the instant between its creation and its hiding.


@dataclass(frozen=True)
class Fault:
    """As in saboteur.hpp."""
    effect: str = "none"
    rank: int = 0
    call: int = 0
    on_all_ranks: bool = False
    amount: int = 0


@dataclass
class Run:
    folder: Path
    fault: Fault = Fault()
    last_step: int = LAST_STEP
    errors: list = field(default_factory=list)  # One per rank, or none if the job died.
    output: str = ""
    log: str = ""
    struck: bool = False

    def beside(self, ending):
        return Path(f"{self.folder}.{ending}")

    def configure(self, **changes):
        self.folder.mkdir(exist_ok=True)
        lines = [f"{key}: {value}\n" for key, value in (CONFIG | changes).items()]
        (self.folder / "land.yaml").write_text("".join(lines))
        return self

    def line(self):
        fault = self.fault
        return (f'"{self.folder}" {self.last_step} {fault.effect} {fault.rank} {fault.call} '
                f"{fault.on_all_ranks:d} {fault.amount}\n")

    def noticed(self):
        warnings = ("stays uncompressed", "may undo the compression", "keeps its name")
        return "" not in self.errors or any(words in self.log for words in warnings)

    def steps_taken(self):
        return self.beside("steps").stat().st_size if self.beside("steps").exists() else 0

    def calls(self, rank):
        return self.beside(f"calls.{rank}").read_text().splitlines()

    def forget(self):
        for path in self.folder.parent.glob(f"{self.folder.name}.*"):
            path.rmdir() if path.is_dir() else path.unlink()


def command(runs, ranks):
    jobs = runs[0].folder.parent / "jobs"
    jobs.write_text("".join(run.line() for run in runs))
    return [os.environ["LANDIO_MPIEXEC"], "-n", str(ranks), os.environ["FAULT_HOST"], str(jobs)]


def environment():
    # Without the pause between its signals, mpirun clears up after a dead rank at once.
    return os.environ | {"SOURCE_DATE_EPOCH": "0", "OMPI_MCA_odls_base_sigkill_timeout": "0"}


def execute(runs, ranks):
    """Starting MPI costs more than a run, so runs share a job until one of them ends it."""
    for run in runs:
        run.forget()
    waiting = list(runs)
    while waiting:
        job = subprocess.run(command(waiting, ranks), env=environment(), text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                             timeout=60 + 5 * len(waiting))
        while waiting:
            run = waiting.pop(0)
            run.struck = run.beside("struck").exists()
            run.log = run.beside("log").read_text() if run.beside("log").exists() else ""
            reports = [run.beside(f"error.{rank}") for rank in range(ranks)]
            if not all(report.exists() for report in reports):
                run.errors, run.output = [], job.stdout
                break
            run.errors = [report.read_text() for report in reports]
        else:
            assert job.returncode == 0 or run.fault.effect != "none", job.stdout
    return runs


def variables(path):
    """Maps each name to whether it has records, and to its values."""
    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        return {name: (variable.dimensions[:1] == ("time",), variable[...])
                for name, variable in file.variables.items()}


def description(path):
    with netCDF4.Dataset(path) as file:
        return (file.data_model, str(file.__dict__),
                [(name, v.dimensions, str(v.__dict__)) for name, v in file.variables.items()],
                [(name, values.tobytes()) for name, (_, values) in variables(path).items()])


def names_in(folder):
    # The list of final names has a line for each time that a file took one.
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*")
                  if path.name not in ("land.yaml", "c.elm.names")
                  and ".locktest." not in path.name)


def history_in(folder):
    """By landio's own names."""
    files = {path.name: path for path in folder.glob("c.elm.h?.*.nc")}
    for path in folder.glob("final/*/*.nc"):
        with netCDF4.Dataset(path) as file:
            files[file.landio_name] = path
    return files


def check_same_files(folder, whole):
    assert names_in(folder) == names_in(whole), f"{names_in(folder)} for {names_in(whole)}"
    for name in names_in(whole):
        a, b = folder / name, whole / name
        same = a.is_dir() or a.read_bytes() == b.read_bytes() or (
            name.endswith(".nc") and description(a) == description(b))
        assert same, f"{name} differs from the unbroken run's"


def check_records(folder, whole):
    """Every record that a reader sees is right. Returns how many each tape has in full."""
    def series_of(name):
        return tuple(name.split(".")[2:-2])

    wholes = history_in(whole)
    counts = dict.fromkeys(map(series_of, wholes), 0)
    for own, path in history_in(folder).items():
        found, wanted = variables(path), variables(wholes[own])
        records = len(found["time"][1])
        if records and found["nstep"][1][-1] == UNFINISHED:
            records -= 1
        counts[series_of(own)] += records
        for name, (has_records, values) in wanted.items():
            part = slice(records) if has_records else ...
            assert found[name][1][part].tobytes() == values[part].tobytes(), \
                f"{name} of {path.name} is wrong, with {records} records"
    return {tape: min(count for series, count in counts.items() if series[0] == tape)
            for tape in STEPS_PER_RECORD}


def checkpoint_step(folder):
    pointer = folder / "rpointer.lnd"
    if not pointer.exists():
        return 0
    day, second = re.search(r"\.r\.2000-01-(\d\d)-(\d{5})\.nc", pointer.read_text()).groups()
    return (int(day) - 1) * 24 + int(second) // 3600


def stage_of(call):
    """A call without its date, such as "sync c.elm.rh0.nc.tmp"."""
    return re.sub(r"\.2000-[-\d]+", "", call)


class Trials:
    """Runs that begin afresh or, given `after`, by continuing a run that stopped at that step."""

    def __init__(self, folder, ranks=3, after=0, **settings):
        self.folder, self.ranks, self.settings, self.earlier = folder, ranks, settings, None
        self.whole = self.new_run("whole", last_step=FINAL_STEP)
        if after:
            [self.earlier] = execute([self.new_run("earlier", last_step=after)], ranks)
        self.sound = self.new_run("sound")
        for run in execute([self.whole, self.sound], ranks):
            assert run.errors == [""] * ranks, (run.errors, run.output)
        self.calls = [self.sound.calls(rank) for rank in range(ranks)]

    def every_call(self, effect, **details):
        return [Fault(effect, rank, call, **details)
                for rank, calls in enumerate(self.calls) for call in range(len(calls))]

    def every_stage(self, effect, **details):
        """The last call of each kind on each kind of file, and all writes of the last record that
        is added to an existing file."""
        stages = {}
        for fault in self.every_call(effect, **details):
            calls = self.calls[fault.rank]
            call = calls[fault.call]
            later = calls[fault.call + 1:].count(call) if stage_of(call) == APPENDING else 0
            stages[fault.rank, stage_of(call), later % WRITES_PER_RECORD] = fault
        return list(stages.values())

    def new_run(self, name, fault=Fault(), last_step=LAST_STEP):
        run = Run(self.folder / name, fault, last_step)
        shutil.rmtree(run.folder, ignore_errors=True)
        if self.earlier:
            shutil.copytree(self.earlier.folder, run.folder)
            return run.configure(start_type="continue", **self.settings)
        return run.configure(**self.settings)

    def resumed(self, run):
        """What a user would do next: continue, or start again if there is no checkpoint yet."""
        how = {"start_type": "continue"} if checkpoint_step(run.folder) else {"overwrite": True}
        return Run(run.folder, last_step=FINAL_STEP).configure(**how, **self.settings)

    def compresses(self, fault):
        """Whether rank 0's call is on a compressed copy, the second file of a temporary name."""
        calls = self.calls[fault.rank]
        name = calls[fault.call].split()[1].removesuffix(".tmp")
        on_copy = calls[fault.call].startswith("rename") or calls[fault.call].endswith(".tmp")
        return on_copy and ".h1." in name and f"rename {name}" in calls[:fault.call]

    def check_outcome(self, run):
        if run.fault.effect == "kill" and run.struck:
            assert not run.errors and "signal 9" in run.output.lower(), (run.errors, run.output)
        elif not run.errors:
            assert not CRASH.search(run.output), f"the job crashed: {run.output}"
            assert re.search(r"c\.elm\..*pio_error_timeout", run.log, re.S), run.log + run.output
        else:
            assert len(set(run.errors)) == 1, f"ranks disagree: {run.errors}"
            assert not run.errors[0] or re.search(r"c\.elm\.|rpointer|sync \.:", run.errors[0]), \
                f"no file is named in: {run.errors[0]}"

    def check_remains(self, run):
        counts = check_records(run.folder, self.whole.folder)
        first = checkpoint_step(self.earlier.folder) if self.earlier else 0
        steps, checkpoint = first + run.steps_taken(), checkpoint_step(run.folder)
        assert checkpoint >= steps - steps % STEPS_PER_CHECKPOINT, "a checkpoint was lost"
        finished = run.errors and not run.errors[0]
        safe = checkpoint if self.settings.get("pio_async") and not finished else steps
        for tape, period in STEPS_PER_RECORD.items():
            assert counts[tape] >= max(safe, checkpoint) // period, f"a record of {tape} was lost"

    def survive(self, faults):
        """Returns the runs that met the faults, and a line for each fault that did harm."""
        runs = [self.new_run(f"run{n}", fault) for n, fault in enumerate(faults)]
        execute(runs, self.ranks)
        harm = []
        for run in runs:
            harm += self.complaints(run, self.check_outcome, self.check_remains)
        return runs, harm + self.harm_after_continuing(runs)

    def harm_after_continuing(self, runs):
        def check_end(again):
            assert set(again.errors) == {""}, f"cannot continue: {again.errors[:1]}{again.output}"
            check_same_files(again.folder, self.whole.folder)

        harm = []
        # On another number of ranks, which changes no file.
        for run, again in zip(runs, execute([self.resumed(run) for run in runs], 2)):
            harm += self.complaints(run, lambda _: check_end(again))
        return harm

    def complaints(self, run, *checks):
        try:
            for check in checks:
                check(run)
        except (AssertionError, OSError, KeyError) as problem:
            call = self.calls[run.fault.rank][run.fault.call:run.fault.call + 1]
            return [f"{run.folder.name}, {run.fault} at {call}: {problem}"]
        return []
