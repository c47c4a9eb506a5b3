"""Runs every sub-command of landio-bench at a tiny size. Asserts nothing about time."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TABLE = Path(__file__).parents[2] / "bench" / "table.py"
FIELDS = """
axes: {levgrnd: 3}
fields:
  - {name: GPP, level: pft, units: gC/m^2/s}
  - {name: TSOI, level: column, axis: levgrnd}
  - {name: TBOT, level: topounit}
  - {name: TWS, level: gridcell, avgflag: I}
  - {name: WASTEHEAT, level: landunit}
  - {name: UNUSED, level: column, default: false}
"""


class Bench(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "fields.yaml").write_text(FIELDS)
        self.scratch = self.folder / "a \"scratch\" folder"
        self.scratch.mkdir()

    def call(self, *arguments, ranks=2):
        command = [os.environ["MPIEXEC"], "-n", str(ranks), os.environ["LANDIO_BENCH"], *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120)

    def measure(self, command, *arguments, ranks=2, grid="6x8"):
        once = [] if command == "memory" or "--repeats" in arguments else ["--repeats", "1"]
        done = self.call(command, "--grid", grid, "--dir", self.scratch, "--json", *once,
                         *arguments, ranks=ranks)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(list(self.scratch.iterdir()), [])
        (self.folder / f"{command}-small.json").write_text(done.stdout)
        return json.loads(done.stdout)

    def time_the_demo(self, row, *arguments):
        programs = Path(os.environ["LANDIO_BENCH"]).parent
        result = subprocess.check_output(
            [sys.executable, TABLE.with_name("whole_runs.py"), row, programs, "--repeats", "1",
             "--mpiexec", os.environ["MPIEXEC"], "--fields", "fields.yaml", *arguments],
            cwd=self.folder, timeout=120)
        (self.folder / f"demo-{row}-small.json").write_bytes(result)

    def assert_checked(self, result, *names):
        self.assertEqual(set(result["details"]) - {"pio"}, set(names))
        for name, details in result["details"].items():
            self.assertIs(details["checked"], True)
            self.assertLessEqual(details["min"], result[name])
            self.assertLessEqual(result[name], details["max"])

    def test_every_row_reaches_the_table(self):
        few = ("--fields", "fields.yaml")
        write = self.measure("write", *few, "--repeats", "2")
        self.assert_checked(write, "landio", "plain", "floor")
        self.assertEqual(write["details"]["floor"]["file_bytes"], 7 * 6 * 8 * 4)

        self.assert_checked(self.measure("split", *few), "landio", "unsplit")

        sample = self.measure("sample", *few, "--repeats", "2")
        for part in sample, sample["tenth_active"]:
            self.assert_checked(part, "landio", "floor", "plain_loop")

        self.assert_checked(self.measure("computed", *few), "landio", "defined", "totals")

        restart = self.measure("restart", grid="3x4")
        self.assertEqual(restart["workload"]["fields"], 500)
        self.assert_checked(restart, "landio", "floor")
        self.assert_checked(restart["verified"], "landio", "floor")
        self.assert_checked(restart["read"], "landio")

        interpolate = self.measure("interpolate", grid="15x20")
        self.assert_checked(interpolate, "landio", "plain", "tenth")
        self.assert_checked(interpolate["search"], "landio", "tenth")

        self.assertIs(self.measure("memory", *few)["details"]["landio"]["checked"], True)
        self.assert_checked(self.measure("async", *few), "landio", "synchronous", "without")
        self.assert_checked(self.measure("tower", *few, ranks=1), "landio", "without", "netcdf")
        self.assert_checked(self.measure("towers", *few), "landio", "without", "alone")
        self.time_the_demo("tower", "--years", "0.01")
        self.time_the_demo("records")
        self.assert_checked(self.measure("compress", *few), "landio", "lossless", "rounded",
                            "nccopy")

        scale = self.measure("scale", *few)
        for part in scale, scale["set_up"]:
            self.assert_checked(part, "landio", "ten_times_cells", "ten_times_fields")

        sites = self.measure("sites", *few)
        self.assert_checked(sites, "landio", "global")
        self.assert_checked(sites["set_up"], "sites_5000", "sites_50000")

        self.scratch = self.scratch.rename(self.folder / "plain")  # ncremap mangles quotes.
        self.assert_checked(self.measure("map", *few), "landio", "ncremap")

        chart = self.folder / "chart.png"
        table = subprocess.check_output([sys.executable, TABLE, self.folder, "--chart", chart],
                                        text=True)
        for row in ("Write a record", "a tenth active", "Restart write", "Memory per rank",
                    "pio_async", "10x the fields", "50,000 sites", "hist_keepbits",
                    "50 defined fields", "global totals", "split", "hist_map", "donors",
                    "nccopy", "plain store", "NetCDF-C", "170 towers", "20 years", "ten records"):
            self.assertIn(row, table)
        self.assertTrue(chart.read_bytes().startswith(b"\x89PNG"))

    def test_generated_fields_have_elms_shape_and_a_rank_may_be_empty(self):
        result = self.measure("sample", "--only", "landio", ranks=3, grid="2x2")
        self.assert_checked(result, "landio")
        workload = result["workload"]
        self.assertEqual([workload[key] for key in ("gridcells", "fields", "planes")],
                         [2, 533, 1541])

    def test_subgrid_has_elms_ratios(self):
        result = self.measure("sample", "--fields", "fields.yaml", "--only", "floor", grid="96x144")
        sizes, active = result["workload"], result["tenth_active"]["workload"]
        for level, ratio in ("landunits", 4.3), ("columns", 16.3), ("pfts", 32.3):
            self.assertAlmostEqual(sizes[level] / sizes["gridcells"], ratio, delta=0.01)
        for level in "columns", "pfts":
            self.assertAlmostEqual(active[f"active_{level}"] / sizes[level], 0.1, delta=0.01)

    def test_mistakes_are_named(self):
        for arguments, status, word in ((["--only", "landoi"], 2, "landoi"),
                                        (["--domain", "absent.nc"], 1, "absent.nc"),
                                        (["--grid", "2x2", "--dir", "absent"], 1, "--dir")):
            with self.subTest(arguments):
                done = self.call("write", *arguments)
                self.assertEqual(done.returncode, status)
                self.assertIn(word, done.stderr)


if __name__ == "__main__":
    unittest.main()
