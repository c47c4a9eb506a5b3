"""Which NetCDF and PnetCDF a build takes, when a site has others than the system."""

import unittest
from pathlib import Path

from demo_case import SOURCE, DemoCase
from host_case import CMAKE

PROJECT = f"""
cmake_minimum_required(VERSION 3.20)
project(finding C)
list(APPEND CMAKE_MODULE_PATH "{SOURCE}/cmake")
find_package(PnetCDF REQUIRED)
find_package(NetCDF REQUIRED)
message(STATUS "Taken: ${{NetCDF_LIBRARY}} ${{NetCDF_DEPENDENCIES}} ${{PnetCDF_LIBRARY}}")
"""
UNSET = dict(NETCDF_PATH="", NETCDF_C_PATH="", PNETCDF_PATH="")


class FindingTest(DemoCase):
    def setUp(self):
        super().setUp()
        (self.scratch / "CMakeLists.txt").write_text(PROJECT)

    def module(self, name, lib="lib", ending="so"):
        """A folder with both libraries, which are empty, since nothing links to them."""
        folder = self.scratch / name
        for library in "netcdf", "pnetcdf":
            for file in folder / f"include/{library}.h", folder / f"{lib}/lib{library}.{ending}":
                file.parent.mkdir(parents=True, exist_ok=True)
                file.touch()
        return str(folder)

    def configure(self, *options, status=0, **environment):
        result = self.run_command([CMAKE, "-B", "build", "-U*CDF*", *options], status=status,
                                  environment={**UNSET, **environment})
        return " ".join((result.stdout + result.stderr).split())

    def test_e3sm_s_variables_decide_unless_cmake_is_given_a_root(self):
        both, c, other = self.module("both"), self.module("c", "lib64"), self.module("other")
        named = dict(NETCDF_PATH=both, PNETCDF_PATH=both, CMAKE_PREFIX_PATH=other)
        self.assertIn(f"Taken: {both}/lib/libnetcdf.so {both}/lib/libpnetcdf.so",
                      self.configure(**named))
        self.assertIn(f"Taken: {c}/lib64/libnetcdf.so {other}/lib/libpnetcdf.so",
                      self.configure(f"-DPnetCDF_ROOT={other}", NETCDF_C_PATH=c, **named))

    def test_a_named_folder_without_the_library_is_an_error(self):
        printed = self.configure(status=1, PNETCDF_PATH=str(self.scratch),
                                 CMAKE_PREFIX_PATH=self.module("other"))
        self.assertIn(f"PNETCDF_PATH is {self.scratch}, which lacks pnetcdf.h", printed)

    def test_a_static_netcdf_brings_the_libraries_that_it_needs(self):
        static = self.module("static", ending="a")
        program = Path(static, "bin/nc-config")
        program.parent.mkdir()
        program.write_text('#!/bin/sh\n[ "$2" = --static ] && echo -lhdf5 -lz\n')
        program.chmod(0o755)
        self.assertIn(f"Taken: {static}/lib/libnetcdf.a -lhdf5;-lz {static}/lib/libpnetcdf.a",
                      self.configure(NETCDF_PATH=static, PNETCDF_PATH=static))

    def test_pkg_config_serves_when_nothing_is_named(self):
        site = self.module("site")
        for name in "netcdf", "pnetcdf":
            Path(site, f"{name}.pc").write_text(f"Name: {name}\nDescription: site\nVersion: 4\n"
                                                f"Cflags: -I{site}/include\nLibs: -L{site}/lib\n")
        self.assertIn(f"Taken: {site}/lib/libnetcdf.so {site}/lib/libpnetcdf.so",
                      self.configure(PKG_CONFIG_PATH=site, CMAKE_PREFIX_PATH=""))


if __name__ == "__main__":
    unittest.main()
