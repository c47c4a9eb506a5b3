"""Every recipe of the manual gives what it says, and examples/plot.py can draw that."""

import re
import shutil
import sys
import unittest

import matplotlib.image
import netCDF4
import numpy as np
from demo_case import BIN, SOURCE, DemoCase, demo_command, names_in, write_domain

RECIPES = dict(re.findall(r"^## ([^\n]+)\n\n```\w+\n(.*?)```",
                          (SOURCE / "docs" / "recipes.md").read_text(), re.M | re.S))
PLOT = [sys.executable, "-B", SOURCE / "examples" / "plot.py"]
EVERY_STEP = "hist_fincl3: [TSA]\nhist_nhtfrq(3): 1\nhist_mfilt(3): 9999\n"


class Recipes(DemoCase):
    def cook(self, text, days, dt=21600, shape=(6, 8), folder="."):
        write_domain(self.scratch / "domain.nc", *shape)
        (self.scratch / "land.yaml").write_text(f"output_dir: {folder}\n{text}")
        self.run_command(demo_command("land.yaml", "--domain", "domain.nc", "--dt", dt,
                                      "--days", days))

    def file(self, pattern):
        (path,) = self.scratch.glob(pattern)
        file = netCDF4.Dataset(path)
        self.addCleanup(file.close)
        return file

    def coloured_shares(self, picture, rows):
        pixels = matplotlib.image.imread(self.scratch / picture)[..., :3]
        return [panel.mean() for row in np.array_split(np.ptp(pixels, axis=2) > 0.2, rows)
                for panel in np.array_split(row, 2, axis=1)]

    def test_every_recipe_has_a_test(self):
        for title in RECIPES:
            self.assertIn("test_" + re.sub(r"\W", "_", title.lower()), dir(self))
        self.assertEqual(len(RECIPES), 11)

    def test_watch_a_spin_up(self):
        self.cook(RECIPES["Watch a spin-up"], 730, dt=86400)
        carbon = self.file("*.h0.*")["TOTSOMC"]
        self.assertEqual((carbon.dimensions, carbon.shape, carbon.units), (("time",), (2,), "gC"))
        self.assertGreater(carbon[:].min(), 1e14)

    def test_maps_by_plant_type(self):
        self.cook(RECIPES["Maps by plant type"], 31)
        file = self.file("*.h1.*")
        self.assertEqual(file["GPP"].dimensions, ("time", "pft_type", "lat", "lon"))
        self.assertEqual(len(file["pft_type_name"]), len(file["pft_type"]))
        np.testing.assert_allclose(file["pft_type_fraction"][0].sum(0).compressed(), 1, 1e-5)

    def test_cmip_series(self):
        shutil.copy(SOURCE / "examples" / "cmip.yaml", self.scratch)
        self.cook(RECIPES["CMIP series"], 59)
        gpp = self.file("case.elm.h1.gpp.*")["gpp"]
        self.assertEqual((gpp.units, len(gpp)), ("kg m-2 s-1", 2))
        np.testing.assert_array_equal(self.file("case.elm.h1.tsl.*")["tsl"][0],
                                      self.file("*.h0.2000-01.nc")["TSOI"][0])

    def test_towers(self):
        (self.scratch / "towers.csv").write_text("name,lat,lon\nA,44,46\nB,-16,2\nC,74,271\n")
        self.cook(RECIPES["Towers"], 2, dt=1800)
        heat = self.file("*.h1.*")["FSH"]
        self.assertEqual((heat.dimensions, heat.shape), (("time", "site"), (48, 3)))
        self.assertEqual(self.run_command([*PLOT, "."]).stdout, "case.png\n")
        self.assertGreater(self.coloured_shares("case.png", 1)[0], 0.005)

    def test_one_tower(self):
        self.cook("caseid: global\nrestart_option: end\n", 1)
        with netCDF4.Dataset(write_domain(self.scratch / "tower.nc"), "a") as file:
            file["mask"][:] = file["frac"][:] = np.arange(48).reshape(6, 8) == 39
            file["yc"][4] = 42.5
        (self.scratch / "land.yaml").write_text(f"output_dir: run\n{RECIPES['One tower']}")
        log = self.run_command(demo_command("land.yaml", "--domain", "tower.nc", "--days", 3))
        self.assertIn("the cell at lat 45, lon 315", log.stdout)
        file = self.file("run/*.h0.2000-*")
        self.assertEqual(file["time"].units, "days since 2000-01-01 00:00:00 -05:00")
        self.assertEqual(list(file["mcsec"][:2]), [1800, 3600])
        self.assertEqual(file["FSH"][:].count(), 3 * 48 - 10)
        self.assertEqual(self.run_command([*PLOT, "run", "--field", "FSH"]).stdout,
                         "run/case.png\n")
        self.assertTrue(0.005 < self.coloured_shares("run/case.png", 1)[0] < 0.1)  # A line.

    def test_a_daily_cycle(self):
        self.cook(RECIPES["A daily cycle"] + EVERY_STEP, 59, dt=10800)
        cycle = self.file("*.h1.*")["TSA"]
        self.assertEqual(cycle.dimensions, ("time", "hour", "lat", "lon"))
        steps = self.file("*.h2.*")["TSA"][:].reshape(59, 8, 6, 8)
        np.testing.assert_allclose(cycle[0].compressed(), steps.mean(0).compressed(), 1e-5)

    def test_extremes(self):
        self.cook(RECIPES["Extremes"] + EVERY_STEP, 31)
        month, days = self.file("*.h1.*"), self.file("*.h2.*")["TSA"][:].reshape(31, 4, 6, 8)
        for name, expected in (("tasmax", days.max(1).mean(0)), ("tasmax_max", days.max((0, 1))),
                               ("frost_days", (days.min(1) < 273.15).sum(0))):
            np.testing.assert_allclose(month[name][0].compressed(), expected.compressed(), 1e-5)

    def test_a_new_grid(self):
        self.cook("caseid: spinup\nrestart_option: end\n", 1)
        self.cook(RECIPES["A new grid"] + "restart_option: end\n", 1, shape=(9, 12))
        self.cook("finidat: on_new_grid.nc\nrestart_option: end\n", 1, shape=(9, 12),
                  folder="later")
        first, later = self.file("case.elm.r.*"), self.file("later/case.elm.r.*")
        self.assertEqual(len(first.dimensions["gridcell"]), 72)
        self.assertEqual(first["T_SOIL"].checksum, later["T_SOIL"].checksum)

    def test_smaller_files(self):
        self.cook("", 31, dt=86400, shape=(24, 36), folder="plain")
        self.cook(RECIPES["Smaller files"], 31, dt=86400, shape=(24, 36), folder="small")
        plain, small = self.file("plain/*.h0.*"), self.file("small/*.h0.*")
        sizes = [(self.scratch / file.filepath()).stat().st_size for file in (plain, small)]
        self.assertLess(sizes[1], sizes[0] / 2)
        self.assertTrue(0 < abs(small["TSA"][:] - plain["TSA"][:]).max() <= 0.002)
        np.testing.assert_allclose(small["FSH"][:].compressed(), plain["FSH"][:].compressed(), 5e-4)

    def test_compare_two_runs(self):
        command = [BIN / "landio", *RECIPES["Compare two runs"].split()[1:]]
        self.cook("", 31, dt=86400, folder="control")
        for bits, status, verdict in (12, 0, "CLOSE"), (5, 1, "DIFFERENT"):
            self.cook(f"caseid: other\noverwrite: true\nhist_keepbits: {bits}\n", 31, dt=86400,
                      folder="experiment")
            last = self.run_command(command, status=status).stdout.splitlines()[-1]
            self.assertTrue(last.startswith(f"{verdict}: 1 of 1 files"), last)

    def test_add_a_field_to_a_running_case(self):
        self.cook("", 31, folder="unbroken")
        self.cook("restart_option: end\n", 20, folder="run")
        self.cook(RECIPES["Add a field to a running case"], 11, folder="run")
        self.assertEqual(len(self.file("run/*.h1.2000-01-22-00000.nc")["H2OSNO"]), 11)
        self.assert_same_files(self.scratch / "unbroken", self.scratch / "run", "*.h0.*")

    def test_the_demo_draws_two_maps_a_total_and_a_cycle(self):
        config = SOURCE / "examples" / "demo" / "demo.yaml"
        self.run_command(demo_command(config, "--dt", 3600, "--days", 31))
        self.assertEqual(self.run_command(PLOT).stderr, "")
        shares = self.coloured_shares("demo-output/demo.png", 2)
        for share, least in zip(shares, (0.05, 0.02, 0.002, 0.002), strict=True):
            self.assertGreater(share, least)
        self.assertEqual(names_in(self.scratch / "demo-output", "*.png"), ["demo.png"])
        self.assertIn("no tape holds", self.run_command([*PLOT, "--field", "X"], status=1).stderr)

    def test_the_plot_says_what_to_do_without_files(self):
        self.assertIn("./run demo", self.run_command(PLOT, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
