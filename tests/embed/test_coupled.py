"""The coupled example: two land instances on some of a driver's ranks."""

import unittest

import netCDF4
import numpy as np

from demo_case import BIN, MPIEXEC, SOURCE, DemoCase, names_in, read_variables

CONFIG = (SOURCE / "examples/coupled/coupled.yaml").read_text()
LAND = np.array([2, 3, 7, 8, 10])


class CoupledTest(DemoCase):
    def couple(self, name, ranks, steps, start_type="startup"):
        folder = self.scratch / name
        folder.mkdir(exist_ok=True)
        (folder / "coupled.yaml").write_text(CONFIG.replace("startup", start_type))
        command = [MPIEXEC, "-n", ranks, BIN / "landio-coupled", "coupled.yaml", steps, 31]
        self.run_command(command, folder)
        return folder

    def test_continues_bit_for_bit_on_other_ranks(self):
        straight = self.couple("straight", ranks=2, steps=96)
        self.check_values(straight)

        # Six land ranks for five cells. The run outlives its alarm, at step 62, by three steps.
        broken = self.couple("broken", ranks=7, steps=65)
        for suffix in "_0001", "_0002":
            self.assertIn(f"coupled.elm{suffix}.r.2000-01-02-25200.nc",
                          (broken / f"rpointer.lnd{suffix}").read_text())
        self.couple("broken", ranks=3, steps=34, start_type="continue")
        for pattern in "*_0001.h0.*", "*_0001.h1.*", "*_0002.h0.*", "*.r.*", "*.step96.nc":
            self.assert_same_files(straight, broken, pattern)

    def check_values(self, folder):
        first, second = (folder / names_in(folder, f"*_000{i}.h0.*")[0] for i in (1, 2))
        with netCDF4.Dataset(first) as file, netCDF4.Dataset(second) as warmer:
            self.assertIn("days since 1850-01-01", file["time"].units)
            self.assertEqual(file["time_bounds"][0].tolist(), [150 * 365, 150 * 365 + 1])
            self.assertEqual(file.ltype_vegetated_or_bare_soil, 1)
            np.testing.assert_allclose(file["landfrac"][:].ravel()[LAND - 1], 0.1 * LAND, 1e-6)
            np.testing.assert_allclose(file["ZSOI"][:, 0, 1], [0.1, 0.4, 0.9, 1.6], 1e-6)
            np.testing.assert_allclose(file["TSOI"][0, 0].ravel()[LAND - 1],
                                       [mean_top_soil(100 * i) for i in LAND], 1e-7)
            self.assertTrue((warmer["TSOI"][0] > file["TSOI"][0]).all())
            self.assertTrue(0 < file["SNO_T"][0].count() <= 3 * len(LAND))
        state = read_variables(folder / "finidat_0001.step96.nc")
        self.assertAlmostEqual(state["co2"].item(), 370 * 1.00001**97, places=9)
        self.assertGreater(state["height"].size, len(LAND))


def mean_top_soil(height):
    """The first day's mean of the top soil layer, which lies under up to three of snow."""
    layers, snow, samples = [275] * 4, 0, []
    for step in range(49):
        above = 272 + 9 * np.sin(0.13 * step) - 0.004 * height
        if layers[3] < 273.15 and above < 268:
            snow = min(snow + 1, 3)
        if above > 274:
            snow = max(snow - 1, 0)
        for j in range(3 - snow, 4):
            above = layers[j] = layers[j] + 0.3 * (above - layers[j])
        samples.append(layers[3])
    return np.mean(samples[1:])


if __name__ == "__main__":
    unittest.main()
