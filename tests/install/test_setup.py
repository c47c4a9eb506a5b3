"""What ./run installs and gives to CMake, on a machine without apt whose programs take notes."""

import shutil
import subprocess
import unittest

from demo_case import SOURCE, DemoCase

PLAIN = "bash basename cat dirname env getconf ln mkdir realpath rm sed sort".split()
CONDA = 'echo "$*" >>"$NOTES"; mkdir -p "$5"'
CMAKE = """case $1 in
  --version) echo "cmake version $VERSION" ;;
  -S) echo "cmake CXX=$CXX FC=$FC NETCDF_C_PATH=$NETCDF_C_PATH $CMAKE_PREFIX_PATH" >>"$NOTES" ;;
esac"""


class SetupTest(DemoCase):
    def setUp(self):
        super().setUp()
        self.bin = self.scratch / "bin"
        self.bin.mkdir()
        for name in PLAIN:
            (self.bin / name).symlink_to(shutil.which(name))
        self.add(cmake=CMAKE, ninja="")

    def add(self, **programs):
        for name, text in programs.items():
            (self.bin / name).write_text(f"#!/bin/sh\n{text}\n")
            (self.bin / name).chmod(0o755)

    def run_script(self, *arguments, **environment):
        """Returns the result, the packages of each environment, and what CMake was given."""
        notes = self.scratch / "notes"
        notes.write_text("")
        result = subprocess.run(
            [SOURCE / "run", *arguments], capture_output=True, text=True,
            env=dict(PATH=self.bin, NOTES=notes, LANDIO_BUILD_DIR=self.scratch / "build",
                     **{"VERSION": "3.20.0", **environment}))
        lines = notes.read_text().splitlines()
        made = {}
        for line in lines:
            if line.startswith("create"):
                folder, packages = line.split(" --override-channels --channel conda-forge ")
                made[folder.split(f"{self.scratch}/")[1]] = packages
        return result, made, "".join(line for line in lines if line.startswith("cmake"))

    def test_without_conda_it_says_what_to_install(self):
        result, _, given = self.run_script("demo")
        self.assertEqual((result.returncode, given), (1, ""))
        self.assertRegex(result.stderr, "openmpi(.|\n)*Install Miniforge or micromamba")

    def test_each_kind_of_conda_brings_everything_once(self):
        for program in "conda", "mamba", "micromamba":
            self.setUp()
            self.add(**{program: CONDA})
            _, made, given = self.run_script("build")
            self.assertEqual(list(made), ["build/conda/stack", "build/conda/libraries"])
            self.assertIn(f"CXX={self.scratch}/build/conda/stack/bin/mpicxx", given)
            self.assertEqual(self.run_script("build")[1:], ({}, given))

    def test_a_site_gets_only_the_small_libraries(self):
        self.add(conda=CONDA, mpicxx="", mpif90="")
        for sign in dict(LOADEDMODULES="openmpi/4"), dict(PNETCDF_PATH="/site"):
            prefix = self.scratch / next(iter(sign))
            result, made, given = self.run_script("install", prefix, **sign)
            self.assertEqual(result.returncode, 0, result.stderr)
            ((folder, packages),) = made.items()
            self.assertEqual(self.scratch / folder, prefix / "share/landio/libraries")
            self.assertRegex(packages, "^--no-deps .*fmt")
            self.assertNotRegex(packages, "mpi|netcdf")
            self.assertEqual(
                given, f"cmake CXX=mpicxx FC=mpif90 NETCDF_C_PATH= {self.scratch / folder}")

    def test_a_cray_has_its_own_wrappers_and_an_old_cmake_is_replaced(self):
        self.add(conda=CONDA, ftn="")
        _, made, given = self.run_script("build", CRAYPE_VERSION="2", LOADEDMODULES="craype",
                                         VERSION="3.19.6")
        self.assertEqual(made["build/conda/cmake"], "cmake ninja")
        self.assertIn("CXX=CC FC=ftn", given)


if __name__ == "__main__":
    unittest.main()
