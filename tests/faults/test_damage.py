"""Damaged restarts are refused by the run and by `landio verify`; sealed edits are taken."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

from trials import FINAL_STEP, Run, check_same_files, execute, variables

DATE = "2000-01-01-28800"
RESTART = f"c.elm.r.{DATE}.nc"
BUFFERS = f"c.elm.rh1.{DATE}.nc"


def landio(*words):
    return subprocess.run([os.environ["LANDIO_BIN"] + "/landio", *map(str, words)], text=True,
                          errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          timeout=60)


def offset_of(path, variable):
    values = variables(path)[variable][1]
    stored = values.astype(values.dtype.newbyteorder(">")).tobytes()
    assert path.read_bytes().count(stored) == 1
    return path.read_bytes().index(stored)


def flipped(data, offset, bit=1):
    return data[:offset] + bytes([data[offset] ^ bit]) + data[offset + 1:]


def zeroed(data, offset, length):
    return data[:offset] + bytes(length) + data[offset + length:]


def damaged_versions(path, variable):
    """Yields the file's bytes, and the variable that an error must name."""
    data, values = path.read_bytes(), offset_of(path, variable)
    for length in (0, 100, values + 8, len(data) - 4):
        yield data[:length], ""
    yield flipped(data, values + 7), variable
    yield zeroed(data, values + 64, 512), variable
    yield zeroed(data, 0, 512), ""
    yield flipped(data, data.index(b"long_name") + 2), ""
    yield flipped(data, 16, 0x40), ""  # The number of dimensions.


class DamageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.stopped, cls.whole = execute(
            [Run(cls.folder / "stopped", last_step=8).configure(restart_keep=9),
             Run(cls.folder / "whole", last_step=FINAL_STEP).configure(restart_keep=9)], 2)

    def copy(self):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        shutil.copytree(self.stopped.folder, folder, dirs_exist_ok=True)
        return Run(folder, last_step=FINAL_STEP).configure(start_type="continue", restart_keep=9)

    def expect(self, result, status, *phrases):
        self.assertEqual(result.returncode, status, result.stdout)
        for phrase in phrases:
            self.assertIn(phrase, result.stdout)

    def expect_refusals(self, cases):
        """Takes runs, each with the phrases that its error must hold."""
        def snapshot(run):
            return {path.name: path.read_bytes() for path in run.folder.iterdir()}

        before = [snapshot(run) for run, _ in cases]
        execute([run for run, _ in cases], 3)
        for number, (run, phrases) in enumerate(cases):
            with self.subTest(number, phrases=phrases):
                self.assertEqual(len(set(run.errors)), 1, (run.errors, run.output))
                for phrase in [*phrases, "c.elm.r.2000-01-01-14400.nc"]:
                    self.assertIn(phrase, run.errors[0])
                self.assertTrue(snapshot(run) == before[number], "the refused run changed files")
                self.expect(landio("verify", run.folder / "rpointer.lnd"), 1, *phrases)

    def test_sound_set_passes(self):
        self.expect(landio("verify", self.stopped.folder / "rpointer.lnd"), 0,
                    RESTART, BUFFERS, "c.elm.rh0.", "c.elm.h0.")
        self.expect(landio("verify", self.stopped.folder / BUFFERS), 0, BUFFERS)

    def test_history_file_is_no_restart(self):
        history = next(self.stopped.folder.glob("*.h0.*"))
        self.expect(landio("verify", history), 1, "no checksums")
        self.expect(landio("seal", history), 1, "no .r. restart file")

    def test_damage_is_refused_by_name(self):
        cases = []
        for name, variable in [(RESTART, "T_SOISNO"), (BUFFERS, "TSOI")]:
            for data, named in damaged_versions(self.stopped.folder / name, variable):
                run = self.copy()
                (run.folder / name).write_bytes(data)
                cases.append((run, [name, named]))
                if named:
                    self.expect(landio("verify", run.folder / name), 1, name, named)
        self.expect_refusals(cases)

    def test_broken_set_never_starts_cold(self):
        cases = [(self.copy(), [phrase])
                 for phrase in ("rpointer.lnd", "is empty", "gone.nc", BUFFERS, BUFFERS)]
        folders = [run.folder for run, _ in cases]
        (folders[0] / "rpointer.lnd").unlink()
        (folders[1] / "rpointer.lnd").write_text("")
        (folders[2] / "rpointer.lnd").write_text("gone.nc\n")
        (folders[3] / BUFFERS).unlink()
        shutil.copy(folders[4] / BUFFERS.replace("28800", "14400"), folders[4] / BUFFERS)
        self.expect_refusals(cases)

    @unittest.skipUnless(shutil.which("ncap2"), "NCO is not installed")
    def test_edit_is_refused_until_it_is_sealed(self):
        edits = [(self.copy(), script, form) for script, form in
                 [("H2O=H2O+1000", "-5"), ("H2O=H2O+1000", "-4"), ("H2O=H2O*1", "-5")]]
        for run, script, form in edits:
            path = run.folder / RESTART
            subprocess.run(["ncap2", "-O", form, "-s", script, path, path], check=True)
        self.expect_refusals([(run, [RESTART, "landio seal"]) for run, *_ in edits])

        for run, script, _ in edits:
            self.expect(landio("seal", run.folder / RESTART), 0,
                        "changed: H2O\n" if "+" in script else "no values had changed")
            self.expect(landio("verify", run.folder / "rpointer.lnd"), 0)
        *wetter, same = execute([run for run, *_ in edits], 3)
        last = RESTART.replace("28800", "43200")
        for run in wetter:
            self.assertEqual(run.errors, [""] * 3)
            gain = variables(run.folder / last)["H2O"][1] - \
                variables(self.whole.folder / last)["H2O"][1]
            np.testing.assert_allclose(gain, 1000, atol=8)  # Four steps of at most 2 apart.
        shutil.copy(self.whole.folder / RESTART, same.folder)
        check_same_files(same.folder, self.whole.folder)


if __name__ == "__main__":
    unittest.main()
