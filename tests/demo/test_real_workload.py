"""ELM's 533 fields on a real land mask, read back by ncdump, CDO and xarray."""

import re
import unittest

import numpy as np
import xarray as xr
from demo_case import DemoCase, demo_command, read_variables, real_input


class RealWorkload(DemoCase):
    def test_three_readers_see_all_fields_at_the_right_dates(self):
        domain, catalogue = real_input("domain-96x144.nc"), real_input("elm-fields.yaml")
        entries = [line for line in catalogue.read_text().splitlines() if "{name:" in line]
        names = {entry.split('"')[1] for entry in entries if "default: false" not in entry}
        self.assertEqual(len(names), 533)

        inputs = ("--domain", domain, "--fields", catalogue)
        run = self.run_command(demo_command(*inputs, "--dt", 43200, "--days", 2, ranks=2))
        self.assertEqual(run.stderr, "")
        path = self.scratch / "demo-output" / "daily.elm.h0.2000-01-02-00000.nc"

        dump = self.run_command(["ncdump", "-t", "-v", "time", path]).stdout
        self.assertEqual(set(re.findall(r"float (\w+)\(time,", dump)), names)
        self.assertIn('time = "2000-01-01 12", "2000-01-02 12" ;', dump)

        def cdo(operator):
            return self.run_command(["cdo", "-s", operator, path]).stdout.split()

        self.assertLessEqual(names, set(cdo("showname")))
        self.assertEqual(cdo("showtimestamp"), ["2000-01-01T12:00:00", "2000-01-02T12:00:00"])

        land = read_variables(domain)["mask"] == 1
        with xr.open_dataset(path) as data:
            dates = data.time.dt.strftime("%Y-%m-%d %H").values.tolist()
            self.assertEqual(dates, ["2000-01-01 12", "2000-01-02 12"])
            self.assertEqual(sum(data[name][0].size for name in names), 1541 * land.size)
            means, partly_missing = set(), 0
            for name in names:
                values = data[name].values
                on_land = values[..., land]
                self.assertTrue(np.isnan(values[..., ~land]).all(), name)
                # Garbage from an inactive point would lie far outside this range.
                self.assertTrue(0 < np.nanmin(on_land) < np.nanmax(on_land) < 1000, name)
                self.assertFalse(np.array_equal(values[0], values[1], equal_nan=True), name)
                means.add(np.nanmean(on_land, dtype="f8"))
                partly_missing += np.isnan(on_land).any()
        self.assertEqual(len(means), len(names))
        self.assertTrue(0 < partly_missing < len(names) / 2, partly_missing)


if __name__ == "__main__":
    unittest.main()
