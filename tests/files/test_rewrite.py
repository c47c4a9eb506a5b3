"""Expanding and relabelling keep every bit, and lose nothing when they fail."""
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
        for form, action, *words in [("NETCDF4", "expand", 5, 3),
                                     ("NETCDF3_64BIT_DATA", "label", "TSOI", "a", "b" * 9000),
                                     ("NETCDF4", "label", "TSOI", "a", "b" * 9000)]:
            path = self.write(history(), form=form)
            before = path.read_bytes()
            for limit in (0, 3000, 40_000, len(before)):
                with self.subTest(action, form=form, limit=limit):
                    self.refuse(drive(action, path, *words, size_limit=limit), path)
                    self.assertEqual(path.read_bytes(), before)
                    self.assert_alone(path)


if __name__ == "__main__":
    unittest.main()
