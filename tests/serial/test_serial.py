"""A landio without MPI writes what one with MPI does, for hosts in all three languages."""

import os
import re
import shlex
import shutil
import sys
import unittest
from pathlib import Path

import netCDF4
import numpy as np

from demo_case import BIN, SOURCE, names_in

sys.path.append(str(SOURCE / "tests/install"))
from host_case import CMAKE, HostCase, daily_means  # noqa: E402

BUILD = Path(os.environ["LANDIO_BUILD"])
PARALLEL = os.environ["LANDIO_PARALLEL_BUILD"]
STAND_IN = SOURCE / "examples/one_rank/mpi.h"


class SerialTest(HostCase):
    def test_no_program_calls_mpi_or_pnetcdf(self):
        for program in "landio", "landio-demo":
            symbols = self.run_command(["nm", "--undefined-only", BIN / program]).stdout
            self.assertIn("nc_open", symbols)
            self.assertNotRegex(symbols, r"(?i)\b(o?mpi_|ncmpi_)")

    def test_pnetcdf_is_refused_by_check_and_by_the_run(self):
        (self.scratch / "land.yaml").write_text("pio_typename: pnetcdf\n")
        for command in [BIN / "landio", "check"], [BIN / "landio-demo"]:
            result = self.run_command([*command, "land.yaml"], status=1)
            self.assertIn("built without PnetCDF", result.stdout + result.stderr)

    @unittest.skipUnless(PARALLEL, "LANDIO_PARALLEL_BUILD names no build to compare with")
    def test_each_build_continues_the_other_with_the_same_bytes(self):
        cache = Path(PARALLEL, "CMakeCache.txt").read_text()
        launcher = re.search(r"(?m)^MPIEXEC_EXECUTABLE:\w+=(.*)", cache)[1]
        serial = [BUILD / "tests/release_host"]
        parallel = [launcher, "-n", 3, Path(PARALLEL, "tests/release_host")]
        contents = []
        for first, second in (parallel, parallel), (serial, parallel), (parallel, serial):
            folder = self.scratch / str(len(contents))
            shutil.copytree(SOURCE / "tests/releases/1.1.0", folder,
                            ignore=shutil.ignore_patterns("*.elm.*", "rpointer.*", "state.nc"))
            self.run_command([*first, 50], folder)
            (folder / "state.nc").unlink()
            with open(folder / "land.yaml", "a") as file:
                file.write("\nstart_type: continue\n")
            self.run_command([*second, 100], folder)
            contents.append({path.name: path.read_bytes() for path in folder.glob("*.nc")})
        self.assertGreater(len(contents[0]), 20)
        for other in contents[1:]:
            self.assertEqual(other.keys(), contents[0].keys())
            self.assertEqual([name for name in other if other[name] != contents[0][name]], [])

    def test_installed_hosts_continue_each_other(self):
        prefix = self.scratch / "prefix"
        self.run_command([CMAKE, "--install", BUILD, "--prefix", prefix])
        programs = self.build_hosts(
            ["C", "CXX"], f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON",
            *(f"-DCMAKE_{language}_FLAGS=-include {STAND_IN}" for language in ("C", "CXX")))
        if os.environ["FC"]:
            (file,) = prefix.rglob("landio-fortran.pc")
            flags = self.run_command(["pkg-config", "--cflags", "--libs", file.stem],
                                     environment={"PKG_CONFIG_PATH": str(file.parent)}).stdout
            self.run_command([os.environ["FC"], Path(__file__).with_name("mpi.f90"),
                              self.copy_host() / "host.f90", "-o", "fortran", *shlex.split(flags)])
            programs.append(self.scratch / "fortran")
        for first, second in zip(programs, programs[1:] + programs[:1]):
            folder = self.scratch / f"job-{first.name}"
            folder.mkdir()
            for program, start_type in (first, "startup"), (second, "continue"):
                (folder / "land.yaml").write_text(
                    f"{{hist_nhtfrq: -24, hist_mfilt: 2, hist_ndens: 1, start_type: {start_type}}}")
                self.run_command([program], folder)
            with netCDF4.Dataset(folder / names_in(folder, "*.h0.*")[0]) as file:
                np.testing.assert_array_equal(file["TSOI"][:].reshape(2, 3, 6)[..., :5],
                                              daily_means())


if __name__ == "__main__":
    unittest.main()
