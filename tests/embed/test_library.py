"""What the library calls, and whether its interfaces and their manual keep in step."""

import ctypes
import os
import re
import unittest

from demo_case import SOURCE, DemoCase

PAGES = [SOURCE / "docs" / name for name in ("embedding.md", "porting.md")]
PAGES.append(SOURCE / "README.md")


def recorder_methods():
    header = (SOURCE / "api/include/landio/landio.hpp").read_text()
    public = header.split("class Recorder {")[1].split("private:")[0]
    methods = set(re.findall(r"^  [\w:<>\[\] ]+ ([a-z_]+)\(", public, re.MULTILINE))
    assert {"step", "files"} <= methods
    return methods


def unindented(text):
    return "\n".join(line.strip() for line in text.strip().splitlines())


class LibraryTest(DemoCase):
    def test_never_starts_or_ends_mpi_or_the_process(self):
        listing = self.run_command([os.environ["NM"], "-u", os.environ["LANDIO_LIBRARY"]]).stdout
        called = set(re.findall(r" U (\w+)", listing))
        self.assertIn("MPI_Comm_dup", called)
        self.assertFalse(called & {"MPI_Init", "MPI_Init_thread", "MPI_Finalize", "exit", "_exit",
                                   "quick_exit", "signal", "sigaction", "chdir", "setenv"})

    @unittest.skipUnless(hasattr(ctypes.CDLL("libm.so.6"), "expf64"), "glibc is older than 2.27")
    def test_calls_no_function_that_intel_s_maths_library_would_replace(self):
        listing = self.run_command([os.environ["NM"], "-u", os.environ["LANDIO_LIBRARY"]]).stdout
        replaceable = r" U ((?:a?(?:sin|cos|tan)h?|sincos|atan2|exp|log|log10|pow|hypot)f?)\b"
        self.assertEqual(re.findall(replaceable, listing), [], "use core/maths.hpp")

    def test_shared_library_exports_the_public_interface_alone(self):
        listing = self.run_command([os.environ["NM"], "--dynamic", "--defined-only", "--demangle",
                                    os.environ["LANDIO_SHARED"]]).stdout
        exported = set(re.findall(r"^\w+ \w ([^(\[\n]+)", listing, re.MULTILINE))
        c_header = (SOURCE / "api/include/landio/landio.h").read_text()
        public = set(re.findall(r"^\w[\w *]* (landio_\w+)\(", c_header, re.MULTILINE))
        public.add("landio_keep_mistake")
        methods = recorder_methods() | {"Recorder", "~Recorder", "operator="}
        public |= {f"landio::Recorder::{method}" for method in methods}
        public |= {f"landio::{name}" for name in (
            "Config::from_file", "Config::from_text", "Config::with_defaults", "Domain::grid",
            "resume_point", "version")}
        public |= {f"{part} for landio::Error" for part in ("typeinfo", "typeinfo name", "vtable")}
        self.assertEqual(exported, public)

    def test_soname_has_the_major_version(self):
        dynamic = self.run_command([os.environ["READELF"], "-d", os.environ["LANDIO_SHARED"]])
        self.assertRegex(dynamic.stdout, r"SONAME.*\[liblandio\w*\.so\.1\]")

    def test_c_fortran_and_the_table_have_every_method(self):
        c_header = (SOURCE / "api/include/landio/landio.h").read_text()
        fortran = "".join(path.read_text() for path in SOURCE.glob("api/fortran/*.f90*"))
        table = PAGES[0].read_text().split("## Which calls are collective")[1].split("\n## ")[0]
        for method in recorder_methods():
            with self.subTest(method):
                self.assertRegex(c_header, rf"landio_{method}(_of|_text)?\(")
                self.assertRegex(fortran, rf"public :: .*\b{method}\b| {method}_@kind@\(")
                self.assertIn(f"`{method}`", table)

    def test_code_in_the_manual_comes_from_programs_that_tests_run(self):
        folders = [SOURCE / "examples/coupled", SOURCE / "tests/install/host"]
        programs = [unindented(path.read_text()) for f in folders for path in f.iterdir()]
        for page in PAGES:
            blocks = re.findall(r"```(?:c|cpp|fortran|cmake)\n(.*?)```", page.read_text(), re.S)
            self.assertTrue(blocks)
            for block in blocks:
                self.assertTrue(any(unindented(block) in program for program in programs), block)


if __name__ == "__main__":
    unittest.main()
