"""The axes of a structured grid have CF's bounds, and longitudes that do not jump."""

import unittest

import netCDF4
import numpy as np

from demo_case import BIN, DemoCase, read_variables
from maps import write_variables

TAPE = {"hist_nhtfrq": 1, "hist_mfilt": 4, "hist_empty_htapes": True, "hist_fincl1": ["TBOT"]}


def pairs(edges):
    return np.stack([edges[:-1], edges[1:]], 1)


class CellBounds(DemoCase):
    def write_grid(self, lat, lon, lat_edges=None, lon_edges=None):
        """All is land but the last column of several."""
        xc, yc = np.meshgrid(np.array(lon, float), np.array(lat, float))
        mask = np.ones(xc.shape, "i4")
        mask[:, -1] = len(lon) == 1
        variables = {name: (("nj", "ni"), values) for name, values in
                     dict(xc=xc, yc=yc, mask=mask, area=0 * xc + 1e-3).items()}
        if lat_edges is not None:
            x, y = np.meshgrid(np.array(lon_edges, float), np.array(lat_edges, float))
            for name, at in ("xv", x), ("yv", y):
                corners = np.stack([at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]], -1)
                variables[name] = ("nj", "ni", "nv"), corners
        return write_variables(self.scratch / "domain.nc", variables)

    def run_on(self, domain, config=None, name="run", **options):
        self.folder = self.scratch / name
        config = {**TAPE, "overwrite": True, "hist_fields_list_file": True, **(config or {})}
        return self.run_demo(self.folder, config, "--domain", domain, "--steps", 1, **options)

    def tape(self, pattern="h0"):
        (path,) = self.folder.glob(f"*.{pattern}.*.nc")
        return path

    def assert_axis(self, name, edges, centres=None, tape="h0"):
        with netCDF4.Dataset(self.tape(tape)) as file:
            self.assertEqual(file[name].bounds, name + "_bnds")
            bounds = file[name + "_bnds"][:]
            np.testing.assert_allclose(bounds, pairs(edges), atol=1e-9)
            np.testing.assert_array_equal(bounds[1:, 0], bounds[:-1, 1])
            if centres is not None:
                np.testing.assert_array_equal(file[name][:], centres)

    def test_edges_lie_halfway_and_end_at_the_poles(self):
        gaussian = np.degrees(np.arcsin(np.polynomial.legendre.leggauss(8)[0]))
        for lat, lat_edges, lon, lon_edges in [
            ([-90, -30, 30, 90], [-90, -60, 0, 60, 90], [0, 120, 240], [-60, 60, 180, 300]),
            ([50, 40, 10], [55, 45, 25, -5], [30, 20, 0], [35, 25, 10, -10]),
            (gaussian, [-90, *pairs(gaussian).mean(1), 90], [0, 100, 250], [-55, 50, 175, 305]),
        ]:
            with self.subTest(lat=lat):
                self.run_on(self.write_grid(lat, lon))
                self.assert_axis("lat", lat_edges, lat)
                self.assert_axis("lon", lon_edges, lon)

    def test_corners_win_if_they_tile_the_axis(self):
        lat, lon = [60, 10, -20], [355, 2, 20]
        self.run_on(self.write_grid(lat, lon, [90, 15, 0, -21], [351, 359, 5, 40]), ranks=3)
        self.assert_axis("lat", [90, 15, 0, -21])
        self.assert_axis("lon", [-9, -1, 5, 40], [-5, 2, 20])
        self.run_on(self.write_grid(lat, lon, [0] * 4, [351, 359, 5, 40]))
        self.assert_axis("lat", [85, 35, -5, -35])

    def test_regions_zones_and_split_files(self):
        config = {"hist_nhtfrq": [1] * 3, "hist_split": [True, False, True],
                  "hist_fincl2": ["TBOT"], "hist_region(2)": {"lat": [0, 90], "lon": [200, 80]},
                  "hist_fincl3": ["TBOT"], "hist_reduce(3)": "zonal_mean"}
        self.run_on(self.write_grid([-40, 0, 40], np.arange(7) * 360 / 7), config, ranks=2)
        self.assert_axis("lon", np.arange(-0.5, 7) * 360 / 7, tape="h0.TBOT")
        self.assert_axis("lon", np.arange(-3.5, 2) * 360 / 7, tape="h1")
        self.assert_axis("lat", [-20, 20, 60], tape="h1")
        self.assert_axis("lat", [-60, -20, 20, 60], tape="h2.TBOT")

    def test_longitudes_rise_and_no_column_moves(self):
        for lon, rising in ([340, 350, 0, 10], [-20, -10, 0, 10]), (
                [160, 170, -180, -170], [160, 170, 180, 190]):
            domain = self.write_grid([0, 10], lon)
            self.run_on(domain, {"conventions": "ctsm", "hist_ndens": 1}, "ctsm")
            theirs = read_variables(self.tape("h0a"))
            self.assertEqual(theirs["lon"].tolist(), lon)
            self.assertNotIn("lon_bnds", theirs)
            self.run_on(domain, {"hist_ndens": 1})
            self.assert_axis("lon", np.arange(5) * 10 + rising[0] - 5, rising)
            np.testing.assert_array_equal(read_variables(self.tape())["TBOT"], theirs["TBOT"])

    def test_one_meridian_twice_is_refused_unless_the_run_has_begun(self):
        self.run_on(self.write_grid([0, 10], [0, 120, 240, 350]), {"restart_option": "end"})
        domain = self.write_grid([0, 10], [0, 120, 240, 360])
        tool = ["land.yaml", "--domain", domain, "--fields", "case.elm.fields.yaml"]
        refusals = [self.run_command([BIN / "landio", *words], self.folder, status=1)
                    for words in (["check", *tool], ["check", *tool[:3]], ["plan", *tool])]
        self.run_on(domain, {"start_type": "continue", "overwrite": False})
        self.assertEqual(len(read_variables(self.tape())["time"]), 2)
        refusals.append(self.run_on(domain, name="new", ranks=2, status=1))
        for result in refusals:
            self.assertRegex(result.stderr, "longitudes 0 and 360.*take one of the two out")
        self.run_on(domain, {"conventions": "elm"}, "elm")


if __name__ == "__main__":
    unittest.main()
