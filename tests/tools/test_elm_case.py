"""landio elm-setup CASE and ctsm-setup CASE, on a small stand-in for a CIME case."""

import os
import re
import shutil
import sys
import unittest

from demo_case import SOURCE
from tool_case import ToolCase

sys.path.append(str(SOURCE / "tests/drop_in"))
import stand_in  # noqa: E402

COMPILER = dict(GNU="gnu", IntelLLVM="oneapi-ifx").get(os.getenv("FORTRAN_COMPILER_ID"), "own")
XMLQUERY = """#!/bin/sh
echo "Python 3.8 is recommended to run CIME."
printf %s "$(sed -n "s/.*id=\\"$2\\" value=\\"\\(.*\\)\\">/\\1/p" env_case.xml)"
"""
ARCHIVE = """<file><comp_archive_spec compname="datm">
<rest_history_varname>unset</rest_history_varname></comp_archive_spec>
<comp_archive_spec compname="elm" compclass="lnd">
<rest_history_varname>locfnh</rest_history_varname></comp_archive_spec></file>
"""
# As E3SM does, it reads the case's macros once before the compiler is known.
BUILD = """cmake_minimum_required(VERSION 3.18)
set(COMP_NAME cpl)
include("${CASEROOT}/Macros.cmake")
project(model Fortran)
include("${CASEROOT}/Macros.cmake")
add_executable(model model.f90)
"""


def contents(folder):
    return {path: os.readlink(path) if path.is_symlink() else path.is_dir() or path.read_bytes()
            for path in folder.rglob("*")}


