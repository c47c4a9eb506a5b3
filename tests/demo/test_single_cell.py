"""A run of one cell that starts from a global finidat goes on as that cell of the global run."""

import shutil
import unittest

import netCDF4
import numpy as np
from demo_case import BIN, DemoCase, demo_command, read_variables, write_config, write_domain
from numpy.testing import assert_array_equal

FINIDAT = "spun/case.elm.r.2000-01-03-00000.nc"
LAST = "case.elm.r.2000-01-02-00000.nc"
ROW, COLUMN = 3, 4  # At lat 15, lon 180.
PREFIX = dict(landunit="land", column="cols", pft="pfts")


class SingleCell(DemoCase):
    def setUp(self):
        super().setUp()
        write_domain(self.scratch / "globe.nc")
        self.job("spun", {}, "globe.nc", days=2)

    def job(self, folder, config, domain="site.nc", days=1, ranks=None, status=0):
        write_config(self.scratch / "land.yaml",
                     {"output_dir": folder, "restart_option": "end"} | config)
        return self.run_command(demo_command("land.yaml", "--domain", domain, "--dt", 21600,
                                             "--days", days, ranks=ranks), status=status)

    def check(self, status=0):
        return self.run_command([BIN / "landio", "check", "land.yaml", "--domain", "site.nc",
                                 "--dt", 21600, "--files"], status=status)

    def write_site(self, north=0.0):
        """The demo draws a cell's subgrid from its id, so the site keeps its place in the grid."""
        with netCDF4.Dataset(write_domain(self.scratch / "site.nc"), "a") as file:
            for name in "mask", "frac":
                file[name][:] = 0
                file[name][ROW, COLUMN] = 1
            file["yc"][ROW] += north

    def foreign_copy(self):
        """As ELM's own, it has no checksums."""
        file = netCDF4.Dataset(shutil.copy(self.scratch / FINIDAT, self.scratch / "own.nc"), "a")
        for name in "landio_format_version", "landio_header_checksum":
            file.delncattr(name)
        return file

    def assert_refused(self, config, cause):
        self.assertIn(cause, self.job("refused", config, status=1).stderr)
        self.assertEqual(list((self.scratch / "refused").iterdir()), [])

    def test_the_cell_goes_on_as_in_the_global_run(self):
        self.write_site()
        self.job("all", {"finidat": FINIDAT}, "globe.nc")
        whole = read_variables(self.scratch / "all" / LAST)
        there = {level: (whole[f"{prefix}1d_lat"] == 15) & (whole[f"{prefix}1d_lon"] == 180)
                 for level, prefix in PREFIX.items()}
        there["cohort"] = np.repeat(there["pft"], whole["cohort_count"])
        for ranks in 1, 3:
            log = self.job(f"site{ranks}", {"finidat": FINIDAT}, ranks=ranks).stdout
            self.assertIn("the state of the cell at lat 15, lon 180\n", log)
            site = read_variables(self.scratch / f"site{ranks}" / LAST)
            for name, level in dict(T_SOIL="column", SOILC="column", SNLSNO="column", TLAI="pft",
                                    LANDUNIT_SHARE="landunit", cohort_count="pft",
                                    COHORT_AGE="cohort", COHORT_HEIGHT="cohort").items():
                self.assertGreater(site[name].size, 0)
                assert_array_equal(site[name], whole[name][there[level]], name)
            self.assertEqual(site["AGE"], 3)  # In days.

    def test_a_tower_takes_the_nearest_cell_only_if_asked(self):
        self.write_site(north=2)
        self.assert_refused({"finidat": FINIDAT}, "single_column: true")
        self.assertIn("single_column: true", self.check(status=1).stderr)
        told = "the cell at lat 15, lon 180, 222.4 km away"
        config = {"finidat": FINIDAT, "single_column": True, "overwrite": True}
        self.assertIn(told, self.job("tower", config).stdout)
        self.assertIn(told, self.check().stdout)

    def test_a_file_of_another_region_is_refused(self):
        self.write_site()
        with self.foreign_copy() as file:
            for prefix in "grid", "topo", *PREFIX.values():
                file[f"{prefix}1d_lat"][:] = file[f"{prefix}1d_lat"][:] / 30 - 40
        self.assert_refused({"finidat": "own.nc", "single_column": True}, "no cell near")
        self.assertIn("no cell near", self.check(status=1).stderr)

    def test_another_subgrid_is_refused(self):
        self.write_site()
        for name, change, cause in (("pfts1d_itypveg", 1, "pfts1d_itypveg("),
                                    ("pfts1d_column_index", -1, "pfts1d_column_index("),
                                    ("cols1d_lat", 1, "points of level column")):
            with self.foreign_copy() as file:
                prefix = name.split("_")[0]
                points = (file[f"{prefix}_lat"][:] == 15) & (file[f"{prefix}_lon"][:] == 180)
                file[name][np.flatnonzero(points)[-1]] += change
            self.assert_refused({"finidat": "own.nc"}, cause)

    def test_what_does_not_tell_one_cell_is_refused(self):
        self.write_site()
        with self.foreign_copy() as file:
            file["grid1d_lat"][0], file["grid1d_lon"][0] = 15, 180
        self.assert_refused({"finidat": "own.nc"}, "several cells at lat 15, lon 180")
        with self.foreign_copy() as file:
            file.renameVariable("cols1d_lon", "other")
        self.assert_refused({"finidat": "own.nc"}, "lacks cols1d_lat or cols1d_lon")

    def test_a_branch_and_damage_elsewhere_are_refused(self):
        self.write_site()
        self.assert_refused({"start_type": "branch", "caseid": "b", "nrevsn": FINIDAT},
                            "another grid")
        with netCDF4.Dataset(self.scratch / FINIDAT, "a") as file:
            file["SOILC"][0] = -1
        self.assert_refused({"finidat": FINIDAT}, "damaged")


if __name__ == "__main__":
    unittest.main()
