"""What a file says of its variables: cell methods, attributes, coordinates and the fill value."""

import unittest

import netCDF4
import numpy as np
import xarray as xr
from demo_case import read_variables
from world import BOUNDS, World, WorldCase, tapes

STEPS = 16
DEFINE = dict(
    air=dict(expr="AIR", scalar=dict(height=dict(value=2, units="m")),
             attributes=dict(comment="a: b", cell_measures="area: cells", weight=[1.5, 2],
                             cell_methods="area: time: mean", valid_max=9.0)),
    wind=dict(expr="AIR", scalar=dict(height=dict(value=10, units="m"))),
    top=dict(expr="SOIL", scalar=dict(depth=dict(value=0.05, bounds=[0, 0.1], units="m"))),
    snow=dict(expr="SNOW", axis="depth"), upper=dict(expr="SNOW[1:2]", axis="depth"),
    cover=dict(expr="share(tree)", scalar=dict(type="trees")),
    peak="2 * daily_max(AIR) - 273", span="daily_max(AIR) - daily_min(AIR)",
    upside_down="0 - daily_max(AIR)", leaf="only(LEAF, tree) / 2")


def described(*keys):
    return tapes(*(dict(nhtfrq=8) | own for own in keys), define=DEFINE) | dict(
        hist_groups=dict(tree=dict(pft=[1])), restart_option="end")


