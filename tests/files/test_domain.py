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
ELEMENT_NODES = "elementCount maxNodePElement"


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


def corners_of(domain):
    """The latitudes and longitudes of a small square around each point."""
    lat, lon = (domain[name][1].reshape(-1, 1) for name in ("yc", "xc"))
    return lat + [-0.01, -0.01, 0.01, 0.01], lon + [-0.01, 0.01, 0.01, -0.01]


def scrip(domain):
    lat, lon = corners_of(domain)
    names = dict(grid_center_lat="yc", grid_center_lon="xc", grid_imask="mask", grid_area="area")
    return {name: ("grid_size", domain[own][1].ravel()) for name, own in names.items()} | {
        "grid_dims": ("grid_rank", np.int32(domain["mask"][1].shape[::-1])),
        "grid_corner_lat": ("grid_size grid_corners", lat),
        "grid_corner_lon": ("grid_size grid_corners", lon)}


def esmf(domain):
    """With the nodes in a random order."""
    lat, lon = corners_of(domain)
    order = np.random.default_rng(0).permutation(lat.size)
    centres = np.column_stack([domain["xc"][1].ravel(), domain["yc"][1].ravel()])
    return {"nodeCoords": ("nodeCount coordDim", np.column_stack([lon.ravel(), lat.ravel()])[order],
                           {"units": "degrees"}),
            "elementConn": (ELEMENT_NODES, np.int32(np.argsort(order) + 1).reshape(-1, 4)),
            "numElementConn": ("elementCount", np.full(len(lat), 4, "i1")),
            "centerCoords": ("elementCount coordDim", centres, {"units": "degrees"}),
            "elementMask": ("elementCount", domain["mask"][1].ravel()),
            "elementArea": ("elementCount", domain["area"][1].ravel(), {"units": "radians^2"})}


def without_fractions(domain):
    return domain | {"frac": (GRID, np.ones(domain["mask"][1].shape))}


def without(variables, *names):
    return {name: value for name, value in variables.items() if name not in names}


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
        return found

    def check_mesh(self, found, like, corners):
        centres = [like[name][1].ravel() for name in ("yc", "xc")]
        assert_allclose(found["mesh"], np.column_stack([*centres, *corners]).ravel(), atol=1e-9)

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

    def test_lists_of_points_along_rows_are_structured(self):
        like = without_fractions(cime())
        self.check(scrip(like), like)
        self.check(esmf(like), like)
        self.check(esmf(like) | {"origGridDims": ("origGridRank", np.int32([3, 4]))}, like)
        self.check(scrip(like) | {"grid_dims": ("grid_rank", np.int32([12]))}, like, False)

    def test_other_lists_are_unstructured_and_have_corners(self):
        for shape in (1, 1), (1, 7), (3, 4):
            like = without_fractions(cime(*shape))
            like["yc"][1][-1, -1] += 0.01
            for kind in scrip, esmf:
                with self.subTest(kind.__name__, shape=shape):
                    self.check_mesh(self.check(kind(like), like, False), like, corners_of(like))

    def test_scrip_in_radians_and_square_degrees(self):
        like = without_fractions(cime(1, 7))
        grid = scrip(like)
        grid |= {name: (grid[name][0], np.radians(grid[name][1]), {"units": "radians"})
                 for name in grid if name.endswith(("lat", "lon"))}
        grid["grid_area"] = ("grid_size", np.degrees(np.degrees(grid["grid_area"][1])),
                             {"units": "square degrees"})
        self.check_mesh(self.check(grid, like, False), like, corners_of(like))

    def test_triangles_among_squares_in_rows_or_in_one_list(self):
        for shape, padded in ((1, 7), True), ((1, 7), False), ((1, 66000), False):
            like = without_fractions(cime(*shape))
            mesh, corners = esmf(like), corners_of(like)
            numbers = mesh["elementConn"][1]
            mesh["numElementConn"][1][::3] = 3
            numbers[::3, 3] = -1
            for angles in corners:
                angles[::3, 3] = angles[::3, 2]
            mesh["elementConn"] = ((ELEMENT_NODES, numbers, {"_FillValue": -1}) if padded else
                                   ("connections", numbers[numbers > 0] - 1, {"start_index": 0}))
            self.check_mesh(self.check(mesh, like, False), like, corners)

    def test_a_mesh_needs_no_centres_mask_or_area(self):
        like = cime()
        mesh = without(esmf(like), "centerCoords", "elementMask", "elementArea")
        mesh["nodeCoords"][1][:, 0] %= 360
        found = self.read(mesh)
        self.assertEqual((found["land"], found["has_area"]), (12, False))
        assert_allclose(found["lat"], like["yc"][1][:, 0], atol=1e-5)
        assert_allclose(found["lon"], [360, 90, 180, 270])

    def test_an_element_of_two_polygons_leaves_the_mesh_without_corners(self):
        like = without_fractions(cime(1, 7))
        mesh = esmf(like)
        mesh["elementConn"][1][2, 1] = -8
        mesh["elementConn"] += ({"polygon_break_value": -8},)
        self.assertEqual(self.check(mesh, like, False)["mesh"], [])

    def test_unusable_meshes_are_refused(self):
        mesh = esmf(cime())
        nodes, numbers = mesh["nodeCoords"], mesh["elementConn"][1]
        for change, phrase in [
                ({"elementConn": None}, "no elementConn"),
                ({"elementConn": (ELEMENT_NODES, numbers - 1)}, "the node 0, but the 48 nodes"),
                ({"elementConn": (ELEMENT_NODES, numbers + 1)}, "the node 49"),
                ({"elementConn": ("connections", numbers.ravel()[1:])}, "the sum of"),
                ({"numElementConn": ("elementCount", np.full(12, 5, "i1"))}, "is 5 at element 1"),
                ({"nodeCoords": (*nodes[:2], {"units": "km"})}, "'km'"),
                ({"nodeCoords": ("nodeCount three", np.zeros((48, 3)))}, "coordDim = 2"),
                ({"centerCoords": nodes}, "(elementCount, coordDim)"),
                ({"elementMask": ("elementCount", np.zeros(12))}, "has no land;")]:
            with self.subTest(phrase):
                path = self.write({k: v for k, v in (mesh | change).items() if v is not None})
                self.refuse(drive("domain", path), path, phrase)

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
        found = json.loads(self.succeed(drive("domain", path.with_name("9x16_scrip.nc"))))
        assert_allclose(found["lat"], np.linspace(-90, 90, 9))
        assert_allclose(found["lon"], np.arange(16) * 22.5)
        assert_allclose(sum(cell[3] for cell in found["cells"]), 4 * np.pi * KM2_PER_STERADIAN)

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
