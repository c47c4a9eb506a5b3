"""Today's library gives a frozen release's programs, configurations and files the same results."""
import os
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from corrections import CORRECTIONS
from facts import changed_facts
from release import Release, files_in

RELEASE = Release(os.environ["RELEASE"])
HOSTS = Path(os.environ["HOSTS"])
# The build leaves out the Fortran host only if it has no Fortran.
BUILDS = {"landio": [Path(os.environ["LANDIO_BIN"], "landio")],
          "host.cpp": [HOSTS / "cpp"],
          "host.c": [HOSTS / "c", HOSTS / "c_with_old_header"],
          "host.f90": [HOSTS / "fortran"] if os.environ["HAS_FORTRAN"] == "1" else []}


def changes_in(folder, job):
    """Yields the file, the fact, and its old and new value."""
    found = files_in(folder)
    stored = files_in(RELEASE.outputs(job.name))
    expected = RELEASE.given(job) | stored
    for name in sorted(found.keys() | expected.keys()):
        file = f"{RELEASE.version}/{job.name}/{name}"
        if name not in found:
            yield file, "file", "present", None
        elif name not in expected:
            # A host's scripts take every NetCDF file for output; other new files harm nobody.
            if ".nc" in name:
                yield file, "file", None, "present"
        elif found[name].read_bytes() != expected[name].read_bytes():
            for fact, values in changed_facts(expected[name], found[name]).items():
                yield file, fact, *values


class ReleaseTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="landio-")
        cls.addClassCleanup(scratch.cleanup)
        runs = [(job, program, Path(scratch.name, f"{job.name}.{program.name}"))
                for job in RELEASE.jobs for program in BUILDS[job.program]]
        # Jobs start from stored files, so none waits for another, and most of their time is the
        # sleep of MPI's start.
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda run: RELEASE.run(*run), runs))
        cls.changes = [(program.name, *change)
                       for job, program, folder in runs for change in changes_in(folder, job)]

    def test_the_frozen_files_are_unedited(self):
        self.assertEqual(RELEASE.checksums(), RELEASE.seal.read_text())

    def test_nothing_changes_but_what_is_declared(self):
        undeclared = [f"{file} from {program}: '{fact}' was\n{old}\nand is\n{new}"
                      for program, file, fact, old, new in self.changes
                      if not any(row.explains(file, fact, new) for row in CORRECTIONS)]
        if undeclared:
            self.fail("\n\n".join(["these changes are not in corrections.py:", *undeclared]))

    @unittest.skipUnless(all(BUILDS.values()), "a correction may concern the Fortran host alone")
    def test_every_declared_correction_is_made(self):
        made = [(file, fact, new) for _, file, fact, _, new in self.changes]
        rows = [row for row in CORRECTIONS if row.files.startswith(f"{RELEASE.version}/")]
        self.assertEqual([row for row in rows if not any(row.explains(*one) for one in made)], [])


if __name__ == "__main__":
    unittest.main()
