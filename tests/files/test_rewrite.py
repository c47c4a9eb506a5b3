"""Compressing, expanding and relabelling keep every bit, and lose nothing when they fail."""
import os
import re
import unittest
from pathlib import Path

import netCDF4
import numpy as np

from netcdf_case import FORMATS, NetcdfCase, contents, drive

ALL_CALLS = 10 ** 6


def history(rows=70, columns=130, records=3):
    random = np.random.default_rng(1)
    field = random.integers(0, 64, (records, 2, rows, columns)).astype("f4")
    field[:, :, 0, :4] = [np.nan, np.inf, -0.0, 1e36]
    return {
        "TSOI": ("time lev lat lon", field, {"_FillValue": 1e36, "units": "K", "blank": ""}),
        "time": ("time", np.arange(records) + 0.5, {"range": np.array([1, 2], "i4")}),
        "lat": ("lat", np.linspace(-90, 90, rows)),
        "date_written": ("time length", np.full((records, 8), b"7", "S1")),
        "SITE": ("time site", random.random((records, 5))),
        "count": ("", np.int32(7))}


class RewriteTest(NetcdfCase):
    def compress(self, path, step=1 << 30, calls=ALL_CALLS, **options):
        return drive("compress", path, 4, step, calls, **options)

    def assert_alone(self, path):
        self.assertEqual(list(self.folder.iterdir()), [path])

    def test_compression_keeps_everything_and_shrinks_the_file(self):
        path = self.write(history() | {"id": ("site", np.arange(5) + 2 ** 60)}, title="é", n=3)
        path.chmod(0o640)
        before, size = contents(path), path.stat().st_size
        self.succeed(self.compress(path))
        self.assertEqual(contents(path), before)
        self.assertLess(path.stat().st_size, size / 2)
        self.assertEqual(path.stat().st_mode & 0o777, 0o640)
        self.assert_alone(path)
        with netCDF4.Dataset(path) as file:
            self.assertEqual(file.data_model, "NETCDF4")
            self.assertTrue(file["TSOI"].filters()["shuffle"])
            self.assertEqual(file["TSOI"].filters()["complevel"], 4)
            self.assertEqual(file["TSOI"].chunking(), [1, 1, 70, 130])
            self.assertEqual(file["SITE"].chunking(), [3, 5])

    def test_maps_and_vectors_larger_than_a_chunk(self):
        vector = np.arange(2 * 300_001, dtype="i4").reshape(2, -1)
        path = self.write(history(601, 500, 2) | {"PFT": ("time pft", vector)})
        before = contents(path)
        self.succeed(self.compress(path, step=1))
        self.assertEqual(contents(path), before)
        with netCDF4.Dataset(path) as file:
            self.assertEqual(file["TSOI"].chunking(), [1, 1, 301, 500])
            self.assertEqual(file["PFT"].chunking(), [1, 150_001])

    @unittest.skipIf(b"__asan_init" in Path(os.environ["FILES_DRIVER"]).read_bytes(),
                     "AddressSanitizer holds on to freed memory")
    def test_memory_does_not_follow_the_size_of_the_file(self):
        def peak_megabytes(fields):
            path = self.write({f"V{n}": ("lat lon", np.zeros((500, 500), "f4"))
                               for n in range(fields)})
            result = self.compress(path)
            self.succeed(result)
            return int(re.search(r"VmHWM:\s*(\d+)", result.stderr)[1]) / 1024

        self.assertLess(peak_megabytes(50) - peak_megabytes(10), 15)

    def test_each_call_does_about_the_work_asked_for(self):
        path = self.write(history(records=20))
        step = path.stat().st_size // 10
        self.assertIn(int(self.succeed(self.compress(path, step))), range(16, 25))

    def test_unfinished_compression_leaves_only_the_original(self):
        path = self.write(history())
        before = path.read_bytes()
        for calls in (1, 10):
            self.assertEqual(int(self.succeed(self.compress(path, 30_000, calls))), calls)
            self.assertEqual(path.read_bytes(), before)
            self.assert_alone(path)

    def test_leftover_of_a_killed_run_is_replaced(self):
        path = self.write(history())
        (self.folder / "file.nc.tmp").write_text("half a file")
        self.succeed(self.compress(path))
        self.assert_alone(path)

    def test_expansion_gives_back_the_first_records(self):
        for version, form, records in [(1, FORMATS[0], 0), (2, FORMATS[1], 2), (5, FORMATS[2], 3)]:
            with self.subTest(form):
                path = self.write(history(), form=form, title="case")
                before = contents(path, records)
                self.succeed(self.compress(path))
                self.succeed(drive("expand", path, version, records))
                self.assertEqual(contents(path), before)
                self.assertEqual(path.read_bytes()[:4], b"CDF" + bytes([version]))
                self.assert_alone(path)

    def test_expansion_invents_no_record(self):
        path = self.write(history(), form="NETCDF4")
        self.refuse(drive("expand", path, 5, 4), path, "has 3 records where 4 are needed")

    def test_relabelling_keeps_format_and_values(self):
        text = "longer than the header's gap " * 100
        for form in FORMATS:
            for name in ("units", "added"):
                with self.subTest(form, name=name):
                    path = self.write(history(), form=form, units="none", title="kept")
                    before = contents(path)
                    self.succeed(drive("label", path, "TSOI", name, text))
                    self.assertEqual([v[4] for v in contents(path)["variables"]],
                                     [v[4] for v in before["variables"]])
                    self.assert_alone(path)
                    with netCDF4.Dataset(path) as file:
                        self.assertEqual((file.data_model, file.title), (form, "kept"))
                        self.assertEqual(file.getncattr(name), text)
                        self.assertEqual(file["TSOI"].getncattr(name), text)

    def test_size_limit_loses_nothing_and_crashes_nothing(self):
        for form, action, *words in [("NETCDF3_64BIT_DATA", "compress", 4, 1 << 30, ALL_CALLS),
                                     ("NETCDF4", "expand", 5, 3),
                                     ("NETCDF3_64BIT_DATA", "label", "TSOI", "a", "b" * 9000),
                                     ("NETCDF4", "label", "TSOI", "a", "b" * 9000)]:
            path = self.write(history(), form=form)
            before = path.read_bytes()
            for limit in (0, 3000, 40_000, len(before) // (3 if action == "compress" else 1)):
                with self.subTest(action, form=form, limit=limit):
                    self.refuse(drive(action, path, *words, size_limit=limit), path)
                    self.assertEqual(path.read_bytes(), before)
                    self.assert_alone(path)


if __name__ == "__main__":
    unittest.main()
