"""landio lays compressed files out itself. NetCDF's and HDF5's own programs judge them here."""
import os
import re
import shutil
import unittest
from pathlib import Path

import netCDF4
import numpy as np

from netcdf_case import NetcdfCase, contents, drive, history, run

TYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]


def odd_shapes():
    """All types, a name that a dimension has too, and more members than one heap block holds."""
    return history(records=70, rows=9, columns=11) | {
        f"of_{kind}": ("time site", np.arange(350, dtype=kind).reshape(70, 5) % 100,
                       {"own": np.array([1, 2], kind)}) for kind in TYPES} | {
        f"V{n}": ("lat lon", np.full((9, 11), n, "f4")) for n in range(100)} | {
        "site": ("lat", np.arange(9.0)),
        "air": ("time lev lat lon padding", np.zeros((70, 2, 9, 11, 20), "f8"), {"é": "ü"})}


class CompressTest(NetcdfCase):
    def compress(self, *paths, ranks=1, **options):
        launcher = [os.environ["LANDIO_MPIEXEC"], "-n", ranks] if ranks > 1 else []
        result = run(*launcher, os.environ["FILES_DRIVER"], "compress", 4, *paths, **options)
        return self.succeed(result)

    def test_keeps_everything_and_shrinks_the_file(self):
        path = self.write(history(), title="é", n=3)
        path.chmod(0o640)
        before, size = contents(path), path.stat().st_size
        self.assertEqual(self.compress(path), "")
        self.assertEqual(contents(path), before)
        self.assertLess(path.stat().st_size, size / 2)
        self.assertEqual(path.stat().st_mode & 0o777, 0o640)
        self.assert_alone(path)
        with netCDF4.Dataset(path) as file:
            self.assertEqual(file.data_model, "NETCDF4")
            self.assertTrue(file["TSOI"].filters()["shuffle"])
            self.assertEqual(file["TSOI"].filters()["complevel"], 4)
            self.assertEqual(file["TSOI"].chunking(), [3, 2, 70, 130])

    def test_hdf5_copies_it_and_netcdf_edits_and_extends_it(self):
        path, twin = self.write(odd_shapes()), self.write(odd_shapes(), "twin.nc")
        self.compress(path)
        self.assertEqual(path.read_bytes()[:4], b"\x89HDF")
        self.assertEqual(contents(path), contents(twin))
        self.succeed(run("h5repack", path, self.folder / "repacked.nc"))
        self.succeed(run("h5diff", path, self.folder / "repacked.nc"))
        for each in path, twin:
            with netCDF4.Dataset(each, "a") as file:
                file["V7"].units = "K"
                file.renameVariable("V8", "other")
                file.createVariable("new", "f4", ("time", "lat"))[:] = 1
                for record in range(70, 80):
                    for variable in file.variables.values():
                        if variable.dimensions[:1] == ("time",):
                            variable[record] = variable[record - 70]
        edited, wanted = contents(path), contents(twin)
        self.assertEqual(edited["dimensions"], wanted["dimensions"])
        self.assertCountEqual(edited["variables"], wanted["variables"])

    def test_large_variables_give_the_same_file_on_any_number_of_ranks(self):
        vector = np.arange(5 * 300_001, dtype="i4").reshape(5, -1)
        path = self.write(history(601, 500, 5) | {"PFT": ("time pft", vector)})
        before = contents(path)
        copies = [Path(shutil.copy(path, self.folder / f"{n}.nc")) for n in range(3)]
        self.compress(path)
        self.compress(copies[0], ranks=3)
        self.compress(*copies[1:], ranks=3)
        self.assertEqual(contents(path), before)
        self.assertEqual({copy.read_bytes() for copy in copies}, {path.read_bytes()})

    def test_level_1_gives_the_same_bytes_every_time(self):
        rows = np.random.default_rng(2).integers(0, 3, (1500, 400), "u1")
        path = self.write({f"V{n}": ("point", row) for n, row in enumerate(rows)} |
                          {"room": ("row", np.zeros(200_000))})
        copies = [Path(shutil.copy(path, self.folder / f"{n}.nc")) for n in range(3)]
        for copy in copies:
            self.succeed(drive("compress", 1, copy))
        self.assertEqual(contents(copies[0]), contents(path))
        (stored,) = {copy.read_bytes() for copy in copies}
        self.assertEqual(stored[:4], b"\x89HDF")

    def test_chunks_are_large_equally_long_in_time_and_behind_the_metadata(self):
        def counted(*shape):
            return np.arange(np.prod(shape), dtype="f4").reshape(shape)

        # The second count is prime, and the third makes the bounds larger than two chunks.
        for records, points in (730, 6000), (733, 3001), (600_000, 5), (1, 2_200_001):
            path = self.write({
                "time": ("time", np.arange(records, dtype="f8"), {"bounds": "ends"}),
                "ends": ("time two", counted(records, 2).astype("f8")),
                "wide": ("time point", counted(records, points)),
                "narrow": ("time", counted(records))})
            before = contents(path)
            self.assertEqual(self.compress(path, ranks=2), "")
            self.assertEqual(contents(path), before)
            with netCDF4.Dataset(path) as file:
                for name in "time", "ends", "narrow":
                    self.assertEqual(tuple(file[name].chunking()), file[name].shape)
                chunk = file["wide"].chunking()
            self.assertEqual(records % chunk[0], 0)
            self.assertTrue(4 << 20 <= 4 * np.prod(chunk) < 4 * records * points, chunk)
            stored = path.read_bytes()
            self.assertLess(max(stored.rfind(b"TREE\1"), stored.rfind(b"OHDR\2")), 20_000)

    def test_a_file_that_would_grow_stays_as_it_is(self):
        noise = np.random.default_rng(1).integers(0, 255, 100_000, "u1")
        for variables in ({f"V{n}": ("time site", [[1.0]]) for n in range(50)},
                          {"noise": ("point", noise)}):
            path = self.write(variables)
            before = path.read_bytes()
            self.assertNotIn("stays uncompressed", self.compress(path))
            self.assertEqual(path.read_bytes(), before)
            self.assert_alone(path)

    @unittest.skipIf(b"__asan_init" in Path(os.environ["FILES_DRIVER"]).read_bytes(),
                     "AddressSanitizer holds on to freed memory")
    def test_memory_does_not_follow_the_size_of_the_file(self):
        def peak_megabytes(fields):
            path = self.write({f"V{n}": ("lat lon", np.zeros((500, 500), "f4"))
                               for n in range(fields)})
            return int(re.search(r"VmHWM:\s*(\d+)", drive("compress", 1, path).stderr)[1]) / 1024

        self.assertLess(peak_megabytes(50) - peak_megabytes(10), 15)

    def test_leftover_of_a_killed_run_is_replaced(self):
        path = self.write(history())
        before = contents(path)
        (self.folder / "file.nc.tmp").write_text("half a file" * 100_000)
        self.compress(path)
        self.assertEqual(contents(path), before)
        self.assertLess(path.stat().st_size, 200_000)
        self.assert_alone(path)

    def test_a_failure_leaves_the_original_and_says_why(self):
        path = self.write(history())
        before = path.read_bytes()
        for limit in (3000, 40_000):
            self.assertIn("stays uncompressed", self.compress(path, size_limit=limit))
            self.assertEqual(path.read_bytes(), before)
            self.assert_alone(path)
        self.assertIn("64 KiB", self.compress(self.write(history(), note="long" * 20_000)))


if __name__ == "__main__":
    unittest.main()
