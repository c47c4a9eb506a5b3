"""The laws of area on random worlds and expressions, against sums over the host's own points.

LANDIO_SEEDS=N tries that many worlds for each law.
"""

import os
import unittest
from itertools import cycle

import numpy as np
from expressions import Expressions
from maps import globe, write_map
from world import (FIELDS, LEVELS, STEPS_PER_DAY, World, WorldCase, in_records, ratio, read, tapes)

SEEDS = range(int(os.environ.get("LANDIO_SEEDS", 2)))
RECORD = 6
STEPS = 2 * RECORD
EACH_RECORD = dict(nhtfrq=RECORD)


def worlds():
    """The first has more than a tile of points by type."""
    for seed in SEEDS:
        yield World(seed, STEPS, *((10, 12) if seed == 0 else (4, 6)))


def over_records(values, how=np.mean):
    return how(in_records(values, RECORD), axis=1)


class Laws(WorldCase):
    def run_twice(self, world, config):
        """On one rank, and in three jobs on others, which must give the same bits."""
        whole, pieces = (f"{name}{len(list(self.scratch.iterdir()))}" for name in "ab")
        config = config | dict(restart_option="end")
        later = config | dict(start_type="continue")
        first, second = np.sort(world.random.choice(np.arange(1, STEPS), 2, replace=False))
        self.replay((world, whole, config, 1, STEPS), (world, pieces, config, 3, first),
                    (world, pieces, later, 2, second), (world, pieces, later, 3, STEPS))
        self.assert_same_files(self.scratch / whole, self.scratch / pieces, "*.h[0-9]*.nc")
        return self.scratch / whole

    def check_totals(self, draw):
        for world in worlds():
            kinds = [None, LEVELS[1 + world.random.randint(3)]]
            drawn = [{f"{by}{n}": draw(Expressions(world, by)) for n in range(25)} for by in kinds]
            keys = [dict(fincl=list(some)) | (dict(by_type=by) if by else {})
                    for by, some in zip(kinds, drawn)]
            folder = self.run_twice(world, tapes(
                *(own | EACH_RECORD | dict(reduce="total") for own in keys),
                *(own | dict(nhtfrq=1) for own in keys),
                define={name: one.text for some in drawn for name, one in some.items()}))
            for tape, some in enumerate(drawn, 1):
                totals, maps = read(folder, tape), read(folder, tape + 2)
                for name, one in some.items():
                    self.assert_close(totals[name], over_records(world.total(one.amount)), one.text)
                    self.assert_close(world.on_land(maps[name]), one.value, one.text)

    def test_1_totals_are_linear(self):
        self.check_totals(Expressions.sum_of_fields)

    def test_2_branches_constants_and_products(self):
        self.check_totals(Expressions.anything)

    def test_2_a_coarser_operand_takes_each_type_s_area(self):
        for world in worlds():
            config = tapes(dict(fincl=["excess"], nhtfrq=1, reduce="total", by_type="pft"),
                           define=dict(excess="LEAF - AIR"))
            amounts = world.summed("LEAF", "pft") - world.mean("AIR") * world.fraction("pft")
            totals = read(self.run_twice(world, config), 1)
            self.assert_close(totals["excess"], world.total(amounts))

    def test_3_no_area_is_0_and_a_day_counts_once(self):
        define = dict(rare="where(AIR > 8.9, STEM, missing)", never="where(AIR > 9, STEM, missing)",
                      lit="where(AIR > 5, STEM, missing)", peak="daily_max(lit)",
                      both="daily_sum(lit) - 2 * daily_min(SOIL)", no_peak="daily_max(never)",
                      filled="if_missing(peak * share(peak), 0)")
        for world in worlds():
            folder = self.run_twice(world, tapes(
                dict(fincl=[*define, "rare:M", "peak:SUM"], reduce="total", nhtfrq=STEPS),
                dict(fincl=["never", "peak"], reduce="total", nhtfrq=1),
                dict(fincl=["filled"], nhtfrq=STEPS), define=define))
            air = world.mean("AIR")

            def daily(how, name, counts=True):
                values, shares = (np.ma.masked_invalid(in_records(
                    np.where(counts & (world.share(name) > 0), part, np.nan), STEPS_PER_DAY))
                    for part in (world.mean(name), world.share(name)))
                return world.total((how(values, axis=1) * shares.mean(axis=1)).filled(0))

            rare = world.total((air > 8.9) * world.summed("STEM"))
            peak = daily(np.ma.max, "STEM", air > 5)
            both = daily(np.ma.sum, "STEM", air > 5) - 2 * daily(np.ma.min, "SOIL")
            totals, steps = read(folder, 1), read(folder, 2)
            for name, expected in dict(rare=rare.mean(), rare_min=rare.min(), never=0, no_peak=0,
                                       peak=peak.mean(), peak_sum=peak.sum(), both=both.mean(),
                                       filled=peak.mean()).items():
                self.assert_close(totals[name], expected, name)
            self.assert_close(steps["never"], np.zeros(STEPS))
            self.assert_close(steps["peak"][STEPS_PER_DAY - 1::STEPS_PER_DAY], peak)
            self.assertEqual(np.isfinite(steps["peak"]).sum(), len(peak))
            self.assert_close(world.total(world.on_land(read(folder, 3)["filled"])), peak.mean())

    def check_product_of_maps(self, world, tape, by, steps=RECORD):
        """value * fraction * area * landfrac, for fields that all of a type has."""
        land = 1e6 * np.nan_to_num(tape["area"] * tape["landfrac"]) if "landfrac" in tape else None
        fraction = tape[f"{by}_type_fraction"][:, None]
        leaf = world.summed("LEAF", by)
        for name, amounts in dict(LEAF=leaf, ROOT=world.summed("ROOT", by), twice=2 * leaf).items():
            per_area = np.nan_to_num(tape[name].reshape(len(fraction), -1, *fraction.shape[2:])
                                     * fraction)
            found = (world.total(world.on_land(per_area)) if land is None
                     else (per_area * land).sum(axis=(-2, -1)))
            self.assert_close(found, in_records(world.total(amounts), steps).mean(1), name)

    def test_4_means_are_weighted_in_time(self):
        for world, by in zip(worlds(), cycle(["pft", "column", "landunit"])):
            fields = [name for name, (level, _, _) in FIELDS.items()
                      if LEVELS.index(level) >= LEVELS.index(by)]
            keys = dict(fincl=[*fields, "twice"], **EACH_RECORD)
            folder = self.run_twice(world, tapes(
                keys | dict(by_type=by), keys | dict(by_type=by, reduce="mean"),
                keys | dict(reduce="mean"),
                dict(fincl=["STEM"], by_type=by, nhtfrq="3 days", diurnal="12 hours"),
                define=dict(twice="2 * LEAF")))
            maps, by_type, overall, hours = (read(folder, tape) for tape in (1, 2, 3, 4))
            for name in fields:
                amounts, shares = (over_records(part(name, by))
                                   for part in (world.summed, world.share))
                self.assert_close(world.on_land(maps[name]), ratio(amounts, shares), name)
                amounts, areas = world.total(amounts), world.total(shares)
                self.assert_close(by_type[name], ratio(amounts, areas), name)
                self.assert_close(overall[name], amounts.sum(-1) / areas.sum(-1), name)
            fraction = over_records(world.fraction(by))
            self.assert_close(world.on_land(maps[f"{by}_type_fraction"]), fraction)
            self.assert_close(by_type[f"{by}_type_fraction"],
                              world.total(fraction) / world.land_area.sum())
            amounts, shares = (part("STEM", by).reshape(3, 2, 2, -1).sum(axis=(0, 2))
                               for part in (world.summed, world.share))
            self.assert_close(world.on_land(hours["STEM"]).reshape(2, -1),
                              ratio(amounts, shares))

    def test_4_and_5_a_map_by_type_adds_up_to_the_total_on_any_grid(self):
        for world in worlds():
            target = globe(*world.random.randint(2, 8, 2), west=world.random.uniform(-180, 0))
            path = write_map(self.scratch / "map.nc", world.grid, target)
            keys = dict(fincl=["LEAF", "ROOT", "twice"], by_type="pft", **EACH_RECORD)
            folder = self.run_twice(world, tapes(
                keys, keys | dict(map=str(path)),
                keys | dict(map=str(path), nhtfrq=1, avgflag_pertape="I"),
                define=dict(twice="2 * LEAF")))
            for tape, steps in (1, RECORD), (2, RECORD), (3, 1):
                self.check_product_of_maps(world, read(folder, tape), "pft", steps)

    def test_share_and_if_missing_give_amounts_per_area_of_land(self):
        names = ["STEM", "LAKE", "SNOW"]
        define = {f"{name}_{end}": text.replace("X", name) for name in names for end, text in
                  dict(share="share(X)", amount="if_missing(X * share(X), 0)").items()}
        keys = dict(fincl=list(define), **EACH_RECORD)
        for world in worlds():
            folder = self.run_twice(world, tapes(
                keys, keys | dict(by_type="column"), keys | dict(reduce="total"),
                keys | dict(reduce="mean"), keys | dict(dov2xy=False), define=define))
            maps, by_type, totals, means, vectors = (read(folder, tape) for tape in range(1, 6))
            for name in names:
                for end, part in ("share", world.share), ("amount", world.summed):
                    key, expected = f"{name}_{end}", over_records(part(name))
                    self.assert_close(world.on_land(maps[key]), expected, key)
                    self.assert_close(world.on_land(by_type[key]),
                                      over_records(part(name, "column")), key)
                    self.assert_close(totals[key], world.total(expected), key)
                    self.assert_close(means[key] * world.land_area.sum(), totals[key], key)
                    if name != "LAKE":  # A mask counts only in a cell's mean.
                        self.assert_close(vectors[key].sum(-1), expected.sum(-1), key)


if __name__ == "__main__":
    unittest.main()
