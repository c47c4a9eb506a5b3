"""`landio info` and `landio check --files` tell what the next job then does."""

import os
import pty
import re
import shutil
import subprocess
import unittest

import netCDF4
from demo_case import BIN, TIME_LIMIT, demo_command, write_config, write_domain
from tool_case import ToolCase

CONFIG = {"hist_fields_list_file": True, "restart_option": "ndays", "restart_n": 2,
          "hist_fincl2": ["TSA"], "hist_mfilt(2)": 3}
CONTINUE = {"start_type": "continue"}
RESTART = "case.elm.r.2000-01-11-00000.nc"
PART_FILLED = "case.elm.h1.2000-01-11-00000.nc"


class NextJob(ToolCase):
    def setUp(self):
        """Eleven days, so one record lies past the last restart."""
        super().setUp()
        write_domain(self.scratch / "domain.nc")
        self.run_demo(self.scratch, CONFIG, "--domain", "domain.nc", "--dt", 21600, "--days", 11)
        (self.scratch / "case.elm.fields.yaml").rename(self.scratch / "fields.yaml")

    def check(self, changes, *options, status=0):
        write_config(self.scratch / "land.yaml", CONFIG | changes)
        before = self.contents()
        result = self.landio("check", "land.yaml", "--fields", "fields.yaml", "--domain",
                             "domain.nc", "--dt", 21600, "--files", *options, status=status)
        self.assertEqual(self.contents(), before)
        return result

    def contents(self):
        return {path: path.read_bytes() for path in self.scratch.iterdir() if path.is_file()}

    def job(self, *options, status=0):
        return self.run_command(demo_command("land.yaml", "--domain", "domain.nc", "--dt", 21600,
                                             "--days", 1, *options), status=status)

    def assert_both_refuse(self, changes, cause, *options):
        with self.subTest(cause):
            self.assertIn(cause, self.check(changes, *options, status=1).stderr)
            self.assertIn(cause, self.job(*options, status=1).stderr)

    def test_info_of_a_folder(self):
        (self.scratch / "case.elm.h1.2000-01-05-00000.nc").unlink()
        (self.scratch / "case.elm.rh0.2000-01-03-00000.nc").unlink()
        told = self.landio("info", ".").stdout
        for words in ("tape 2 (h1): 1 field, every 1 day, 8 records in 3 files, from 2000-01-01",
                      "gap from 2000-01-04 00:00:00 to 2000-01-07 00:00:00", "5 restart sets",
                      "2000-01-03 00:00:00  incomplete", "2000-01-09 00:00:00  complete",
                      f"continues from {RESTART} at 2000-01-11 00:00:00, step 40",
                      "tape 1 (h0): has sums since 2000-01-01",
                      f"number 2 of {PART_FILLED}", f"sets aside 1 later record of {PART_FILLED}"):
            self.assertIn(words, told)
        (self.scratch / PART_FILLED).unlink()
        self.assertRegex(self.landio("info", ".").stdout, f"would be refused: .*{PART_FILLED}")

    def test_info_of_each_kind_of_file(self):
        for path, words in (("rpointer.lnd", f"continues from {RESTART}"),
                            (RESTART, "32 gridcells"),
                            (RESTART.replace(".r.", ".rh1."), f"1 record in {PART_FILLED}"),
                            (PART_FILLED, "TSA(time=2, lat=6, lon=8), K, area: mean where land")):
            self.assertIn(words, self.landio("info", path).stdout)
        (self.scratch / "empty").mkdir()
        for path in "domain.nc", "empty", "absent":
            self.assertIn(path, self.landio("info", path, status=1).stderr)

    def test_what_check_accepts_runs(self):
        told = self.check(CONTINUE | {"hist_fincl3": ["GPP"]}).stdout
        self.assertIn(f"number 2 of {PART_FILLED}", told)
        self.assertIn("tape 3 (h2): is new", told)
        self.job()
        with netCDF4.Dataset(self.scratch / PART_FILLED) as file:
            self.assertEqual(list(file["nstep"][:]), [40, 44])
        self.assertIn("starts cold", self.check({}, "--start", "2001-01-01").stdout)
        self.job("--start", "2001-01-01")

    def test_a_configuration_that_start_refuses(self):
        self.assert_both_refuse({}, "is from an earlier run of this case")
        self.assert_both_refuse(CONTINUE | {"hist_nhtfrq(2)": -12}, "hist_nhtfrq")
        self.assert_both_refuse(CONTINUE | {"hist_fincl2": ["GPP"]}, "GPP")
        self.assert_both_refuse(CONTINUE, "gregorian", "--calendar", "gregorian")
        self.assert_both_refuse({"start_type": "branch", "nrevsn": RESTART}, "brnch_retain")
        self.assert_both_refuse({"caseid": "new", "finidat": "absent.nc"}, "absent.nc")
        self.assert_both_refuse({"output_dir": "domain.nc/out"}, "domain.nc")
        self.assert_both_refuse({"caseid": "new", "hist_region(2)": {"lat": [0, 1], "lon": [5, 6]}},
                                "hist_region")

    def test_another_grid(self):
        write_domain(self.scratch / "domain.nc", 9, 12)
        self.assert_both_refuse({"caseid": "new", "finidat": RESTART}, "another grid")
        self.check({"caseid": "new", "finidat": RESTART, "use_init_interp": True})
        self.job()

    def test_what_gives_the_restart_another_meaning(self):
        self.assert_both_refuse(CONTINUE | {"component": "clm2"}, "was elm and is now clm2")
        catalogue = self.scratch / "fields.yaml"
        sound = catalogue.read_text()
        fields, states = sound.split("states:")
        initial = {"caseid": "new", "finidat": RESTART}
        moved = re.sub(r'("levgrnd": {values: \[)[^,]*', r"\g<1>0.001", sound)
        for text, changes, status, cause in (
                (fields + "states:" + states.replace('"K"', '"degC"'), CONTINUE, 1, "is now degC"),
                (moved, CONTINUE, 1, "coordinates of axis 'levgrnd'"),
                (moved, initial, 1, "use_init_interp"),
                (moved.replace('"K"', '"J/m2"'), initial | {"use_init_interp": True}, 0,
                 "T_SOIL:per_layer"),
                (fields + "states: [{name: OTHER}]\n", initial, 1, "none of this model's state")):
            catalogue.write_text(text)
            self.assertIn(cause, self.check(changes, status=status).stderr)
        catalogue.write_text(sound)
        with netCDF4.Dataset(self.scratch / "domain.nc", "a") as file:
            file["area"][0, 0] *= 1.001
            file["frac"][0, 1] = 0.5
        for cause in "cell areas", "land fractions":
            self.assert_both_refuse(CONTINUE, cause)

    def test_damaged_and_missing_files(self):
        with netCDF4.Dataset(self.scratch / RESTART, "a") as file:
            sound = file["SOILC"][0]
            file["SOILC"][0] = -1
        self.assert_both_refuse(CONTINUE, "SOILC")
        with netCDF4.Dataset(self.scratch / RESTART, "a") as file:
            file["SOILC"][0] = sound
        for name in PART_FILLED, RESTART.replace(".r.", ".rh0."), "rpointer.lnd":
            shutil.move(self.scratch / name, self.scratch / "away")
            self.assert_both_refuse(CONTINUE, name)
            shutil.move(self.scratch / "away", self.scratch / name)
        self.check(CONTINUE)

    def test_progress_shows_on_a_terminal_alone(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)

        def shown(output):
            subprocess.run([BIN / "landio", "verify", RESTART], cwd=self.scratch, stdout=output,
                           stderr=terminal, timeout=TIME_LIMIT, check=True)
            os.write(terminal, b"$")
            text = b""
            while not text.endswith(b"$"):
                text += os.read(screen, 1 << 16)
            return text
        self.assertRegex(shown(subprocess.DEVNULL), rb"\d+% case\S+\r +\r\$$")
        self.assertEqual(shown(subprocess.PIPE), b"$")
        self.assertEqual(self.landio("verify", RESTART).stderr, "")


if __name__ == "__main__":
    unittest.main()
