"""Kills, failed writes and size limits at every stage lose nothing: continuing gives the files of
an unbroken run. soak.py does the same at every single call."""
import dataclasses
import os
import tempfile
import unittest
from pathlib import Path

from trials import Fault, Trials, checkpoint_step, execute, stage_of

LAYER = os.environ.get("OMPI_MCA_io", "default")
STRIDE = int(os.environ.get("FAULT_STRIDE", "1"))


def some(faults):
    """Every STRIDE-th. With 2, each fault meets one of the two layers."""
    return faults[(LAYER == "romio321") % STRIDE::STRIDE]


def on_one_or_all(faults):
    """Alternates, out of step between the two layers, so that each stage meets both."""
    return [dataclasses.replace(fault, on_all_ranks=n % 2 == (LAYER == "ompio"))
            for n, fault in enumerate(some(faults))]


def only(trials, faults, *beginnings):
    return [fault for fault in faults
            if stage_of(trials.calls[fault.rank][fault.call]).startswith(beginnings)]


class CrashTest(unittest.TestCase):
    def trials(self, ranks=2, **options):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Trials(Path(folder.name), ranks, **options)

    def survive(self, trials, faults):
        runs, harm = trials.survive(faults)
        self.assertFalse(harm, "\n".join(harm))
        self.assertTrue(runs and all(run.struck for run in runs))
        return runs

    def test_kills(self):
        trials = self.trials()
        stages = trials.every_stage("kill")
        faults = [fault for fault in only(trials, stages, "write", "rename", "truncate", "sync .",
                                          "unlink c.elm.rh1.nc", "unlink c.elm.r.nc")
                  if fault.rank == 0] + only(trials, stages, "write")[-3:]
        self.survive(trials, on_one_or_all(faults))

    def test_kills_while_a_continue_run_cuts_files_back(self):
        trials = self.trials(after=7)
        expanded = trials.calls[0].index("rename c.elm.h1.2000-01-01-10800.nc")
        cut = trials.calls[0].index("truncate c.elm.h0.2000-01-01-07200.nc")
        self.survive(trials, on_one_or_all(
            [Fault("kill", 0, call) for call in (expanded - 3, cut, expanded + 1)]))

    def test_one_failed_call(self):
        trials = self.trials()
        faults = only(trials, trials.every_stage("once"), "write", "sync", "rename",
                      "close c.elm.r.", "close c.elm.h0.nc")
        for run in self.survive(trials, some(faults)):
            call = stage_of(trials.calls[run.fault.rank][run.fault.call])
            # MPI-IO tells nobody of a failed close, and a record's count is written twice.
            if not call.startswith("close") and call != "write c.elm.h0.nc":
                self.assertTrue(run.noticed(), f"{call} failed unnoticed")

    def test_a_write_that_fails_only_at_close_lets_no_restart_commit(self):
        trials = self.trials(restart_verify=False, restart_keep="all")
        # A part-filled file before a restart, a full one, a new one, and the restart itself.
        first_set = "write c.elm.r.2000-01-01-14400.nc.tmp"
        faults = []
        for rank, calls in enumerate(trials.calls):
            later = calls.index(first_set)
            part_filled = "write c.elm.h0.2000-01-01-07200.nc"
            faults += [(Fault("late", rank, call), saved) for call, saved in (
                (calls.index(part_filled), 0), (calls.index(part_filled, later), 4),
                (calls.index(part_filled + ".tmp"), 0), (later, 0))]
        runs = execute([trials.new_run(f"run{n}", fault) for n, (fault, _) in enumerate(faults)], 2)
        for run, (fault, saved) in zip(runs, faults):
            with self.subTest(rank=fault.rank, call=trials.calls[fault.rank][fault.call]):
                self.assertIn("No space left", run.errors[0])
                self.assertEqual(checkpoint_step(run.folder), saved)

    def test_a_failed_write_to_a_compressed_copy_is_only_a_warning(self):
        trials = self.trials()
        calls = only(trials, trials.every_call("once"), "write", "sync", "rename")
        faults = list(filter(trials.compresses, calls))
        for run in self.survive(trials, some(faults)):
            self.assertEqual(set(run.errors), {""})
            self.assertIn("stays uncompressed", run.log)

    def test_each_failed_write_to_a_file_of_one_record(self):
        # One of them is the count of records, which no later record would put right.
        trials = self.trials(ranks=1)
        name = "c.elm.h1.2000-01-01-32400.nc"
        calls = trials.calls[0][:trials.calls[0].index(f"rename {name}")]
        writes = [n for n, call in enumerate(calls) if call == f"write {name}.tmp"]
        self.survive(trials, [Fault("once", 0, n) for n in some(writes)])

    def test_full_disk(self):
        trials = self.trials()
        faults = only(trials, trials.every_stage("full"), "write c.elm.r", "write c.elm.h0",
                      "write rpointer")
        for run in self.survive(trials, on_one_or_all(faults)):
            self.assertTrue(run.noticed(), f"{run.fault} went unnoticed")

    def test_size_limit(self):
        trials = self.trials(ranks=3)
        faults = [Fault("limit", rank, trials.calls[rank].index(call), everyone, size)
                  for call, size in [("write c.elm.h0.2000-01-01-07200.nc.tmp", 4000),
                                     ("write c.elm.h0.2000-01-01-07200.nc", 5000),
                                     ("write c.elm.rh1.2000-01-01-28800.nc.tmp", 3000),
                                     ("write c.elm.r.2000-01-01-28800.nc.tmp", 6000)]
                  for rank, everyone in [(1, False), (0, True)]]
        faults += list(filter(trials.compresses, trials.every_call("limit", amount=10_000)))[:1]
        for run in self.survive(trials, some(faults)):
            self.assertTrue(run.noticed(), f"{run.fault} went unnoticed")

    @unittest.skipIf(LAYER == "romio321", "split files do not pass through MPI-IO")
    def test_split_tapes(self):
        trials = self.trials(hist_split=[True, True])
        calls = only(trials, trials.every_call("once"), "write c.elm.h0.", "rename c.elm.h0.")
        for run in self.survive(trials, calls[::7 * STRIDE]):
            self.assertTrue(run.noticed(), f"{run.fault} went unnoticed")
        kills = [dataclasses.replace(fault, effect="kill") for fault in calls]
        self.survive(trials, on_one_or_all(kills[3::len(kills) // 4]))

    @unittest.skipIf(LAYER == "romio321", "names are not given through MPI-IO")
    def test_final_names(self):
        pattern = "final/{tape}/{first:%Y%m%d%H}-{last:%Y%m%d%H}.nc"
        settings = {"hist_file_name": [pattern] * 2, "hist_attributes(1)": {"id": "{uuid}"}}
        # The second job takes back two files that its restart goes on in.
        for after in 0, 7:
            trials = self.trials(after=after, pio_async=bool(after), **settings)
            self.assertEqual(len(list(trials.whole.folder.glob("final/*/*.nc"))), 4)
            calls = trials.calls[0]
            listed = calls.index("write c.elm.names")
            last = next(n for n, call in enumerate(calls)
                        if n > listed and call.startswith("unlink c.elm.h"))
            moves = [n for n, call in enumerate(calls) if call.startswith("rename c.elm.h")][:4]
            kills = moves if after else (listed, last, last + 1)
            faults = [Fault("kill", 0, n, True) for n in kills]
            faults += [Fault("once", 0, n) for n in range(listed, last + 1)]
            faults += list(filter(trials.compresses, trials.every_call("once")))[-1:]
            self.survive(trials, faults[::STRIDE])

    def test_background_writing(self):
        trials = self.trials(pio_async=True)
        faults = [fault for effect in ("kill", "full")
                  for fault in only(trials, trials.every_stage(effect), "write c.elm.h0")[::3]]
        self.survive(trials, on_one_or_all(faults))

    @unittest.skipUnless(LAYER == "romio321", "only ROMIO strands a rank")
    def test_stranded_rank_ends_the_job_in_bounded_time(self):
        # Collective buffering in several rounds, which the failing rank leaves after the first.
        trials = self.trials(pio_hints="{romio_cb_write: enable, cb_buffer_size: 256}")
        first = trials.calls[0].index("write c.elm.r.2000-01-01-28800.nc.tmp")
        runs = self.survive(trials, [Fault("full", 0, first + later) for later in (2, 9, 17)])
        self.assertIn([], [run.errors for run in runs], "no rank was stranded")


if __name__ == "__main__":
    unittest.main()
