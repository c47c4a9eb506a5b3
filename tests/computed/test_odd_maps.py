"""Weights files with negative weights, gaps, other units and no centres."""

import unittest

import netCDF4
import numpy as np
from demo_case import BIN, write_config, write_domain
from maps import EARTH_KM2, globe, overlaps, rectangles, remap, write_map
from world import World, WorldCase, read, tapes

COARSE = globe(5, 7, west=-180)
REGION = rectangles(np.linspace(-55, 55, 5), np.linspace(-20, 200, 9))


def on_grid(world, values):
    """From (..., cell) to (map, point of the grid)."""
    maps = np.full((values[..., 0].size, world.grid["xc"].size), np.nan)
    maps[:, world.ids] = values.reshape(len(maps), -1)
    return maps


class OddMaps(WorldCase):
    def setUp(self):
        super().setUp()
        self.world = World(1, 2, 12, 16)

    def config(self, *paths):
        return tapes(*(dict(fincl=["AIR", "SOIL"], nhtfrq=1, map=str(path)) for path in paths))

    def write(self, name, target=COARSE, matrix=None, source=None, **options):
        return write_map(self.scratch / f"{name}.nc", source or self.world.grid, target, matrix,
                         **options)

    def test_negative_weights_keep_a_coast_within_its_sources(self):
        world, fine = self.world, globe(24, 32, west=0)
        # Each target also leans on the cells to its east and west, as with a second order.
        first_order = overlaps(world.grid, fine).reshape(-1, 12, 16)
        matrix = (first_order + 0.4 * (np.roll(first_order, 1, 2) - np.roll(first_order, -2, 2)))
        matrix = matrix.reshape(len(matrix), -1)
        path = self.write("signed", fine, matrix)
        self.replay((world, "run", self.config(path, path) | {"hist_by_type(2)": "column"}, 3, 2))
        landfrac = on_grid(world, world.landfrac)
        for tape, name, by in (1, "AIR", None), (1, "SOIL", None), (2, "SOIL", "column"):
            sources = on_grid(world, world.mean(name, by))
            found = read(self.scratch / "run", tape)[name].reshape(len(sources), -1)
            linked = np.where(matrix != 0, sources[:, None], np.nan)
            least, most = np.fmin.reduce(linked, -1), np.fmax.reduce(linked, -1)
            plain = remap(matrix, landfrac, sources)
            lacks = ((matrix != 0) & (np.isnan(sources) | (landfrac != 1))[:, None]).any(-1)
            self.assertGreater((lacks & (plain > most + 1)).sum(), 9)
            self.assertFalse((lacks & ((found < least - 1e-12) | (found > most + 1e-12))).any())
            if not by:
                as_before = ~lacks | ((plain >= least) & (plain <= most))
                self.assert_close(found[as_before], plain[as_before], name)

    def test_land_that_a_conservative_map_leaves_out_inside_its_target_is_refused(self):
        grid = self.world.grid
        inland = (abs(grid["yc"]) < 10) & (abs(grid["xc"] - 90) < 30)
        unfit = []
        for name, target in ("globe", COARSE), ("region", REGION):
            matrix = overlaps(grid, target)
            one_target = np.arange(len(matrix)) == np.argmax(matrix @ inland)
            unfit += [self.write(f"{name}_sources", target, matrix * ~inland),
                      self.write(f"{name}_target", target, matrix * ~one_target[:, None]),
                      self.write(f"{name}_part", target, matrix * np.where(inland, 0.8, 1))]
        bare = {key: values for key, values in grid.items() if key != "area"}
        unfit.append(self.write("named", REGION, matrix * ~inland, bare,
                                map_method="Conservative remapping"))
        run = self.replay((self.world, "run", self.config(*unfit), 3, 1), status=1)
        (self.scratch / "fields.yaml").write_text("fields: [{name: AIR}, {name: SOIL}]")
        plan = self.run_command(
            [BIN / "landio", "plan", write_config(self.scratch / "land.yaml", self.config(*unfit)),
             "--fields", "fields.yaml", "--domain", write_domain(self.scratch / "d.nc", 12, 16)],
            status=1)
        for path in unfit:
            for result in run, plan:
                self.assertRegex(result.stderr, f"{path} leaves out .* inside its target.*masks")

    def test_a_region_may_leave_out_what_lies_outside_it(self):
        grid = self.world.grid
        matrix = overlaps(grid, REGION)
        masked = grid | dict(mask=matrix.any(0).astype("i4"))
        path = self.write("region", REGION, matrix, masked)
        folder = self.run_world(self.world, self.config(path))
        self.assertEqual(self.log, "")
        tape, inside = read(folder, 1), (REGION["area"] @ matrix / grid["area"])[self.world.ids]
        self.assert_close(1e6 * np.nansum(tape["AIR"] * tape["area"] * tape["landfrac"], (1, 2)),
                          self.world.total(self.world.summed("AIR") * inside))

    def test_a_mask_on_a_map_that_is_not_conservative_is_a_warning(self):
        grid = self.world.grid
        source = grid | dict(area=0 * grid["area"], mask=np.ones_like(grid["mask"]))
        source["mask"][self.world.ids[:2]] = 0
        self.run_world(self.world, self.config(
            self.write("bilinear", COARSE, overlaps(grid, COARSE) * source["mask"], source)))
        self.assertIn("leaves out 2 of the land cells", self.log)

    def test_areas_are_read_by_their_units(self):
        path = self.write("degrees")
        with netCDF4.Dataset(path, "a") as file:
            for name in "area_a", "area_b":
                file[name][:] *= np.degrees(1)**2
                file[name].units = "square degrees"
        area = read(self.run_world(self.world, self.config(path)), 1)["area"]
        self.assert_close(area.ravel(), COARSE["area"] * EARTH_KM2)

    def test_a_mesh_needs_no_centres(self):
        grid = self.world.grid
        matrix = overlaps(grid, COARSE)

        def without_centres(mesh, blank):
            return {key: np.full_like(values, blank) if key in ("xc", "yc") else values
                    for key, values in mesh.items() if blank is not None or key not in ("xc", "yc")}

        mesh = COARSE | dict(dims=np.array([35], "i4"))
        paths = [self.write(f"mesh{n}", without_centres(mesh, blank), matrix,
                            without_centres(grid, blank))
                 for n, blank in enumerate([None, 0, -9999, netCDF4.default_fillvals["f8"]])]
        folder = self.run_world(self.world, self.config(self.write("whole", mesh), *paths))
        for tape in range(2, 6):
            self.assert_close(read(folder, tape)["SOIL"], read(folder, 1)["SOIL"])
            np.testing.assert_allclose(read(folder, tape)["lon"], COARSE["xc"], atol=1e-9)
            np.testing.assert_allclose(read(folder, tape)["lat"][7:-7], COARSE["yc"][7:-7], atol=3)
        shifted = self.write("shifted", COARSE, None, without_centres(globe(12, 16, west=0), 0))
        self.run_world(self.world, self.config(shifted), "shifted", status=1)
        self.assertIn("is for another grid", self.log)


if __name__ == "__main__":
    unittest.main()
