"""What must hold after any job, given the folder before it and what the job was asked to do."""
import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Optional

from folder import NAME, set_name, stamp_of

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
                     self.check_records, self.check_each_interval_is_there_once,
                     self.check_abandoned_files_give_way):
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
            elif act.word == "start" and old and old[1] > job.start:
                new = [None]
            else:
                continue
            allowed = new + (allowed if act in self.cut_short else [])
        if job.config.get("overwrite") and old and old[1] == job.start and old in allowed:
            allowed.append(None)  # Its files of the starting date may be replaced too.
        found = self.checkpoint(self.after, self.case)
        assert found in allowed, f"the checkpoint is at {found and found[1]}, not at one of " \
            f"{[each and each[1] for each in allowed]}"
        for other in {each.run.case for each in self.jobs} - {self.case}:
            assert self.checkpoint(self.after, other) == self.checkpoint(self.before, other), \
                "another case lost its checkpoint"

    def check_other_files_stay(self):
        for path, contents in self.before.files.items():
            is_of_case = NAME.fullmatch(path) and path.startswith(self.case + ".")
            if not is_of_case and path not in self.before.pointers:
                assert self.after.files.get(path) == contents, f"{path} is lost, and not the run's"

    def check_sets_stay(self):
        """restart_keep counts this run's sets and those before it, but no abandoned run's."""
        run, now = self.job.run, max(self.saved, default=-1)
        own = [found.step for found in self.after.sets(self.case).values()
               if found.step <= now and (self.run_of(found) is run or found.step <= run.first_step)]
        for path, old in self.before.sets(self.case).items():
            if old.step in self.saved or all(
                    self.after.files.get(name) == self.before.files.get(name)
                    for name in [path, *old.members]):
                continue
            assert path != self.job.run.origin, f"{path} is lost, which the run started from"
            newer = sum(step > old.step for step in own)
            assert newer >= self.job.config.get("restart_keep", math.inf), \
                f"{path} is lost, with {newer} newer sets of this run"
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
        replaces_step_zero = self.job.config.get("overwrite") and self.job.since[0] < 0
        for path, record in set(self.before.records(self.case)) - set(records):
            assert record.end > self.job.start or replaces_step_zero, \
                f"the record of step {record.end} in {path} is lost"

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

    def check_abandoned_files_give_way(self):
        if not self.job.continues or not self.done or self.cut_short:
            return
        for tape in self.job.since:
            ends = self.job.run.tapes[tape].ends(self.job.start, self.done[-1].step)
            for path, record in self.after.records(self.case, tape):
                reached = self.job.start < self.after.history[path][0].end <= max(ends, default=0)
                assert not reached or "/" in path or record.job == self.job.number, \
                    f"the abandoned {path} repeats an interval"
