"""same_bits.py BUILD BUILD: from the same values, two builds must write the same files."""

import re
import shutil
import sys
import unittest
from pathlib import Path

from demo_case import SOURCE, DemoCase

COMPUTED = """
hist_ndens: 1
hist_nhtfrq: 6
hist_mfilt: 10
hist_define:
  smooth: exp(-TSA / 70) + log(1 + TBOT) * FSDS ^ 0.37 - sqrt(TSA)
  subnormal: TSA * 1e-300 * 1e-15
  chosen: where(TSA < TBOT, min(TSA, FSDS), integral(TSOI, 0.1, 2))
hist_fincl1: [smooth, subnormal, chosen, "smooth:STD"]
hist_fincl2: [smooth, subnormal]
hist_reduce(2): total
hist_fincl3: [TSA]
hist_by_type(3): pft
"""


def launcher_of(build):
    return re.search(r"(?m)^MPIEXEC_EXECUTABLE:\w+=(.*)", (build / "CMakeCache.txt").read_text())[1]


class SameBitsTest(DemoCase):
    def compare(self, inputs, program, *arguments):
        """Each build runs in its own copy of the folder `inputs`."""
        folders = [self.scratch / f"{inputs.name}-{program}-{arguments[0]}-{n}" for n in (1, 2)]
        for build, folder in zip(BUILDS, folders):
            shutil.copytree(inputs, folder,
                            ignore=shutil.ignore_patterns("cpp.*", "rpointer.*"))
            self.run_command(
                [launcher_of(build), "-n", 2, build / "tests" / program, *arguments], folder)
        self.assert_same_files(*folders, "*.nc")

    def inputs(self):
        (self.scratch / "inputs").mkdir()
        return self.scratch / "inputs"

    def test_the_tapes_and_restarts_of_each_release(self):
        configurations = list(SOURCE.glob("tests/releases/*/land.yaml"))
        self.assertTrue(configurations)
        for configuration in configurations:
            self.compare(configuration.parent, "release_host", 50)

    def test_computed_fields(self):
        inputs = self.inputs()
        (inputs / "land.yaml").write_text(COMPUTED)
        self.compare(inputs, "release_host", 60)

    def test_a_fortran_host(self):
        inputs = self.inputs()
        for check in "write", "computed":
            self.compare(inputs, "fortran_checks", check)


if __name__ == "__main__":
    BUILDS = [Path(folder) for folder in sys.argv[1:3]]
    unittest.main(argv=sys.argv[:1], verbosity=2)
