"""Groups of types on random worlds, against sums over the host's own points."""

import unittest

import numpy as np
import xarray
from demo_case import BIN, write_config, write_domain
from maps import globe, write_map
from world import FIELDS, LEVELS, World, WorldCase, in_records, ratio, read, tapes

RECORD = 6
STEPS = 2 * RECORD
# They overlap, lie on three levels, and one has no points.
GROUPS = dict(tree=dict(pft=[1, 2]), wet=dict(landunit=[2]), nothing=dict(pft=[]),
              mixed=dict(column=[1, 3], landunit=[1, 2]), late=dict(pft=[2, 3]))
TYPED = GROUPS | dict(late=dict(pft=["2-3", 77]))


def summed(world, name, group, of=lambda x: x):
    """As (step, layer, cell). Without a name, of ones. A point has its ancestor's value."""
    level = FIELDS[name][0] if name else "gridcell"
    values = world.values[name] if name else np.ones((world.steps, 1, len(world.ids)))
    fine = max(level, *GROUPS[group], key=LEVELS.index)
    for below in LEVELS[LEVELS.index(level) + 1:LEVELS.index(fine) + 1]:
        values = values[..., world.points[below].parent]
    points = world.points[fine]
    counts = ~np.isnan(values) & (points.of["landunit"] == 2 if name == "LAKE" else True)
    for on, codes in GROUPS[group].items():
        counts = counts & np.isin(points.of[on], codes)
    return world.gathered(points, np.where(counts, of(values), 0), None)[:, :, 0]


def share(world, name, group):
    return summed(world, name, group, np.ones_like)


def over_records(values):
    return in_records(values, RECORD).mean(axis=1)


def by_group(part, world, name):
    return np.stack([part(world, name, group) for group in GROUPS], axis=2)


def with_groups(*keys, **define):
    return tapes(*(dict(nhtfrq=RECORD) | own for own in keys), define=define) | dict(
        hist_groups=TYPED, restart_option="end")


