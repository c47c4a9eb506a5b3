"""landio elm-setup, on copies of the stand-in for ELM that the tests change."""

import os
import re
import shlex
import shutil
import unittest

from demo_case import BIN, SOURCE
from tool_case import ToolCase

HAS_FORTRAN = os.environ.get("LANDIO_FORTRAN", "1") == "1"
MODULES = {path.name: path for folder in ("shared", "elm")
           for path in (SOURCE / "drop_in" / folder).glob("*.F90*")}
REDIRECTED = ["restFileMod.F90", "WaterBudgetMod.F90", "CNPBudgetMod.F90", "elm_time_manager.F90",
              "VegetationDataType.F90"]


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns)
            for path in folder.rglob("*") if path.is_file()}


def module(name, *lines):
    return "\n".join([f"module {name}", *lines, f"end module {name}", ""])


def routine(name, *lines, uses="use ncdio_pio"):
    return "\n".join([f"subroutine {name}(ncid)", uses, "type(file_desc_t) :: ncid", *lines,
                      "end subroutine"])


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


@unittest.skipUnless(HAS_FORTRAN, "this build has no Fortran")
class SetupCase(ToolCase):
    def setUp(self):
        super().setUp()
        self.root = self.scratch / "my E3SM"
        self.elm = self.root / "components/elm/src"
        shutil.copytree(SOURCE / "tests/drop_in/stand_in", self.elm)
        self.dest = self.scratch / "my case/SourceMods/src.elm"

    def set_up(self, *options, status=0):
        return self.landio("elm-setup", self.root, self.dest, *options, status=status)

    def elm_file(self, name):
        (path,) = self.elm.rglob(name)
        return path

    def change(self, name, pattern, replacement):
        path = self.elm_file(name)
        text, count = re.subn(pattern, replacement, path.read_text(), flags=re.I)
        self.assertTrue(count, f"{name} has no {pattern}")
        path.write_text(text)

    def add(self, path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def written(self, name):
        """Without the checksum line."""
        *lines, last = (self.dest / name).read_bytes().decode().splitlines(keepends=True)
        self.assertRegex(last, r"^! landio elm-setup: from \S+, checksum [0-9a-f]{16}\r?\n")
        return "".join(lines)

    def assert_refused(self, *patterns, options=()):
        before = snapshot(self.scratch), self.dest.exists()
        result = self.set_up(*options, status=1)
        for pattern in patterns:
            self.assertRegex(result.stderr, pattern)
        self.assertEqual((snapshot(self.scratch), self.dest.exists()), before)
        self.assertEqual(result.stdout, "")
        return result.stderr


class Files(SetupCase):
    def test_it_writes_the_modules_and_five_copies_and_leaves_elm_alone(self):
        before = snapshot(self.root)
        report = self.set_up().stdout
        self.assertEqual(snapshot(self.root), before)
        self.assertCountEqual(os.listdir(self.dest), [*MODULES, *REDIRECTED])
        for name, path in MODULES.items():
            if "@" not in path.read_text():
                self.assertEqual(self.written(name), path.read_text())
            self.assertIn(f"wrote {name}", report)
        for name in REDIRECTED:
            expected = re.sub(r"(?m)^( *use +)ncdio_(pio|utils)\b", r"\1landio_nc",
                              self.elm_file(name).read_text())
            if name == "restFileMod.F90":
                expected = re.sub(r"use fileutils(?=.*opnfil)", "use landio_nc", expected)
            self.assertEqual(self.written(name), expected)

    def test_a_second_run_from_any_root_touches_nothing(self):
        self.set_up()
        before = snapshot(self.dest)
        for root in self.root, self.elm.parent, self.elm:
            self.assertIn("up to date", self.landio("elm-setup", root, self.dest).stdout)
            self.assertEqual(snapshot(self.dest), before)

    def test_wrong_folders_are_refused(self):
        (self.scratch / "link").symlink_to(self.elm / "main")
        for dest in self.elm, self.root / "case", "link/new", "absent/../link/new":
            self.assertIn("is inside", self.landio("elm-setup", self.root, dest, status=1).stderr)
        self.assertIn("found no CTSM", self.landio("ctsm-setup", self.root, "new", status=1).stderr)
        self.assertIn("found no ELM", self.landio("elm-setup", "absent", "new", status=1).stderr)
        self.landio("elm-setup", self.root, self.write("file", ""), status=1)
        self.landio("elm-setup", self.root, "", status=2)
        self.landio("elm-setup", self.root, f"{self.root} case")

    def test_stubs_of_the_same_names_are_ignored(self):
        for folder in "a_stubs", "a/unit_test", "external_models/sbetr/io":
            for name in "histFileMod", "elm_time_manager":
                self.add(self.elm / folder / f"{name}.F90",
                         module(name, "contains", routine("restart", "call ncd_io(ncid)")))
        (self.elm / "main/circle").symlink_to(self.elm)
        self.set_up()

    def test_a_new_elm_refreshes_the_copies_but_not_an_edited_one(self):
        self.set_up()
        append(self.dest / "CNPBudgetMod.F90", "! mine\n")
        mine = (self.dest / "CNPBudgetMod.F90").read_text()
        for name in REDIRECTED:
            append(self.elm_file(name), "! newer\n")
        self.assertIn("kept CNPBudgetMod.F90", self.set_up("--force").stdout)
        self.assertEqual((self.dest / "CNPBudgetMod.F90").read_text(), mine)
        self.assertIn("! newer", self.written("WaterBudgetMod.F90"))

    def test_another_version_s_modules_are_refreshed_or_removed(self):
        self.set_up()
        # Any intact file of landio's with other text stands for one of another version.
        for name in "histFileMod.F90", "landio_old.F90", "landio_edited.F90":
            shutil.copy(self.dest / "histGPUMod.F90", self.dest / name)
        append(self.dest / "landio_edited.F90", "! mine\n")
        self.assertNotIn("histFileMod", self.assert_refused("landio_edited.F90: you have"))
        self.set_up("--force")
        self.assertEqual(self.written("histFileMod.F90"), MODULES["histFileMod.F90"].read_text())
        self.assertCountEqual(os.listdir(self.dest),
                              [*MODULES, *REDIRECTED, "landio_edited.F90.before-landio"])

    def test_the_user_s_copy_is_carried_along_and_stays_the_source(self):
        name = "WaterBudgetMod.F90"
        mine = self.elm_file(name).read_text() + "! mine\n"
        self.add(self.dest / name, mine)
        others = [self.add(self.dest / (name + end), "older") for end in (".before-landio", ".tmp")]
        self.assertIn(f"carried along {name}", self.set_up().stdout)
        kept = self.dest / f"{name}.before-landio-2"
        self.assertEqual([path.read_text() for path in (kept, *others)], [mine, "older", "older"])
        self.assertRegex(self.written(name), r"(?s)use landio_nc.*! mine")
        append(kept, "! more\n")
        self.set_up()
        self.assertIn("! mine\n! more\n", self.written(name))
        kept.unlink()
        self.set_up()
        self.assertIn("! mine\n! more\n", self.written(name))

    def test_a_link_is_not_written_through(self):
        self.dest.mkdir(parents=True)
        (self.dest / "restFileMod.F90").symlink_to(self.elm_file("restFileMod.F90"))
        before = snapshot(self.root)
        self.set_up()
        self.assertEqual(snapshot(self.root), before)
        self.assertTrue((self.dest / "restFileMod.F90.before-landio").is_symlink())

    def test_the_user_s_versions_of_landio_s_modules_need_force(self):
        self.set_up()
        self.add(self.dest / "histFileMod.F90", "! mine\n")
        append(self.dest / "landio_nc.F90", "! mine\n")
        self.assert_refused("histFileMod.F90: .*your own file.*--force",
                            "landio_nc.F90: you have edited.*--force")
        self.set_up("--force")
        for name in "histFileMod.F90", "landio_nc.F90":
            self.assertNotIn("! mine", self.written(name))
            self.assertIn("! mine", (self.dest / f"{name}.before-landio").read_text())

    def test_a_failed_write_replaces_nothing(self):
        (self.dest / "restFileMod.F90.landio-new").mkdir(parents=True)
        self.add(self.dest / "restFileMod.F90.landio-new/in the way", "")
        self.assert_refused("cannot .*restFileMod.F90")


class Redirection(SetupCase):
    def redirect(self, name, text):
        self.add(self.elm_file(name), text)
        self.set_up()
        return self.written(name)

    def test_every_form_of_the_statement_and_nothing_else(self):
        template = module(
            "forms",
            "USE @,ONLY:NCD_INT",
            "use :: @",
            "use, non_intrinsic :: @, only: i => ncd_int",
            "use & ! use ncdio_pio\n\n  ! between\n  & @, only: &\n#ifdef X\n ncd_io\n#endif",
            "use shr_kind_mod; use @ ! ncdio_pio",
            "use ncdio_pio_extras",
            "use fileutils, only: opnfil",
            "! use ncdio_pio",
            "#define X \\\n use ncdio_pio",
            "character(*), parameter :: a = 'it''s; use ncdio_pio ! &\n&; use ncdio_pio'",
            "integer :: use, ncdio_pio")
        for spelling, line_end in [("ncdio_pio", "\n"), ("NcdIO_pio", "\r\n"),
                                   ("landio_elm_ncdio", "\n"),
                                   ("ncdio&\n  &_pio", "\n")]:
            text = template.replace("\n", line_end)
            self.assertEqual(self.redirect("CNPBudgetMod.F90", text.replace("@", spelling)),
                             text.replace("@", "landio_nc"))

    def test_only_the_statements_with_opnfil_leave_fileutils(self):
        text = module("restFileMod", "use @, only: getavu, &\n  OPNFIL",
                      "use fileutils, only: relavu ! not opnfil")
        self.assertEqual(self.redirect("restFileMod.F90", text.replace("@", "fileutils")),
                         text.replace("@", "landio_nc"))


class Differences(SetupCase):
    def add_module(self, *lines, name="extra"):
        self.add(self.elm / f"main/{name}.F90", module(name, *lines))

    def test_all_missing_files_are_listed(self):
        for name in "histGPUMod.F90", "CNPBudgetMod.F90":
            self.elm_file(name).unlink()
        self.assert_refused("has no file histGPUMod.F90", "has no file CNPBudgetMod.F90",
                            options=["--force"])

    def test_the_user_s_file_hides_elm_s(self):
        self.add_module("contains", routine("restart", "call ncd_io(ncid)"))
        self.add(self.dest / "extra.F90", module("extra"))
        self.set_up()

    def test_a_second_definition_of_a_replaced_module(self):
        self.add(self.dest / "restUtilMod.F90", module("restUtilMod"))
        self.assert_refused("restUtilMod.F90: defines the module restutilmod")

    def test_arguments_that_have_changed_places(self):
        self.change("histFileMod.F90", r"(subroutine hist_htapes_wrapup *\( *)rstwr, nlend",
                    r"\1nlend, rstwr")
        self.assert_refused("hist_htapes_wrapup has the argument nlend where landio's has rstwr")

    def test_the_restart_s_handle_may_not_reach_pio(self):
        self.add_module("contains", routine("helper", "call ncd_enddef(ncid)"), name="helpers")
        self.add_module(
            "use helpers", "contains",
            routine("Restart", "if (a) call ncd_io('x', &\n ncid=ncid)", "call helper(ncid)"),
            routine("save_it", "call restartvar(ncid)", "i = pio_put_att(ncid, 1)", uses="use pio"))
        append(self.elm_file("CNPBudgetMod.F90"),
               routine("f_restart", "i = inq(ncid)", uses="use pio, only: inq => pio_inquire"))
        self.assert_refused("extra.F90:7: restart calls ncd_io on the restart's handle",
                            "helper calls ncd_enddef", "save_it calls pio_put_att",
                            "f_restart calls inq")

    def test_other_files_handles_may(self):
        self.add_module(
            "contains", routine("read_forest", "call ncd_io(ncid=ncid)"),
            routine("Restart", "type(file_desc_t) :: other", "call ncd_io(ncid=other)"),
            routine("own_restart", "call ncd_io(ncid)", uses="use own_layer, only: ncd_io"))
        self.set_up()

    def test_only_restfilemod_opens_files_and_it_names_what_it_takes_from_fileutils(self):
        append(self.elm_file("CNPBudgetMod.F90"),
               routine("more", "call ncd_pio_openfile(ncid, name, 0)"))
        append(self.elm_file("restFileMod.F90"), module("other", "use fileutils"))
        self.assert_refused(r"CNPBudgetMod.F90:\d+: uses ncd_pio_openfile", "uses all of fileutils")

    def test_text_that_is_no_fortran_does_no_harm(self):
        pieces = ["use", "use ,", "use a, only: ,", "end", "module m", "use m", "type(", "real*",
                  "subroutine s(", "interface", "end interface", "'", "&", "a&", "&&", "\0\xff",
                  "contains", "public ::", "1", "type(file_desc_t) h", "call f(h=", ")"]
        self.add(self.elm / "main/odd.F90", "\n".join(f"{a}\n{b}" for a in pieces for b in pieces))
        self.add_module("use extra", "contains",
                        routine("restart", "call f(ncid)", "x = " + "(" * 100_000))
        self.set_up()


class Flags(SetupCase):
    def link_with_flags_of(self, program):
        report = self.run_command([program, "elm-setup", self.root, self.dest]).stdout
        flags = [shlex.split(re.search(rf"^{name}: (.*)", report, re.M)[1])
                 for name in ("FFLAGS", "LDFLAGS")]
        self.write("host.f90", "use landio\nprint '(a)', landio_version()\nend\n")
        self.run_command([os.environ.get("MPIFC", "mpifort"), *flags[0], "host.f90", *flags[1]])
        self.assertRegex(self.run_command(["./a.out"]).stdout, r"^\d+\.\d+")
        return flags

    def test_the_build_tree_s_flags_link_a_host(self):
        self.link_with_flags_of(BIN / "landio")

    @unittest.skipUnless(os.environ.get("LANDIO_INSTALL") == "1", "this build does not install")
    def test_a_moved_tree_gives_its_own_paths_and_needs_its_fortran_module(self):
        self.run_command([os.environ["CMAKE"], "--install", os.environ["LANDIO_BUILD"],
                          "--prefix", self.scratch / "first"])
        prefix = (self.scratch / "first").rename(self.scratch / "it's moved").resolve()
        (self.scratch / "link").symlink_to(prefix / "bin/landio")
        compile_flags, link_flags = self.link_with_flags_of(self.scratch / "link")
        (module_file,) = prefix.rglob("landio.mod")
        self.assertEqual(compile_flags, [f"-I{module_file.parent}"])
        self.assertEqual(link_flags[0], f"-L{module_file.parents[2]}")
        module_file.unlink()
        result = self.run_command(["./link", "elm-setup", self.root, "new"], status=1)
        self.assertIn("Fortran module", result.stderr)
        self.assertFalse((self.scratch / "new").exists())


@unittest.skipIf(HAS_FORTRAN, "this build has Fortran")
class WithoutFortran(ToolCase):
    def test_it_names_the_option_to_build_with(self):
        self.assertIn("-DLANDIO_FORTRAN=ON", self.landio("elm-setup", "a", "b", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