@unittest.skipUnless(os.environ.get("LANDIO_FORTRAN", "1") == "1", "this build has no Fortran")
class Case(ToolCase):
    def setUp(self):
        super().setUp()
        self.root = self.scratch / "E3SM"
        self.elm = stand_in.write_source("elm", self.root / "components/elm/src")
        self.case = self.root / "cime/scripts/it's $mine"
        self.mods = self.case / "SourceMods/src.elm"
        for folder in self.mods, self.case / "LockedFiles", self.root / "macros":
            folder.mkdir(parents=True)
        (self.root / "macros/Macros.cmake").write_text(
            'include("${CASEROOT}/cmake_macros/site.cmake")')
        (self.root / "macros/site.cmake").write_text("set(CMAKE_Fortran_FLAGS -g)\n")
        (self.case / "xmlquery").write_text(XMLQUERY)
        (self.case / "xmlquery").chmod(0o755)
        (self.case / "env_archive.xml").write_text(ARCHIVE)
        self.describe()

    def describe(self, **changes):
        values = dict(COMP_LND="elm", SRCROOT=self.root, COMPILER=COMPILER, MPILIB="sitempi",
                      CMAKE_MACROS_DIR="$SRCROOT/macros") | changes
        for folder in self.case, self.case / "LockedFiles":
            (folder / "env_case.xml").write_text(
                "".join(f'<entry id="{name}" value="{value}">\n' for name, value in values.items()))

    def case_setup(self, case):
        """CIME's, which fills in the macros that the case lacks."""
        xml = (case / "env_case.xml").read_text()
        self.assertEqual(xml, (case / "LockedFiles/env_case.xml").read_text())
        macros = re.search('CMAKE_MACROS_DIR" value="(.*)"', xml)[1]
        macros = macros.replace("$SRCROOT", str(self.root)).replace("$CASEROOT", str(case))
        (case / "cmake_macros").mkdir()
        shutil.copy(f"{macros}/Macros.cmake", case)
        shutil.copy(f"{macros}/site.cmake", case / "cmake_macros")

    def clone(self):
        clone = self.scratch / "clone"
        for name in "SourceMods", "LockedFiles":
            shutil.copytree(self.case / name, clone / name, symlinks=True)
        for path in [*self.case.glob("user_*"), *self.case.glob("*.xml"), self.case / "xmlquery"]:
            shutil.copy(path, clone)
        self.case_setup(clone)
        return clone

    def configure(self, case, mpi="sitempi", *options, status=0):
        self.write("CMakeLists.txt", BUILD)
        self.write("model.f90", "use landio\nprint '(a)', landio_version()\nend\n")
        return self.run_command(
            [os.environ["CMAKE"], "-B", "bld", f"-DCASEROOT={case}", f"-DMPILIB={mpi}",
             f"-DCMAKE_Fortran_COMPILER={os.environ['MPIFC']}", *options], status=status)

    def assert_refused(self, pattern, *options):
        before = contents(self.root)
        self.assertRegex(self.landio("elm-setup", self.case, *options, status=1).stderr, pattern)
        self.assertEqual(contents(self.root), before)

    def test_a_clone_links_landio_and_has_the_case_s_keys(self):
        self.landio("elm-setup", self.case)
        (self.case / "landio.yaml").write_text("hist_deflate: 1\n")
        clone = self.clone()
        shutil.rmtree(self.case)
        self.configure(clone)
        self.run_command([os.environ["CMAKE"], "--build", "bld"])
        self.assertRegex(self.run_command(["bld/model"]).stdout, r"^\d+\.\d+")
        self.assertIn("elm-setup", self.configure(clone, "another", status=1).stderr)
        self.configure(clone, "another", "-DCONVERT_TO_MAKE=ON")
        self.assertEqual((clone / "user_nl_landio").read_text(), "hist_deflate: 1\n")
        self.landio("elm-setup", clone)
        self.assertEqual((clone / "landio.yaml").read_text(), "hist_deflate: 1\n")

    def test_a_second_run_changes_nothing_and_undo_restores_the_case(self):
        self.case_setup(self.case)
        (self.mods / "CNPBudgetMod.F90").write_text("module mine\nuse ncdio_pio\nend module\n")
        (self.mods / "histGPUMod.F90").write_text("module histGPUMod\nend module\n")
        before = contents(self.root)
        self.landio("elm-setup", self.case, "--force")
        self.assertIn("landio.cmake", (self.case / "Macros.cmake").read_text())
        after = contents(self.root)
        self.assertNotRegex(self.landio("elm-setup", self.case).stdout, "wrote|changed|replaced")
        self.assertEqual(contents(self.root), after)
        for _ in range(2):
            self.landio("elm-setup", self.case, "--undo")
            self.assertEqual(contents(self.root), before)

    def test_undo_loses_none_of_the_user_s_work(self):
        self.landio("elm-setup", self.case)
        (self.case / "landio.yaml").write_text("hist_deflate: 1\n")
        edited = "! Mine\n" + (self.mods / "restFileMod.F90").read_text()
        (self.mods / "restFileMod.F90").write_text(edited)
        self.assert_refused("restFileMod.F90: you have edited", "--undo")
        self.landio("elm-setup", self.case, "--undo", "--force")
        self.assertEqual(contents(self.mods),
                         {self.mods / "restFileMod.F90.before-landio": edited.encode()})
        self.assertTrue((self.case / "landio.yaml").exists())

    def test_cime_s_tests_see_each_series_of_a_split_tape(self):
        self.landio("elm-setup", self.case)
        xml = (self.case / "env_archive.xml").read_text()
        series = re.search('(?s)"elm".*<hist_file_ext_regex>(.*)</hist_file_ext_regex>', xml)[1]
        found = [re.search(rf"elm\.({series})", f"case.elm.{name}.nc.base") for name in (
            "h1.TSA.2000-01", "h1.GPP_v1.2.2000-01-02-00000", "h1.2000-01-02-00000")]
        self.assertEqual([match and match[1] for match in found], ["h1.TSA", "h1.GPP_v1.2", None])

    def test_what_does_not_suit_is_refused(self):
        self.assertIn("no CIME case", self.landio("elm-setup", self.root, status=1).stderr)
        for changes, pattern in [
                (dict(COMPILER="nvidiagpu"), "COMPILER is nvidiagpu, but this landio was built"),
                (dict(MPILIB="mvapich2"), "MPILIB is mvapich2, but this landio was built"),
                (dict(MPILIB="mpi-serial"), "MPILIB=mpi-serial ./run install"),
                (dict(COMP_LND="slnd"), "with ELM"),
                (dict(CMAKE_MACROS_DIR="absent"), "no folder with a Macros.cmake")]:
            self.describe(**changes)
            self.assert_refused(pattern)
        self.describe()
        (self.case / "landio.yaml").write_text("hist_deflate: 1\n")
        (self.case / "user_nl_landio").write_text("hist_deflate: 2\n")
        self.assert_refused("differ")
        (self.case / "xmlquery").write_text("#!/bin/sh\nexit 1\n")
        self.assert_refused("xmlquery --value COMP_LND` fails")

    def test_a_missing_submodule_is_called_that(self):
        for path in self.elm.glob("main/*"):
            path.write_text(path.read_text().replace("module FatesInterfaceTypesMod", "module x"))
        self.assert_refused("FATES is missing.*git submodule update")

    def test_e3sm_3_0_is_taken(self):
        for path in self.elm.glob("main/*"):
            path.write_text(re.sub(r", (use_polygonal_tundra|max_non_poly_lunit) = [.\w]+", "",
                                   path.read_text()))
        self.landio("elm-setup", self.case)

    def test_cesm_tells_make_of_landio_and_keeps_its_machine_s_macros(self):
        stand_in.write_source("ctsm", self.root / "src")
        (self.root / "box").mkdir()
        (self.root / "box/box.cmake").write_text("")
        (self.root / "macros/Macros.cmake").write_text(
            'if (CONVERT_TO_MAKE)\nendif()\n'
            'if (CONVERT_TO_MAKE)\nmessage("${FFLAGS};${SLIBS}")\nendif()')
        mods = self.mods.rename(self.mods.with_name("src.clm"))
        self.describe(COMP_LND="clm", MACH="box")
        self.case_setup(self.case)
        before = contents(self.root)
        self.assert_refused("land model of .* is clm")
        self.assertIn("--clean-all", self.landio("ctsm-setup", self.case).stdout)
        self.assertTrue((mods / "landio_macros/../box/box.cmake").exists())

        def told(component, compiler=COMPILER, status=0):
            return self.run_command(
                [os.environ["CMAKE"], f"-DCASEROOT={self.case}", "-DCONVERT_TO_MAKE=ON",
                 f"-DCOMP_NAME={component}", f"-DCOMPILER={compiler}", "-DMPILIB=sitempi", "-P",
                 self.case / "Macros.cmake"], status=status).stderr

        for component in "clm", "driver":
            self.assertRegex(told(component), "-I.*;.* -llandio_fortran")
        self.assertNotIn("landio", told("datm"))
        self.assertIn("ctsm-setup", told("clm", "another", status=1))
        self.assertIn("--clean-all", self.landio("ctsm-setup", self.case, "--undo").stdout)
        self.assertEqual(contents(self.root), before)


if __name__ == "__main__":
    unittest.main()
