"""The configuration of `./run demo` gives files that examples/plot.py can draw."""

import sys
import unittest

import matplotlib.image
from demo_case import SOURCE, DemoCase, demo_command

PLOT = [sys.executable, "-B", SOURCE / "examples" / "plot.py"]


class Plot(DemoCase):
    def test_it_draws_a_map_and_a_time_series(self):
        config = SOURCE / "examples" / "demo" / "demo.yaml"
        self.run_command(demo_command(config, "--dt", 86400, "--days", 31))
        self.assertEqual(self.run_command(PLOT).stderr, "")
        pixels = matplotlib.image.imread(self.scratch / "demo-output" / "demo.png")[..., :3]
        coloured = pixels.max(axis=2) - pixels.min(axis=2) > 0.2
        middle = coloured.shape[1] * 2 // 3
        self.assertGreater(coloured[:, :middle].mean(), 0.05)
        self.assertGreater(coloured[:, middle:].mean(), 0.005)

    def test_it_says_what_to_do_without_files(self):
        self.assertIn("./run demo", self.run_command(PLOT, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
