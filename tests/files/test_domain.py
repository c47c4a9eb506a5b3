"""Domain files as people have them, read by one process and dealt out to ranks."""
import json
import os
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from netcdf_case import FORMATS, NetcdfCase, drive, run

KM2_PER_STERADIAN = 6371.22 ** 2
GRID = "nj ni"


def cime(rows=3, columns=4):
    random = np.random.default_rng(rows)
    lon, lat = np.meshgrid(np.arange(columns) * 360 / columns, np.linspace(-60, 80, rows))
    mask = (np.arange(rows * columns).reshape(rows, columns) % 3 != 1).astype("i4")
    return {"xc": (GRID, lon), "yc": (GRID, lat), "mask": (GRID, mask),
            "frac": (GRID, mask * random.uniform(0.1, 1, mask.shape)),
            "area": (GRID, random.uniform(1e-4, 1e-3, mask.shape), {"units": "radian2"})}


def land_of(domain):
    """A row of id, lat, lon, area and frac for each land cell."""
    ids = np.flatnonzero(domain["mask"][1])
    lat, lon, area, frac = (domain[name][1].ravel()[ids] for name in ("yc", "xc", "area", "frac"))
    return np.column_stack([ids, lat, lon, area * KM2_PER_STERADIAN, frac])


class DomainFileTest(NetcdfCase):
    def read(self, variables, **options):
        return json.loads(self.succeed(drive("domain", self.write(variables, **options))))

    def check(self, variables, like, structured=True, **options):
        found = self.read(variables, **options)
        assert_allclose(found["cells"], land_of(like), rtol=1e-12, atol=1e-9)
        self.assertEqual((found["land"], found["points"]),
                         (len(land_of(like)), like["mask"][1].size))
        assert_allclose(found["lat"], like["yc"][1][:, 0] if structured else [], atol=1e-9)
        assert_allclose(found["lon"], like["xc"][1][0] if structured else [], atol=1e-9)

    def test_every_format(self):
        for form in FORMATS:
            with self.subTest(form):
                self.check(cime(), cime(), form=form)

    def test_axes_and_the_names_of_a_history_file(self):
        like = cime()
        self.check({"lat": ("lat", like["yc"][1][:, 0]), "lon": ("lon", like["xc"][1][0]),
                    "landmask": ("time lat lon", like["mask"][1][None]),
                    "landfrac": ("lat lon", like["frac"][1]),
                    "area": ("lat lon", like["area"][1] * KM2_PER_STERADIAN, {"units": "km^2"})},
                   like)

    def test_names_of_a_surface_file_with_land_known_by_its_fraction(self):
        like = cime()
        self.check({"LONGXY": like["xc"], "LATIXY": like["yc"],
                    "LANDFRAC_PFT": (GRID, like["frac"][1] * 100, {"units": "%"}),
                    "AREA": (GRID, like["area"][1] * KM2_PER_STERADIAN * 1e6, {"units": "m**2"})},
                   like)

    def test_ocean_marked_in_any_way(self):
        like = cime()
        for ocean, labels in [(0, {}), (np.nan, {}), (1e36, {}), (-9999, {}),
                              (2, {"_FillValue": 2}), (2, {"missing_value": 2})]:
            with self.subTest(ocean=ocean):
                mask = np.where(like["mask"][1], 1, ocean).astype("f4")
                area = np.where(like["mask"][1], like["area"][1], np.nan)
                self.check(like | {"mask": (GRID, mask, labels), "area": (GRID, area)}, like)

    def test_western_longitudes_and_falling_latitudes_are_kept(self):
        like = cime()
        like |= {"xc": (GRID, like["xc"][1] - 180), "yc": (GRID, like["yc"][1][::-1])}
        self.check(like, like)

    def test_packed_values_and_radians(self):
        like = cime()
        self.check(like | {"xc": (GRID, np.radians(like["xc"][1]), {"units": "radians"}),
                           "yc": (GRID, (like["yc"][1] / 10 - 1).astype("i2"),
                                  {"scale_factor": 10.0, "add_offset": 10.0})}, like)

    def test_packed_unsigned_bytes(self):
        like = cime()
        stored = (like["yc"][1] / 10 + 200).astype("u1").view("i1")
        self.check(like | {"yc": (GRID, stored, {"scale_factor": 10.0, "add_offset": -2000.0,
                                                 "_Unsigned": "true"})}, like)

    def test_rounding_noise_leaves_a_grid_structured(self):
        like = cime()
        lon = like["xc"][1].copy()
        lon[1:] -= 1e-12
        self.check(like | {"xc": (GRID, lon % 360)}, like)

    def test_curved_grid_is_unstructured(self):
        like = cime(300, 250)
        like["yc"][1][-1, -1] += 0.01
        self.check(like, like, structured=False)

    def test_one_row_is_unstructured(self):
        like = cime(1, 7)
        self.check(like, like, structured=False)
        self.check({name: ("n", values[0], *rest) for name, (_, values, *rest) in like.items()},
                   like, structured=False)

    def test_one_column(self):
        self.check(cime(5, 1), cime(5, 1))

    def test_single_point(self):
        like = cime(1, 1)
        self.check(like, like, structured=False)
        self.check({name: ("", values[0, 0], *rest) for name, (_, values, *rest) in like.items()},
                   like, structured=False)

    def test_area_and_fraction_are_optional(self):
        found = self.read({name: cime()[name] for name in ("xc", "yc", "mask")})
        self.assertFalse(found["has_area"])
        self.assertEqual({cell[4] for cell in found["cells"]}, {1})

    def test_unusable_files_are_refused(self):
        like = cime()
        for change, phrase in [
                ({"xc": None}, "no longitudes"),
                ({"mask": None, "frac": None}, "no land mask"),
                ({"mask": (GRID, 0 * like["mask"][1])}, "has no land;"),
                ({"mask": ("time nj ni", [like["mask"][1]] * 2)}, "exactly one map"),
                ({"yc": ("ni", np.arange(4.0))}, "latitude before longitude"),
                ({"yc": like["xc"]}, "out of range (180) at the land cell in row 1, column 3"),
                ({"frac": (GRID, np.full((3, 4), np.nan))}, "is missing at the land cell"),
                ({"area": (GRID, like["area"][1], {"units": "acres"})}, "'acres'")]:
            with self.subTest(phrase):
                path = self.write({k: v for k, v in (like | change).items() if v is not None})
                self.refuse(drive("domain", path), path, phrase)

    def test_truncated_file_is_refused(self):
        path = self.write(cime(30, 40))
        os.truncate(path, path.stat().st_size // 2)
        self.refuse(drive("domain", path), path, "truncated")

    @unittest.skipUnless(os.environ.get("LANDIO_DATA_DIR"), "LANDIO_DATA_DIR is not set")
    def test_real_files(self):
        for name, rows, land in [("96x144", 96, 5663), ("360x720", 360, 106340)]:
            path = Path(os.environ["LANDIO_DATA_DIR"], f"domain-{name}.nc")
            found = json.loads(self.succeed(drive("domain", path)))
            self.assertEqual((len(found["lat"]), found["land"]), (rows, land))

    def test_each_rank_gets_its_cells_or_the_same_error(self):
        domains = {"large": cime(300, 250), "row": cime(1, 7), "point": cime(1, 1)}
        paths = {name: self.write(domain, name) for name, domain in domains.items()}
        absent = self.folder / "absent.nc"
        for ranks in (1, 4):
            self.succeed(run(os.environ["LANDIO_MPIEXEC"], "-n", ranks,
                             os.environ["FILES_DRIVER"], "deal", absent, *paths.values()))
            for rank in range(ranks):
                self.assertIn(f"{absent}: No such file", Path(f"{absent}.{rank}").read_text())
            for name, domain in domains.items():
                with self.subTest(name, ranks=ranks):
                    self.check_shares([json.loads(Path(f"{paths[name]}.{rank}").read_text())
                                       for rank in range(ranks)], domain)

    def check_shares(self, shares, domain):
        land, (rows, columns) = land_of(domain), domain["mask"][1].shape
        self.assertEqual(sum(len(share["ids"]) for share in shares), len(land))
        for share in shares:
            cells = [share[key] for key in ("ids", "cell_lat", "cell_lon", "area", "frac")]
            assert_allclose(np.column_stack(cells), land[share["owned"]], rtol=1e-12)
            self.assertTrue(share["grid_has_area"])
            self.assertEqual(share["unstructured_size"], columns if rows == 1 else 0)
            assert_array_equal(share["lat"], cells[1] if rows == 1 else domain["yc"][1][:, 0])
            assert_array_equal(share["lon"], cells[2] if rows == 1 else domain["xc"][1][0])


if __name__ == "__main__":
    unittest.main()
