"""Totals that a scientist would compare, from ten days of the demo under land use."""

import unittest

import netCDF4
import numpy as np
from demo_case import DemoCase, write_domain
from maps import globe, write_map
from numpy.testing import assert_allclose
from world import read, tapes

STEPS = 80
DEFINE = dict(
    water="H2OSNO + SOILWATER", snow="sum(SNO_T[1:2]) + sum(SNO_T[3:5])",
    ground="where(TBOT > 0, TG, TG_LAKE)", sunny="where(FSDS > 300, GPP, missing)",
    sunny_or_0="where(FSDS > 300, GPP, 0)")


class DemoTotals(DemoCase):
    def test_they_agree(self):
        path = write_map(self.scratch / "map.nc", globe(6, 8), globe(4, 5, west=-180))
        total = dict(nhtfrq=STEPS, reduce="total")
        by_pft = dict(nhtfrq=STEPS, fincl=["TLAI"], by_type="pft")
        sunny = ["sunny", "sunny_or_0"]
        config = tapes(
            total | dict(fincl=["water", "H2OSNO", "SOILWATER", "snow", "SNO_T", "ground", "TG"]),
            total | dict(fincl=sunny, region=dict(lat=[-50, 50], lon=[0, 50])),
            total | by_pft, by_pft, by_pft | dict(map=str(path)), define=DEFINE)
        domain = write_domain(self.scratch / "domain.nc")
        with netCDF4.Dataset(domain, "a") as file:
            file["area"][:] = globe(6, 8)["area"].reshape(6, 8)
        self.run_demo(self.scratch, config, "--domain", domain, "--dt", 10800, "--steps", STEPS,
                      "--land-use", ranks=None)
        totals, region, by_type, *maps = (read(self.scratch, n) for n in range(1, 6))

        def summed(tape, per_area):
            return 1e6 * np.nansum(per_area * tape["area"] * tape["landfrac"], axis=(-2, -1))

        # Bare ground also lies on lakes and ice, which have no leaves.
        by_plant = [(summed(tape, tape["TLAI"] * tape["pft_type_fraction"])[:, 1:],
                     by_type["TLAI"][:, 1:]) for tape in maps]
        for row, (found, expected) in enumerate([
                (totals["water"], totals["H2OSNO"] + totals["SOILWATER"]),
                (totals["snow"], totals["SNO_T"].sum()), (totals["ground"], totals["TG"]),
                (region["sunny"], region["sunny_or_0"]), *by_plant]):
            with self.subTest(row):
                self.assertGreater(np.max(expected), 0)
                assert_allclose(found, expected, 1e-11)


if __name__ == "__main__":
    unittest.main()