class Described(WorldCase):
    def open(self, pattern, opener=netCDF4.Dataset):
        (path,) = self.scratch.glob(pattern)
        return self.enterContext(opener(path))

    def test_cell_methods(self):
        land = "area: mean where land"
        expected = [
            (dict(), {
                "LEAF": f"{land} time: mean", "LAKE:X": f"{land} (on landunits 2) time: maximum",
                "peak": f"{land} time: maximum within days time: mean over days",
                "span": f"{land} time: mean (interval: 1 day)",
                "upside_down": f"{land} time: mean (interval: 1 day)",
                "leaf": "area: time: mean where land (on group tree)",
                "air": "area: time: mean"}),
            (dict(nhtfrq="daily"), {"peak": f"{land} time: maximum",
                                    "air:M": f"{land} time: minimum"}),
            (dict(by_type="pft"), {"LEAF": "area: time: mean where land (on each pft type)",
                                   "STEM:X": f"{land} (on each pft type) time: maximum"}),
            (dict(by_type=["tree"], reduce="total"), {
                "LEAF": "area: sum where land (on each group) time: mean",
                "air": "area: sum where land time: mean"}),
            (dict(dov2xy=False, type1d_pertape="COLS"), {"LEAF": "area: mean time: mean",
                                                         "SOIL": "time: mean"})]
        self.run_world(World(0, STEPS),
                       described(*(keys | dict(fincl=list(said)) for keys, said in expected)))
        for tape, (_, said) in enumerate(expected):
            file = self.open(f"run/*.h{tape}.*.nc")
            self.assertEqual({name: file[name.split(":")[0]].cell_methods for name in said}, said)
        self.assertEqual(self.open("run/*.h0.*.nc")["air"].valid_max, 9)
        self.assertNotIn("valid_max", self.open("run/*.h3.*.nc")["air"].ncattrs())

    def test_each_split_file_has_its_own_coordinates_through_a_restart(self):
        world = World(1, STEPS)
        config = described(dict(fincl=[*list(DEFINE)[:6], "SNOW"], split=True))
        self.replay((world, "whole", config, 1, STEPS), (world, "run", config, 3, 9),
                    (world, "run", config | dict(start_type="continue"), 2, STEPS))
        self.assert_same_files(self.scratch / "whole", self.scratch / "run", "*.h0.*.nc")
        air, wind, top, snow, upper, cover, plain = (
            self.open(f"run/*.h0.{name}.*.nc", xr.open_dataset)
            for name in [*list(DEFINE)[:6], "SNOW"])
        self.assertEqual((air.air.height, wind.wind.height, top.top.depth), (2, 10, 0.05))
        self.assertEqual((air.height.positive, top.depth.standard_name), ("up", "depth"))
        self.assertEqual(list(top[top.depth.bounds]), [0, 0.1])
        self.assertEqual(cover.cover.type, "trees")
        self.assertEqual((air.air.comment, list(air.air.weight), air.external_variables),
                         ("a: b", [1.5, 2], "cells"))
        self.assertEqual(snow.snow.dims, ("time", "depth", "lat", "lon"))
        self.assertNotIn("lev", snow.dims)
        self.assertNotIn("height", plain)
        np.testing.assert_array_equal(snow.snow, plain.SNOW)
        np.testing.assert_array_equal(upper.upper, plain.SNOW[:, :2])
        np.testing.assert_array_equal(upper[upper.depth.bounds], [BOUNDS[:2], BOUNDS[1:3]])

    def test_a_continue_run_cannot_rename_an_axis_within_a_file(self):
        world, config = World(1, STEPS), described(dict(fincl=["snow"]))
        later = config | dict(start_type="continue", hist_define=dict(snow="SNOW"))
        refusal = self.replay((world, "run", config, 1, 9), (world, "run", later, 1, 12), status=1)
        self.assertRegex(refusal.stderr, "only before: snow:A on gridcell lev=3 as depth;")

    def test_one_file_shares_equal_coordinates_and_tells_others_apart(self):
        world = World(2, STEPS)
        self.run_world(world, described(dict(fincl=[*list(DEFINE)[:6], "air:X"])))
        file = self.open("run/*.h0.*.nc")
        self.assertEqual({name: file[file[name].coordinates][...].item()
                          for name in ("air", "air_max", "wind", "top")},
                         dict(air=2, air_max=2, wind=10, top=0.05))
        self.assertEqual((file["snow"].dimensions[1], file["upper"].dimensions[1]),
                         ("depth", "depth_upper"))
        self.assertEqual(file[file["depth_upper"].bounds].shape, (2, 2))
        for split in False, True:
            config = described(dict(fincl=["odd"], split=split))
            config["hist_define"] = dict(odd=dict(expr="AIR", scalar=dict(lat=3)))
            self.run_world(world, config, "refused", status=1)
            self.assertRegex(self.log, "lat.*rename")
        self.assertEqual(list(self.scratch.glob("refused/*.nc")), [])

    def test_a_tape_with_final_names_has_landios_conventions_inside_a_model(self):
        world = World(4, STEPS)
        keys = dict(fincl=["LEAF", "SNOW"], ndens=2)
        config = described(keys, keys | dict(file_name="done/{first:%Y%m%d}.nc", mfilt=2))
        for model in "landio", "elm", "ctsm":
            own = config | dict(conventions=model)
            self.replay((world, model, own, 1, 11),
                        (world, model, own | dict(start_type="continue"), 2, STEPS))
            self.assert_same_files(self.scratch / "landio/done", self.scratch / model / "done", "*")
            usual = self.open(f"{model}/*.h0*.nc")
            self.assertEqual("lat_bnds" in usual.variables, model == "landio")

    def test_another_fill_value_replaces_the_usual_one_and_nothing_else(self):
        world = World(3, STEPS)
        kinds = [dict(ndens=2, keepbits=5, deflate=1), dict(dov2xy=False), dict(reduce="mean"),
                 dict(by_type="pft", split=True)]
        usual = [keys | dict(fincl=["STEM", "SNOW", "peak"], nhtfrq=1) for keys in kinds]
        other = described(*(keys | dict(fill_value=1e20) for keys in usual))
        later = other | dict(start_type="continue")
        self.replay((world, "usual", described(*usual), 1, STEPS), (world, "other", other, 3, 5),
                    (world, "other", later, 2, STEPS))
        for path in self.scratch.glob("usual/*.h[0-9].*.nc"):
            found = read_variables(self.scratch / "other" / path.name)
            for name, values in read_variables(path).items():
                if values.dtype.kind == "f":
                    fills = np.array([1e36, 1e20], values.dtype)
                    values = np.where(values == fills[0], fills[1], values)
                np.testing.assert_array_equal(found[name], values, f"{name} of {path.name}")
        stem = self.open("other/*.h0.*.nc")["STEM"]
        self.assertEqual((stem._FillValue, stem.missing_value), (np.float32(1e20),) * 2)
        changed = later | {"hist_fill_value(2)": -999}
        self.assertIn("hist_fill_value of tape 2",
                      self.replay((world, "other", changed, 1, STEPS), status=1).stderr)


if __name__ == "__main__":
    unittest.main()
