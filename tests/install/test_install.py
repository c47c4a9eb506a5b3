"""Installs this build, moves the tree, and uses it from a separate project."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from demo_case import MPIEXEC, SOURCE, names_in
from host_case import CMAKE, HostCase

BUILD = os.environ["LANDIO_BUILD"]
MPIFC = os.environ["MPIFC"]
needs_fortran = unittest.skipUnless(MPIFC, "this build has no Fortran")


class InstallTest(HostCase):
    @classmethod
    def setUpClass(cls):
        cls.first_prefix = Path(tempfile.mkdtemp(prefix="landio-"), "first")
        cls.addClassCleanup(shutil.rmtree, cls.first_prefix.parent)
        subprocess.run([CMAKE, "--install", BUILD, "--prefix", cls.first_prefix], check=True,
                       stdout=subprocess.DEVNULL)
        cls.prefix = cls.first_prefix.rename(cls.first_prefix.with_name("moved"))

    def pkg_config(self, package):
        (file,) = self.prefix.rglob(f"{package}.pc")
        result = self.run_command(["pkg-config", "--cflags", "--libs", package],
                                  environment={"PKG_CONFIG_PATH": str(file.parent)})
        return [*shlex.split(result.stdout), f"-Wl,-rpath,{file.parents[1]}"]

    def test_three_languages_give_the_same_values(self):
        languages = ["C", "CXX"] + ["Fortran"] * bool(MPIFC)
        self.check_hosts(self.build_hosts(languages, f"-DCMAKE_PREFIX_PATH={self.prefix}"))

    def test_pkg_config_links_c_and_fortran(self):
        programs = [self.scratch / "c", self.scratch / "fortran"][: 1 + bool(MPIFC)]
        host = self.copy_host()
        self.run_command([os.environ["MPICC"], "-std=c99", "-Wall", "-Wextra", "-pedantic",
                          "-Werror", host / "host.c", "-o", "c", *self.pkg_config("landio")])
        if MPIFC:
            self.run_command(
                [MPIFC, host / "host.f90", "-o", "fortran", *self.pkg_config("landio-fortran")])
        self.run_job("job", programs[0], programs[-1])

    def test_only_public_headers_are_installed_and_each_stands_alone(self):
        headers = sorted(path for path in self.prefix.rglob("*.h*"))
        self.assertEqual(
            [str(path.relative_to(self.prefix / "include")) for path in headers],
            sorted(f"landio/{path.name}" for path in SOURCE.glob("*/include/landio/*")))
        for header in headers:
            self.run_command([os.environ["MPICXX"], "-std=c++20", "-fsyntax-only", "-xc++",
                              f"-I{self.prefix}/include", "-include", header, os.devnull])

    def test_programs_run_and_no_file_names_where_it_was_made(self):
        for program in "landio", "landio-demo":
            result = self.run_command([self.prefix / "bin" / program, "--help"])
            self.assertIn(program, result.stdout)
        files = [*self.prefix.rglob("*.cmake"), *self.prefix.rglob("*.pc")]
        self.assertTrue(files)
        for file in files:
            text = re.sub(r"[^\s\",]*/(libraries|stack|mpich)\b", "", file.read_text())  # conda's.
            for place in SOURCE, BUILD, self.first_prefix:
                self.assertNotIn(f"{place}/", text, file)

    def test_the_examples_work_where_they_are_installed(self):
        examples = self.prefix / "share/landio/examples"
        for file in SOURCE.glob("examples/**/*.yaml"):
            installed = examples / file.relative_to(SOURCE / "examples")
            self.assertEqual(installed.read_text(), file.read_text())
        self.run_command([self.prefix / "bin/landio-demo", examples / "demo/demo.yaml",
                          "--days", 1, "--dt", 3600])
        self.assertTrue(os.access(examples / "plot.py", os.X_OK))
        self.run_command([sys.executable, "-B", examples / "plot.py"])
        self.assertEqual(names_in(self.scratch / "demo-output", "*.png"), ["demo.png"])

    @needs_fortran
    def test_a_copy_of_the_coupled_example_builds_and_runs(self):
        copy = shutil.copytree(self.prefix / "share/landio/examples/coupled", self.scratch / "copy")
        self.run_command([CMAKE, "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}"], copy)
        self.run_command([CMAKE, "--build", "build"], copy)
        self.run_command([MPIEXEC, "-n", 3, "build/landio-coupled", "coupled.yaml", 48, 48], copy)
        self.assertEqual(len(names_in(copy, "*.h0.*.nc")), 2)

    @needs_fortran
    def test_a_borrowed_array_without_target_does_not_compile(self):
        source = self.copy_host() / "host.f90"
        source.write_text(source.read_text().replace(
            "target :: weight(:), t_soil(:, :)",
            "target :: weight(:)\n  real(r8), allocatable :: t_soil(:, :)"))
        result = self.run_command([MPIFC, "-c", source, *self.pkg_config("landio-fortran")],
                                  status=1)
        self.assertIn("add_field", result.stderr)
        self.assertIn("add_state", result.stderr)


if __name__ == "__main__":
    unittest.main()
