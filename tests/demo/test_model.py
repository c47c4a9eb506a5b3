"""The demo is a fair stand-in for ELM: its subgrid, its garbage and its climate."""

import unittest

import numpy as np
import xarray as xr
from demo_case import DemoCase, read_variables, write_domain


class Model(DemoCase):
    def test_subgrid_garbage_and_climate_on_the_built_in_grid(self):
        config = {"hist_nhtfrq": -24, "restart_option": "end"}
        run = self.run_demo(self.scratch, config, "--dt", 21600, "--days", 1, ranks=2)
        self.assertEqual(run.stderr, "")

        path = self.scratch / "case.elm.r.2000-01-02-00000.nc"
        with xr.open_dataset(path, decode_cf=False) as restart:
            for level, ratio in dict(topounit=1, landunit=4.3, column=16.3, pft=32.3).items():
                per_cell = restart.sizes[level] / restart.sizes["gridcell"]
                self.assertAlmostEqual(per_cell, ratio, delta=0.05)
        state = read_variables(path)
        inactive = state["PFT_ACTIVE"] == 0
        self.assertTrue(np.isnan(state["SEEDC"][inactive]).any())
        self.assertTrue(np.isfinite(state["SEEDC"][~inactive]).all())

        day = xr.load_dataset(self.scratch / "case.elm.h0.2000-01-02-00000.nc").isel(time=0)
        siberia, amazon, pacific = (
            day.sel(lat=lat, lon=lon) for lat, lon in [(64, 110), (-4, -62), (0, -150)]
        )
        self.assertTrue(np.isnan(pacific.TSA))
        self.assertTrue(220 < siberia.TSA < 265 < 290 < amazon.TSA < 315)
        self.assertTrue(siberia.GPP == 0 < amazon.GPP)
        self.assertTrue(np.isfinite(siberia.SNO_T[0]) and np.isnan(amazon.SNO_T).all())
        self.assertGreater(day.topo.sel(lat=32, lon=86), 4000)
        np.testing.assert_allclose(amazon.ZSOI, day.levgrnd, rtol=1e-6)
        self.assertAlmostEqual(float((day.area * day.landfrac).sum()), 149e6, delta=10e6)

    def test_weights_change_only_with_land_use(self):
        domain = write_domain(self.scratch / "domain.nc")
        config = {"restart_option": "ndays", "restart_n": 1}
        for flags in ([], ["--land-use"]):
            folder = self.scratch / f"run{len(flags)}"
            self.run_demo(folder, config, "--domain", domain, "--dt", 43200, "--days", 2, *flags)
            first, second = (read_variables(path) for path in sorted(folder.glob("*.r.*")))
            for name in ("PFT_SHARE", "LANDUNIT_SHARE"):
                self.assertEqual(np.array_equal(first[name], second[name]), not flags, name)
                self.assertAlmostEqual(first[name].sum(), second[name].sum(), places=9)


if __name__ == "__main__":
    unittest.main()
