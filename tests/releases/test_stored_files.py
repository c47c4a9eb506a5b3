"""What each release stored opens and continues whole. docs/testing.md says how to add a release."""
import os
import shutil
import unittest
from fnmatch import fnmatchcase
from pathlib import Path

import netCDF4
import numpy as np

from demo_case import BIN, MPIEXEC, DemoCase, names_in, read_variables

HOST = os.environ["RELEASE_HOST"]
STORED_STEP, LAST_STEP = 36, 60
STATE = ["T_SOISNO", "soilc", "seed", "height", "burnt", "co2", "leaf", "WATER", "cohort_count",
         "dbh"]

# Values that a release computed otherwise, as patterns of RELEASE/FILE/VARIABLE. Only the records
# that it wrote or began may differ from today's, and CHANGELOG.md says why.
COMPUTED_OTHERWISE = [
    "1.0.0/*.h0.*/TBOT_L00600",  # It blended two steps that lay a day apart.
    "1.0.0/*.h[12].*/*_WTGCELL",  # It left out the steps at which a point was inactive.
    "1.1.0/*.h[34].*/[FT]*",  # It did not weigh means over cells and by type by area in time.
]


def record_variables(path):
    with netCDF4.Dataset(path) as file:
        return [name for name, variable in file.variables.items()
                if variable.dimensions[:1] == ("time",)]


def final_names(folder):
    return dict(line.split("\t") for path in folder.glob("*.names")
                for line in path.read_text().splitlines())


class StoredFiles(DemoCase):
    def copy_of(self, release, name, more_settings="", ignore=()):
        folder = shutil.copytree(release, self.scratch / release.name / name,
                                 ignore=shutil.ignore_patterns(*ignore))
        with open(folder / "land.yaml", "a") as config:
            config.write(more_settings)
        return folder

    def assert_same_state(self, first, second):
        one, other = read_variables(first), read_variables(second)
        for name in STATE:
            np.testing.assert_array_equal(one[name], other[name], name)

    def assert_history_goes_on(self, release, stored, continued, unbroken, name):
        found, wanted = read_variables(continued / name), read_variables(unbroken / name)
        with_records = record_variables(continued / name)
        if stored:
            for variable, values in read_variables(stored).items():
                # The models' files hold the weights of their last record.
                if release.name.endswith(("-elm", "-ctsm")) and "1d_" in variable:
                    values = wanted[variable]
                kept = found[variable][:len(values)] if values.ndim else found[variable]
                np.testing.assert_array_equal(kept, values, f"stored {variable} of {name}")
        else:
            self.assertCountEqual(found, wanted, name)
        first_new = np.count_nonzero(wanted["nstep"] <= STORED_STEP) + 1
        for variable in with_records:
            differs = any(fnmatchcase(f"{release.name}/{name}/{variable}", pattern)
                          for pattern in COMPUTED_OTHERWISE)
            first = first_new if differs else 0
            np.testing.assert_array_equal(found[variable][first:], wanted[variable][first:],
                                          f"{variable} of {name}")

    def check_continues(self, release):
        unbroken = self.copy_of(release, "unbroken", ignore=["cpp.*", "rpointer*"])
        self.run_command([HOST, LAST_STEP], unbroken)
        continued = self.copy_of(release, "continued", "start_type: continue\n")
        self.run_command([BIN / "landio", "verify", "rpointer.lnd"], continued)
        self.run_command([BIN / "landio", "check", "land.yaml", "--files", "--fields",
                          "cpp.elm.fields.yaml"], continued)
        self.run_command([MPIEXEC, "-n", 2, HOST, LAST_STEP], continued)
        self.assert_same_state(continued / "state.nc", unbroken / "state.nc")
        history = names_in(unbroken, "*.h[0-9]*.nc")
        self.assertEqual(names_in(continued, "*.h[0-9]*.nc"), history)
        renamed = final_names(continued)
        stored = {renamed.get(path.name, path.name): path for path in release.glob("*.h[0-9]*.nc")}
        self.assertLessEqual(set(stored), set(history))
        for name in history:
            self.assert_history_goes_on(release, stored.get(name), continued, unbroken, name)

    def check_starts_a_run(self, release):
        (restart,) = release.glob("*.r.*.nc")
        folder = self.copy_of(release, "initial", f"finidat: {restart}\n", ["cpp.*", "rpointer*"])
        self.run_command([HOST, 0], folder)
        self.assert_same_state(folder / "state.nc", restart)

    def test_each_release(self):
        releases = sorted(path.parent for path in Path(__file__).resolve().parent.glob("*/*.lnd"))
        self.assertGreaterEqual(len(releases), 3)
        for release in releases:
            for check in self.check_continues, self.check_starts_a_run:
                with self.subTest(release=release.name, check=check.__name__):
                    check(release)


if __name__ == "__main__":
    unittest.main()
