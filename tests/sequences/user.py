"""A user who does things at random in one folder, and knows which of them must be refused."""
import os
import random
from collections import Counter

import numpy as np
from folder import NAME, Folder, stamp_of
from maps import globe, write_map
from model import MAP, Act, Job, Run, Tape, Verdict

BYSTANDERS = ["surface.nc", "a.elm.r.2000-01-01-03600.nc.bak", "a.elm.h0.notes.nc",
              "ab.elm.r.notes.nc", "a.elm.h0.mine.2000-01-01-10800.nc"]
# About how many file operations a lone rank makes, so that most kills strike.
CALLS_PER_STEP, CALLS_PER_SET = 6, 22


class User:
    def __init__(self, root, seed, hosts, team_share):
        self.root, self.hosts, self.team_share = root, hosts, team_share
        self.chance = random.Random(seed)
        self.jobs, self.diary, self.counts = [], [], Counter()
        self.shares_pointer, self.dated_pointers = self.maybe(0.3), self.maybe(0.4)
        root.mkdir()
        for name in BYSTANDERS:
            (root / name).write_text("precious")
        write_map(root / "map.nc", globe(1, 2), globe(1, 2), np.array(MAP))
        self.folder = Folder(root)
        self.hung_case = None  # Of a job that has lost its lock, and will wake up.

    def maybe(self, odds):
        return self.chance.random() < odds

    def operate(self):
        case = self.hung_case or self.chance.choice("aaab")
        checkpoint = self.folder.checkpoint(case)
        choices = {self.start_afresh: 3}
        if checkpoint:
            choices[self.resume] = 10
        if checkpoint and not self.hung_case:
            choices |= {self.resume_wrongly: 1, self.archive: 1, self.move_pointer_back: 1}
        self.counts["operations"] += 1
        self.chance.choices(list(choices), choices.values())[0](case, checkpoint)

    def configure(self, run, tapes, **start):
        """All that `run` does not fix may change from job to job."""
        pick = self.chance.choice
        config = {"caseid": run.case, "conventions": run.conventions, **start,
                  "restart_dated_pointers": self.dated_pointers, "restart_at_end": self.maybe(0.2),
                  "restart_verify": self.maybe(0.5), "pio_async": self.maybe(0.15),
                  "pio_netcdf_format": pick(["64bit_data", "64bit_data", "64bit_offset"])}
        if not self.shares_pointer:
            config["rpntfil"] = f"rpointer.{run.case}"
        if self.maybe(0.5):
            config["restart_keep"] = pick([1, 1, 2, 3])
        if self.maybe(0.3):
            config |= {"restart_option": "nsteps", "restart_n": pick([2, 3])}
        run.is_named &= self.maybe(0.9)
        for tape in tapes:
            keys = run.tapes[tape].keys() | {"deflate": int(self.maybe(0.04))}
            if run.is_mapped:
                keys["map"] = self.root / "map.nc"
            if run.is_named and run.conventions == "landio":  # Else it would lose its step 0.
                field = "{field}" if run.tapes[tape].is_split else "all"
                keys["file_name"] = (f"final{pick('112')}/{{case}}/{{tape}}.{field}/"
                                     "{first:%Y%m%d%H%M}-{last:%Y%m%d%H%M}.nc")
            config |= {f"hist_{key}({tape + 1})": value for key, value in keys.items()}
            config[f"hist_fincl{tape + 1}"] = ["WATER", "WATER:X"][:len(run.tapes[tape].fields)]
        return config

    def invent_tape(self):
        pick = self.chance.choice
        is_cycle = self.maybe(0.1)
        period = 24 if is_cycle else pick([1, 2, 3])
        ends = [None] if is_cycle else [None, 6, 12]  # With an interval of each period.
        span = (pick([None, 1, 2, 4]), pick(ends)) if self.maybe(0.25) else (None, None)
        return Tape(period, pick([1, 2, 3, 4]), self.maybe(0.3),
                    self.maybe(0.4), pick([2, 8]) if is_cycle else 1, span)

    def start_afresh(self, case, _):
        pick = self.chance.choice
        run = Run(case, self.chance.randrange(1009), pick(["landio", "landio", "elm"]),
                  [self.invent_tape() for _ in range(2)], is_mapped=self.maybe(0.25),
                  is_named=self.maybe(0.35))
        start = {"start_type": "startup", "overwrite": self.maybe(0.4)}
        if self.maybe(0.3) or self.hung_case:
            start["workflow"] = "cime"
        may_clear = start["overwrite"] or "workflow" in start
        if self.folder.restarts and self.maybe(0.6):
            run.origin = pick(sorted(self.folder.restarts))
            origin = self.folder.restarts[run.origin]
            run.states = [origin.state]
            if self.maybe(0.6):
                run.first_step = origin.step
                start |= {"start_type": "branch", "nrevsn": run.origin,
                          "brnch_retain_casename": True}
            else:
                start["finidat"] = run.origin
        has_step_zero = run.conventions == "elm" and start["start_type"] == "startup"
        since = dict.fromkeys(range(pick([1, 2])), -1 if has_step_zero else run.first_step)
        steps = [record.end for path, record in self.folder.records(case) if "/" not in path]
        steps += [found.step for found in self.folder.sets(case).values()]
        accepted = may_clear or max(steps, default=-1) <= run.first_step
        if accepted and not may_clear and (has_step_zero or self.has_strays(case)):
            accepted = None
        self.counts[start["start_type"]] += 1
        self.submit(run, self.configure(run, since, **start), since,
                    Act("start", run.first_step, accepted))

    def has_strays(self, case):
        """Whether a kill has left .rhN. files without their set."""
        members = {name for found in self.folder.sets(case).values() for name in found.members}
        return any(path.startswith(case + ".") for path in self.folder.buffers.keys() - members)

    def resume(self, case, checkpoint):
        start = {"start_type": "continue"}
        dated = [self.folder.restarts[target] for pointer, target in self.folder.pointers.items()
                 if ".2000-" in pointer and target.startswith(case + ".")]
        run = self.jobs[checkpoint.job].run
        if self.maybe(0.2):
            checkpoint = self.chance.choice([checkpoint] + [
                found for found in dated
                if self.can_go_back(case, checkpoint, found)])
            start["resume_date"] = stamp_of(checkpoint.step)
            self.counts["resume_date"] += 1
        since = dict(self.jobs[checkpoint.job].since)
        if self.maybe(0.1):
            self.counts["tape added or dropped"] += 1
            since = {0: since[0]} if 1 in since else since | {1: checkpoint.step}
        self.counts["continue"] += 1
        self.submit(run, self.configure(run, since, **start), since, Act("start", checkpoint.step))

    def can_go_back(self, case, checkpoint, older):
        """Not past what the user has archived, which would then be written twice."""
        run = self.jobs[checkpoint.job].run
        return self.jobs[older.job].run is run and older.step < checkpoint.step and not any(
            "/" in path and record.end > older.step and self.jobs[record.job].run is run
            for path, record in self.folder.records(case)) and not any(
            "/" in path for path in self.part_filled(case, older))

    def move_pointer_back(self, case, checkpoint):
        older = [path for path, found in self.folder.sets(case).items()
                 if self.can_go_back(case, checkpoint, found)]
        if not older:
            return
        target = self.chance.choice(older)
        self.diary.append(f"point to {target}")
        self.counts["pointer moved back"] += 1
        for pointer, old in self.folder.pointers.items():
            if ".2000-" not in pointer and old.startswith(case + "."):
                (self.root / pointer).write_text(target)
        self.folder = Folder(self.root)

    def part_filled(self, case, checkpoint):
        """The files that the checkpoint still adds to."""
        job = self.jobs[checkpoint.job]
        for tape, since in job.since.items():
            ends = job.run.tapes[tape].ends(since, checkpoint.step)
            if job.run.tapes[tape].has_open_file(since, checkpoint.step):
                yield from (path for path, record in self.folder.records(case, tape)
                            if record.end == ends[-1] and self.jobs[record.job].run is job.run)

    def resume_wrongly(self, case, checkpoint):
        last = self.jobs[checkpoint.job]
        job = Job(len(self.jobs), last.run, self.configure(last.run, last.since,
                                                           start_type="continue"),
                  last.since, [Act("start", checkpoint.step, False), Act("close", checkpoint.step)])
        needed = list(self.part_filled(case, checkpoint))
        mistake = self.chance.choice(["date"] + ["period", "conventions", "units", "file", "map"]
                                     * bool(needed and ".h0." in needed[0]))
        job.config |= {
            "date": {"resume_date": stamp_of(600)}, "period": {"hist_nhtfrq(1)": 5},
            "conventions": {"conventions": "elm" if last.run.conventions != "elm" else "landio"},
            "map": {"hist_map(1)": "''" if last.run.is_mapped else self.root / "map.nc"},
        }.get(mistake, {})
        job.units = "m" if mistake == "units" else job.units
        self.counts["continue that must be refused"] += 1
        if mistake == "file":
            self.move(needed[:1], "", "elsewhere")
        self.execute(job, self.hosts[0])
        if mistake == "file":
            self.move(needed[:1], "elsewhere", "")

    def archive(self, case, checkpoint):
        """As CIME does: the older sets with their pointers, and the finished history files."""
        older = {path: found for path, found in self.folder.sets(case).items()
                 if found.step < checkpoint.step}
        paths = {*older, *(name for found in older.values() for name in found.members)}
        paths |= {pointer for pointer, target in self.folder.pointers.items() if target in older}
        paths |= {path for path, records in self.folder.history.items()
                  if NAME.fullmatch(path) and path.startswith(case + ".")
                  and records[-1].end <= checkpoint.step} - set(self.part_filled(case, checkpoint))
        self.counts["archive"] += 1
        self.move(sorted(paths & self.folder.files.keys()), "", f"archive{len(self.diary)}")

    def move(self, names, source, target):
        self.diary.append(f"move {names} from '{source}' to '{target}'")
        for name in names:
            if not source and name in self.folder.final_paths:
                (self.root / name).unlink(missing_ok=True)  # A kill may have left both names.
                os.rename(self.root / self.folder.final_paths[name], self.root / name)
            os.renames(self.root / source / name, self.root / target / name)
        self.folder = Folder(self.root)

    def submit(self, run, config, since, start):
        job = Job(len(self.jobs), run, config, since, [start])
        job.second = self.chance.choice([
            {"start_type": "continue", "finidat": "''", "nrevsn": "''"},
            {"start_type": "startup", "overwrite": True, "nrevsn": "''"}])
        if "resume_date" in config:
            job.second = {}
        self.plan_acts(job)
        wakes, hangs = self.hung_case is not None, start.accepted and self.maybe(0.06)
        if wakes:
            at = self.chance.randrange(1, len(job.acts))
            job.acts.insert(at, Act("wake-rival", job.acts[at - 1].step))
        if hangs:
            job.acts[-1] = Act("lose-lock", job.acts[-1].step)
        self.hung_case = run.case if hangs else None
        on_team = not (wakes or hangs) and self.maybe(self.team_share)
        if not (wakes or hangs) and self.maybe(0.3):
            calls = 3 + CALLS_PER_STEP * (job.acts[-1].step - job.start) + \
                CALLS_PER_SET * sum(act.saves for act in job.acts)
            victim = self.chance.choice([0, 0, 1]) if on_team else 0
            job.kill = (victim, self.chance.randrange(calls) // (1 + 3 * victim),
                        int(self.maybe(0.5)))
        killed = self.execute(job, self.hosts[on_team])
        if on_team:
            self.counts.update({"jobs on three ranks": 1, "kills on three ranks": killed})

    def plan_acts(self, job):
        acts, step, config = job.acts, job.start, job.config
        if self.maybe(0.05):
            acts.append(Act("save", step, None, True))
        for _ in range(self.chance.randrange(6)):
            word = "step"
            if self.maybe(0.04):
                acts += [Act("bad-step", step, False),
                         Act(self.chance.choice(["save", "stream"]), step, False)]
                word = "retry-step"
                if self.maybe(0.5):
                    acts.append(Act("close", step))
                    return
            step += 1
            due = (step - job.start) % config.get("restart_n", 1000) == 0
            has_saved = job.continues or any(act.saves and act.accepted for act in acts)
            acts.append(Act(word, step, saves=due))
            if has_saved and word == "step" and not due and self.maybe(0.05):
                acts += [Act("save-without-put", step, False), Act("save", step, saves=True)]
            elif self.maybe(0.25):
                acts.append(Act(self.chance.choice(["save", "stream"]), step, saves=True))
            if self.maybe(0.04):
                acts.append(Act("second-job", step, False))
            if self.maybe(0.04):
                acts.append(Act(f"save-to:named{job.number}-{step}.nc", step))
        is_saved = step == job.start or any(act.saves and act.step == step for act in acts)
        if not config.get("overwrite") and not config["restart_at_end"] and self.maybe(0.1):
            taken = job.run.origin if job.run.origin in self.folder.files else "surface.nc"
            acts.append(Act(f"save-to:{taken}", step, False))
        acts.append(Act("close", step, saves=config["restart_at_end"] and not is_saved))

    def execute(self, job, host):
        self.jobs.append(job)
        self.diary.append(f"job {job.number} on {host.ranks}, in {job.units}: {job.config}")
        killed, answers = host.run(self.root, job)
        self.diary += [f"    {act.word} {step} {refusal}"
                       for act, (step, refusal) in zip(job.acts, answers)]
        if killed:
            self.diary.append(f"    killed before {[act.word for act in job.acts[len(answers):]]}")
        self.counts.update([act.word.split(":")[0] for act in job.acts[1:len(answers)]],
                           jobs=1, kills=killed)
        before, self.folder = self.folder, Folder(self.root)
        Verdict(self.jobs, before, self.folder, killed, answers).check()
        return killed
