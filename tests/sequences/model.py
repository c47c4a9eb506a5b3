"""What must hold after any job, given the folder before it and what the job was asked to do."""
import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Optional

from folder import ASIDE, NAME, Restart, set_name, stamp_of

MAP = [[0.25, 0.75], [1.0, 0.0]]  # The weights of hist_map, by target.


@dataclass
class Tape:
    period: int  # In steps, which are hours.
    file_length: int
    file_is_in_hours: bool
    is_split: bool
    bins: int
    span: tuple  # In steps; either may be None.

    @property
    def fields(self):
        return ["WATER", "WATER_max"] if self.is_split else ["WATER"]

    @property
    def origin(self):
        """The step after which the span's first whole interval begins."""
        return -(-self.span[0] // self.period) * self.period if self.span[0] else -1

    def ends(self, since, until):
        return [end for end in range(max(since, self.origin) + 1, until + 1)
                if end % self.period == 0 and end <= (self.span[1] or end)]

    def has_open_file(self, since, until):
        edges = [max(since, self.origin), *self.ends(since, until)]
        if len(edges) == 1 or not self.ends(edges[-1], edges[-1] + self.period):
            return False
        if not self.file_is_in_hours:
            return (len(edges) - 1) % self.file_length != 0
        last, coming = edges[-2] + edges[-1], 2 * edges[-1] + self.period
        return last // (2 * self.file_length) == coming // (2 * self.file_length)

    def keys(self):
        return {"nhtfrq": "daily" if self.period == 24 else self.period, "ndens": 1,
                "mfilt": f"{self.file_length} hours" if self.file_is_in_hours else self.file_length,
                "split": self.is_split, "keepbits": {"WATER": 40},
                "diurnal": f"{24 // self.bins} hours" if self.bins > 1 else "''",
                "dates": [stamp_of(step) if step else "" for step in self.span]}


@dataclass(eq=False)
class Run:
    """A startup or a branch, with all the jobs that continue it."""
    case: str
    forcing: int
    conventions: str
    tapes: list
    first_step: int = 0
    states: list = field(default_factory=lambda: [[(0, 0), (1, 0)]])
    origin: str = ""
    is_mapped: bool = False
    is_named: bool = False  # Until one of its jobs drops the key.

    def state(self, step):
        """That of the unbroken run, as in host.cpp."""
        while len(self.states) <= step - self.first_step:
            last = self.first_step + len(self.states) - 1
            wet = [((3 * water + last + self.forcing) % 1009, carbon)
                   for water, carbon in self.states[-1]]
            self.states.append([(water, carbon + water) for water, carbon in wet])
        return self.states[step - self.first_step]

    def reduced(self, record):
        steps = range(record.begin + 1, record.end + 1) or [record.end]
        bins = len(record.water) // 2
        for part in range(bins):
            states = [self.state(step) for step in steps if (step - 1) % 24 * bins // 24 == part]
            cells = [[state[cell][0] for state in states] or [1e36] for cell in (0, 1)]
            x, y = (max(samples) if record.field == "WATER_max" else sum(samples) / len(samples)
                    for samples in cells)
            yield from [a * x + b * y for a, b in MAP] if self.is_mapped and states else (x, y)


@dataclass
class Act:
    word: str
    step: int  # The clock afterwards.
    accepted: Optional[bool] = True  # None if either answer is right.
    saves: bool = False


@dataclass
class Job:
    number: int
    run: Run
    config: dict
    since: dict  # The step after which each tape has run without a gap; -1 if it has step 0.
    acts: list
    units: str = "mm"
    second: dict = field(default_factory=dict)  # How a second job's configuration differs.
    kill: tuple = (0, -1, 0)  # The rank, its file operation, and whether all ranks die at once.

    @property
    def start(self):
        return self.acts[0].step

    @property
    def continues(self):
        return self.config["start_type"] == "continue"


class Verdict:
    """Each check_ method is one rule."""

    def __init__(self, jobs, before, after, killed, answers):
        self.jobs, self.before, self.after, self.answers = jobs, before, after, answers
        self.job = jobs[-1]
        self.case = self.job.run.case
        acts = self.job.acts
        self.done = [act for act, (_, refusal) in zip(acts, answers) if not refusal]
        self.cut_short = acts[len(answers):len(answers) + 1] if killed else []
        self.saved = [act.step for act in self.done + self.cut_short if act.saves]

    def check(self):
        for rule in (self.check_answers, self.check_refused_job_changes_nothing,
                     self.check_states_fit_their_clocks, self.check_pointers_name_whole_sets,
                     self.check_checkpoints, self.check_other_files_stay, self.check_sets_stay,
                     self.check_records, self.check_nothing_is_destroyed_unasked,
                     self.check_each_interval_is_there_once, self.check_folder_reads_as_one_run):
            rule()

    def run_of(self, found):
        return self.jobs[found.job].run

    def check_answers(self):
        for act, (step, refusal) in zip(self.job.acts, self.answers):
            word = act.word.split(":")[0]
            assert act.accepted is not True or not refusal, f"{word} is refused: {refusal}"
            assert act.accepted is not False or refusal, f"{word} is wrongly accepted"
            assert refusal or step == act.step, f"{word} ends at step {step}, not {act.step}"

    def check_refused_job_changes_nothing(self):
        if self.answers and not self.done:
            assert self.after.files == self.before.files, "a refused job changed files"

    def check_states_fit_their_clocks(self):
        for path, restart in self.after.restarts.items():
            assert restart.state == self.run_of(restart).state(restart.step), \
                f"the state in {path} does not fit its clock"

    def check_pointers_name_whole_sets(self):
        for pointer, target in self.after.pointers.items():
            assert target in self.after.restarts, f"{pointer} names the missing {target}"
            restart = self.after.restarts[target]
            assert ".2000-" not in pointer or stamp_of(restart.step) in pointer, \
                f"{pointer} names {target}"
            for member, checksum in restart.members.items():
                assert self.after.buffers.get(member) == checksum, \
                    f"{pointer} names a set without its own {member}"

    def checkpoint(self, folder, case):
        found = folder.checkpoint(case)
        return found and (self.run_of(found), found.step)

    def check_checkpoints(self):
        job, old = self.job, self.checkpoint(self.before, self.case)
        allowed = [old]
        for act in self.done + self.cut_short:
            if act.saves or (act.word == "start" and job.continues):
                new = [(job.run, act.step)]
            elif act.word == "start":
                new = [None]
            else:
                continue
            allowed = new + (allowed if act in self.cut_short else [])
        found = self.checkpoint(self.after, self.case)
        assert found in allowed, f"the checkpoint is at {found and found[1]}, not at one of " \
            f"{[each and each[1] for each in allowed]}"
        for other in {each.run.case for each in self.jobs} - {self.case}:
            assert self.checkpoint(self.after, other) == self.checkpoint(self.before, other), \
                "another case lost its checkpoint"

    def check_other_files_stay(self):
        for path, contents in self.before.files.items():
            is_of_case = (NAME.fullmatch(path) or ASIDE.fullmatch(path)) and \
                path.startswith(self.case + ".")
            if not is_of_case and path not in self.before.pointers:
                assert self.after.files.get(path) == contents, f"{path} is lost, and not the run's"

    def check_sets_stay(self):
        committed = sorted({act.step for act in self.done if act.saves}, reverse=True)
        keep = self.job.config.get("restart_keep", 99) - sum(act.saves for act in self.cut_short)
        for step in committed[:keep]:
            assert set_name(self.case, step) in self.after.restarts, \
                f"the set of step {step} is lost, though among the newest"

    def check_records(self):
        records = self.after.records(self.case)
        for path, record in records:
            wanted = self.run_of(record).reduced(record)
            assert all(map(math.isclose, record.water, wanted)), \
                f"the record of step {record.end} in {path} is wrong"
        for path, record in set(self.before.records(self.case)) - set(records):
            assert self.is_later(record), f"the record of step {record.end} in {path} has gone"

    def is_later(self, result):
        has_step_zero = self.job.since[0] < 0 and not self.job.continues
        return result.end > self.job.start or (has_step_zero and not isinstance(result, Restart))

    def is_pruned(self, old):
        own = [found for found in self.after.sets(self.case).values()
               if self.run_of(found) is self.job.run and found.step > old.step]
        return self.run_of(old) is self.job.run and \
            len(own) >= self.job.config.get("restart_keep", math.inf)

    def check_nothing_is_destroyed_unasked(self):
        def identity(name, result):
            return name, result.end, self.run_of(result)

        job = self.job
        kept = {identity(*each) for each in self.after.results(self.case)}
        for name, old in self.before.results(self.case):
            if identity(name, old) in kept:
                continue
            is_set = isinstance(old, Restart)
            assert not is_set or self.before.restarts.get(job.run.origin) is not old, \
                f"{name} is lost, which the run started from"
            is_replaced = job.config.get("overwrite") and not job.continues and \
                (self.is_later(old) or (is_set and old.step in self.saved))
            assert is_replaced or (is_set and self.is_pruned(old)), \
                f"step {old.end} of {name} is lost"

    def check_each_interval_is_there_once(self):
        """Up to the checkpoint, which the next job builds on, and as far as this job came."""
        reached = []
        if checkpoint := self.after.checkpoint(self.case):
            reached.append((self.jobs[checkpoint.job], checkpoint.step))
        if self.done and not (self.cut_short and self.job.config["pio_async"]):
            reached.append((self.job, self.done[-1].step))
        for job, until in reached:
            for tape, since in job.since.items():
                found = Counter((record.field, max(record.begin, 0), record.end)
                                for _, record in self.after.records(self.case, tape)
                                if self.run_of(record) is job.run and since < record.end <= until)
                asked = job.run.tapes[tape]
                edges = [max(since, asked.origin, 0), *asked.ends(since, until)]
                wanted = Counter((name, *interval) for name in asked.fields
                                 for interval in zip(edges, edges[1:]))
                assert found == wanted, f"tape h{tape} lacks {list(wanted - found)} " \
                    f"and has too many of {list(found - wanted)}"

    def check_folder_reads_as_one_run(self):
        """From the run's first step on, the folder holds that run alone, as far as it has come."""
        if not self.done:
            return
        run, reached = self.job.run, (self.done + self.cut_short)[-1].step
        for path, found in [*self.after.records(self.case), *self.after.sets(self.case).items()]:
            if "/" in path or found.end <= run.first_step or path == run.origin:
                continue
            assert self.run_of(found) is run, f"{path} holds step {found.end} of another run"
            assert found.end <= reached, f"{path} holds step {found.end} of an abandoned job"
