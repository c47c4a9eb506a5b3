"""A set that landio 1.1.0 wrote within a day and an interval, before sums carried shares.

It is the folder `run` after the job (WORLD, "run", CONFIG, 1, STORED_STEP) with that release.
"""

import shutil
import unittest

import netCDF4
import numpy as np
from demo_case import SOURCE
from world import World, WorldCase, ratio, read, tapes

STORED = SOURCE / "tests" / "fixtures" / "sums-1.1.0"
STORED_STEP = 6
WORLD = World(0, 16, 2, 3)
BY_TYPE = dict(fincl=["STEM"], nhtfrq=8, by_type="pft")
VECTORS = dict(fincl=["LEAF"], nhtfrq=4, mfilt=3, dov2xy=False)
CONFIG = tapes(
    BY_TYPE, BY_TYPE | dict(map="map.nc"), dict(fincl=["STEM"], nhtfrq=8, reduce="mean"),
    dict(fincl=["both", "peak"], nhtfrq=8, reduce="total"), VECTORS, VECTORS | dict(split=True),
    dict(fincl=["AIR"], nhtfrq=8, dates=[None, "2000-01-04"]),
    define=dict(both="STEM + AIR", peak="daily_max(LEAF)")) | dict(restart_option="end")


class StoredSet(WorldCase):
    def test_it_continues(self):
        folder = shutil.copytree(STORED, self.scratch / "run")
        shutil.move(folder / "map.nc", self.scratch)
        later = CONFIG | dict(start_type="continue")
        # The first job ends within the same interval, which must stay as it began.
        log = self.replay((WORLD, "run", later, 3, 7), (WORLD, "run", later, 1, 16)).stderr
        self.assertIn("2000-01-04-00000 lies inside an interval", log)

        def unweighted_then_weighted(amounts, shares):
            plain = np.ma.masked_invalid(ratio(amounts, shares)[:8]).mean(0).filled(np.nan)
            return np.array([plain, ratio(amounts[8:].sum(0), shares[8:].sum(0))])

        by_type = unweighted_then_weighted(WORLD.summed("STEM", "pft"), WORLD.share("STEM", "pft"))
        self.assert_close(WORLD.on_land(read(folder, 1)["STEM"]), by_type)
        self.assert_close(read(folder, 3)["STEM"], unweighted_then_weighted(
            WORLD.total(WORLD.summed("STEM")), WORLD.total(WORLD.share("STEM"))))
        self.assert_close(read(folder, 2)["STEM"], [
            WORLD.total(np.nan_to_num(by_type[0])) / WORLD.total(~np.isnan(by_type[0])),
            WORLD.total(WORLD.summed("STEM", "pft")[8:]).sum(0)
            / WORLD.total(WORLD.share("STEM", "pft")[8:]).sum(0)])

        # Steps before the restart keep the totals that they had, on the smaller area.
        totals = read(folder, 4)
        both = WORLD.summed("STEM") + WORLD.summed("AIR")
        both[:STORED_STEP] = (WORLD.summed("STEM")
                              + WORLD.mean("AIR") * WORLD.share("STEM"))[:STORED_STEP]
        self.assert_close(totals["both"], WORLD.total(both).reshape(2, 8).mean(1))
        leaf = np.ma.masked_invalid(WORLD.mean("LEAF"))
        shares = np.ma.masked_equal(WORLD.share("LEAF"), 0)
        peaks = [WORLD.total((leaf[end - 4:end].max(0) * shares[first:end].mean(0)).filled(0))
                 for first, end in ((3, 4), (STORED_STEP, 8), (8, 12), (12, 16))]
        self.assert_close(totals["peak"], np.reshape(peaks, (2, 2)).mean(1))

        # A part-filled file cannot gain the weights, and the next one has them.
        for pattern in "*.h4.*", "*.h5.*":
            for path, records, has_weights in zip(sorted(folder.glob(pattern)), (3, 1), (0, 1),
                                                  strict=True):
                with netCDF4.Dataset(path) as file:
                    self.assertEqual(len(file["LEAF"]), records)
                    self.assertEqual("PFTS_WTGCELL" in file.variables, has_weights)
                    self.assertGreater(file["LEAF"][-1].min(), 1)


if __name__ == "__main__":
    unittest.main()