class Groups(WorldCase):
    def run_twice(self, world, config):
        """On one rank, and in three jobs on others, which must give the same bits."""
        later = config | dict(start_type="continue")
        self.replay((world, "whole", config, 1, STEPS), (world, "pieces", config, 3, 3),
                    (world, "pieces", later, 2, 7), (world, "pieces", later, 3, STEPS))
        self.assert_same_files(self.scratch / "whole", self.scratch / "pieces", "*.h[0-9]*.nc")
        return self.scratch / "whole"

    def test_only_and_share(self):
        world = World(0, STEPS, 10, 12)
        pairs = [(name, group) for name in FIELDS for group in GROUPS]
        define = {f"{name}_{group}": f"only({name}, {group})" for name, group in pairs}
        define |= {f"cover_{group}": f"100 * share({group}) * landfrac" for group in GROUPS}
        define |= dict(both="only(LEAF, tree) - 2 * only(SOIL, wet)", half="only(LEAF, tree) / 2",
                       filled="if_missing(only(LEAF, tree), 0)", part="share(only(STEM, tree))")
        keys = dict(fincl=list(define))
        folder = self.run_twice(world, with_groups(keys, keys | dict(reduce="total"), **define))
        maps, totals = read(folder, 1), read(folder, 2)
        for name, group in pairs:
            amounts, shares = (over_records(part(world, name, group)) for part in (summed, share))
            key = f"{name}_{group}"
            self.assert_close(world.on_land(maps[key]), ratio(amounts, shares), key)
            self.assert_close(totals[key], world.total(amounts), key)
        for group in GROUPS:
            self.assert_close(world.on_land(maps[f"cover_{group}"]),
                              100 * over_records(share(world, None, group)) * world.landfrac, group)
        leaf, cover = summed(world, "LEAF", "tree"), share(world, None, "tree")
        self.assert_close(totals["both"],
                          over_records(world.total(leaf - 2 * summed(world, "SOIL", "wet"))))
        self.assert_close(world.on_land(maps["filled"]),
                          over_records(np.nan_to_num(ratio(leaf, cover))))
        self.assert_close(world.on_land(maps["part"]), over_records(share(world, "STEM", "tree")))
        product = np.nan_to_num(maps["half"] * maps["cover_tree"] / 100 * maps["area"] * 1e6)
        self.assert_close(product.sum(axis=(1, 2)), over_records(world.total(leaf)) / 2)

    def test_a_tape_by_groups_on_any_grid(self):
        world = World(1, STEPS, 10, 12)
        path = write_map(self.scratch / "map.nc", world.grid, globe(5, 7, west=-33))
        fields = [name for name in FIELDS if name != "AIR"]
        keys = dict(fincl=[*FIELDS, "twice", "excess", "inner"], by_type=list(GROUPS))
        folder = self.run_twice(world, with_groups(
            keys, keys | dict(reduce="total"), keys | dict(map=str(path)),
            twice="2 * LEAF", excess="LEAF - AIR", inner="only(LEAF, wet)"))
        maps, totals, remapped = (read(folder, tape) for tape in (1, 2, 3))
        for name in fields:
            amounts, shares = (over_records(by_group(part, world, name))
                               for part in (summed, share))
            self.assert_close(world.on_land(maps[name]), ratio(amounts, shares), name)
            self.assert_close(totals[name], world.total(amounts), name)
        fractions = by_group(share, world, None)
        self.assert_close(world.on_land(maps["group_fraction"]), over_records(fractions))
        self.assert_close(world.on_land(maps["AIR"]), over_records(world.mean("AIR")))
        leaf = by_group(summed, world, "LEAF")
        self.assert_close(totals["excess"],
                          over_records(world.total(leaf - world.mean("AIR") * fractions)))
        self.assert_close(totals["inner"][:, 1], totals["LEAF"][:, 1])
        self.assertTrue((totals["inner"][:, 0] < totals["LEAF"][:, 0]).all())
        whole = [0, 4]  # The groups of pfts, all of which have a LEAF.
        for tape in maps, remapped:
            amounts = tape["twice"] * tape["group_fraction"] * tape["area"] * tape["landfrac"]
            self.assert_close(1e6 * np.nansum(amounts, axis=(2, 3))[:, whole],
                              2 * totals["LEAF"][:, whole])
        with xarray.open_dataset(next(folder.glob("*.h0.*"))) as file:
            self.assertEqual(list(file["LEAF"].group_name), list(GROUPS))
            self.assertEqual(file["ROOT"].dims, ("time", "lev", "group", "lat", "lon"))
        shown = self.run_command(["cdo", "-s", "showname", *folder.glob("*.h1.*")])
        self.assertEqual(shown.stderr, "")

    def test_cover_of_the_whole_cell_keeps_its_sum_on_another_grid(self):
        world = World(4, STEPS, 10, 12)
        path = str(write_map(self.scratch / "map.nc", world.grid, globe(5, 7, west=-33)))
        folder = self.run_twice(world, with_groups(
            dict(fincl=["cover", "leaf", "both"], map=path),
            dict(fincl=["each"], map=path, by_type=["wet", "tree"]),
            cover="share(tree) * landfrac", leaf="only(LEAF, tree)", each="landfrac * LAND_WTGCELL",
            both="if_missing(cover, 0) + landfrac * share(wet) / 2"))
        maps, groups = read(folder, 1), read(folder, 2)
        tree, wet, leaf = (over_records(world.total(amount)) for amount in (
            share(world, None, "tree"), share(world, None, "wet"), summed(world, "LEAF", "tree")))
        for values, expected in (
                (maps["cover"], tree), (maps["both"], tree + wet / 2),
                (groups["each"], np.hstack([wet, tree])),
                (maps["cover"] * maps["leaf"], leaf)):
            self.assert_close(1e6 * np.nansum(values * maps["area"], axis=(-2, -1)), expected)

    def test_a_vector_keeps_its_points(self):
        world = World(2, STEPS)
        keys = dict(fincl=["leaf", "cover", "LEAF"], dov2xy=False, nhtfrq=1)
        vectors = read(self.run_twice(
            world, with_groups(keys, leaf="only(LEAF, tree)", cover="share(tree)")), 1)
        is_tree = np.isin(vectors["pfts1d_itype_veg"], [1, 2])
        self.assert_close(vectors["leaf"], np.where(is_tree, vectors["LEAF"], np.nan))
        self.assert_close(vectors["cover"].sum(-1), share(world, None, "tree").sum(-1))

    def test_a_continue_run_cannot_change_a_group_in_use(self):
        world = World(3, STEPS)
        for folder, keys in dict(a=dict(fincl=["leaf"]),
                                 b=dict(fincl=["LEAF"], by_type=["tree"])).items():
            config = with_groups(keys, leaf="only(LEAF, tree)")
            self.replay((world, folder, config, 1, 3))
            later = config | dict(start_type="continue")
            changed = later | dict(hist_groups=dict(tree=dict(pft=[1, 3])))
            refusal = self.replay((world, folder, changed, 2, 9), status=1)
            self.assertIn("branch run", refusal.stderr)
            self.replay((world, folder, later | dict(hist_groups=dict(tree=dict(pft="1-2"))), 1, 9))

    def test_the_hosts_names(self):
        groups = dict(named=dict(pft=["*GRASS*", "larch"]), coded=dict(pft=[3, "12-14"]))
        config = dict(hist_groups=groups, hist_fincl1=["GPP"], hist_by_type=list(groups),
                      hist_empty_htapes=True, hist_nhtfrq=24)
        flags = ["--domain", write_domain(self.scratch / "domain.nc"), "--steps", 24]
        self.run_demo(self.scratch / "run", config, *flags)
        gpp = read(self.scratch / "run", 1)["GPP"]
        self.assertGreater(np.nanmax(gpp), 0)
        self.assert_close(gpp[:, 0], gpp[:, 1])
        groups["named"]["pft"] = ["*gras"]
        self.assertRegex(self.run_demo(self.scratch / "typo", config, *flags, status=1).stderr,
                         r"no pft type of this run is named '\*gras'.*bare ground")

    def test_mistakes(self):
        fields = write_config(self.scratch / "fields.yaml", dict(fields=[dict(name="A")]))
        for keys, message in (
                (dict(hist_define=dict(x="tree")), "use it as in only"),
                (dict(hist_define=dict(x="2 * tree")), "use it as in only"),
                (dict(hist_define=dict(x="only(tree, A)")), "a field and then a group"),
                (dict(hist_define=dict(x="only(2 * A, tree)")), "the model's own fields"),
                (dict(hist_define=dict(x="only(A, tre)")), "nearest valid one is tree"),
                (dict(hist_by_type=["tree", "gras"]), "gras is no group"),
                (dict(hist_by_type="pfts"), "nearest valid name is pft"),
                (dict(hist_by_type=["tree"], hist_dov2xy=False), "a tape of its own"),
                (dict(hist_groups=dict(A=dict(pft=[1]))), "rename the group"),
                (dict(hist_groups=dict(g=dict(patch=[1]))), "pft, column or landunit"),
                (dict(hist_groups=dict(g=dict(pft="1, 2"))), "a list goes in brackets"),
                (dict(hist_groups=dict(g=dict(pft=["8-1"]))), "a range such as 1-8")):
            write_config(self.scratch / "land.yaml", dict(hist_groups=TYPED) | keys)
            result = self.run_command([BIN / "landio", "check", "land.yaml", "--fields", fields],
                                      status=1)
            self.assertIn(message, result.stdout + result.stderr)


if __name__ == "__main__":
    unittest.main()
