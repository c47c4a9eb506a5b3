"""Rewriting a file as a classic one keeps every bit, and loses nothing when it fails."""
import unittest

import netCDF4

from netcdf_case import FORMATS, NetcdfCase, contents, drive, history


class RewriteTest(NetcdfCase):
    def test_expansion_gives_back_the_first_records(self):
        for version, form, records in [(1, FORMATS[0], 0), (2, FORMATS[1], 2), (5, FORMATS[2], 3)]:
            with self.subTest(form):
                path = self.write(history(), form=form, title="case")
                before = contents(path, records)
                self.succeed(drive("compress", 4, path))
                self.succeed(drive("rewrite", path, version, records))
                self.assertEqual(contents(path), before)
                self.assertEqual(path.read_bytes()[:4], b"CDF" + bytes([version]))
                self.assert_alone(path)

    def test_expansion_invents_no_record(self):
        path = self.write(history(), form="NETCDF4")
        self.refuse(drive("rewrite", path, 5, 4), path, "has 3 records where 4 are needed")

    def test_a_longer_header_keeps_the_values(self):
        text = "longer than the header's gap " * 100
        for form in FORMATS:
            with self.subTest(form):
                path = self.write(history(), form=form, title="short")
                before = contents(path)
                self.succeed(drive("rewrite", path, 5, 3, text))
                self.assertEqual(contents(path)["variables"], before["variables"])
                with netCDF4.Dataset(path) as file:
                    self.assertEqual(file.title, text)

    def test_groups_are_not_dropped(self):
        path = self.write(history(), form="NETCDF4")
        with netCDF4.Dataset(path, "a") as file:
            file.createGroup("notes")
        self.refuse(drive("rewrite", path, 5, 3), path, "has groups")

    def test_size_limit_loses_nothing(self):
        path = self.write(history(), form="NETCDF4")
        before = path.read_bytes()
        for limit in (0, 3000, 40_000):
            with self.subTest(limit=limit):
                self.refuse(drive("rewrite", path, 5, 3, size_limit=limit), path)
                self.assertEqual(path.read_bytes(), before)
                self.assert_alone(path)


if __name__ == "__main__":
    unittest.main()
