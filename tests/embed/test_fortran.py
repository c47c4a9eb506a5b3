"""The Fortran module: runs fortran_checks, and reads what it wrote with netCDF4."""

import os
import unittest
from pathlib import Path

import netCDF4
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from demo_case import MPIEXEC, DemoCase, read_variables, write_domain, write_mesh

CHECKS = os.environ["FORTRAN_CHECKS"]
IDS = np.arange(1, 5)
A = 10 * np.arange(1, 4)
B = np.arange(1, 3)


def on_land(variable):
    values = variable[:].filled(np.nan)
    return values.reshape(*values.shape[:-2], 6)[..., :4].squeeze()


class FortranTest(DemoCase):
    def check(self, name, ranks):
        return self.run_command([MPIEXEC, "-n", ranks, CHECKS, name]).stdout

    def only(self, pattern):
        (path,) = self.scratch.glob(pattern)
        return path

    def test_every_kind_and_layout_round_trips_with_empty_ranks(self):
        for writers, readers in (5, 1), (1, 5):
            self.setUp()
            printed = self.check("write", writers).splitlines()
            self.assertRegex(printed[0], r"^version \d+\.\d+\.\d+$")
            self.assertLessEqual({self.only("*.h0.*").name, self.only("*.r.*").name},
                                 {Path(line[5:]).name for line in printed[1:]})
            self.check_history(self.only("*.h0.*"))
            self.check_restart(self.only("*.r.*"))
            self.check("read", readers)

    def test_a_mesh_goes_from_the_domain_to_the_history(self):
        given = read_variables(write_mesh(self.scratch / "domain.nc"))
        self.check("domain", 2)
        written = read_variables(self.only("*.h0.*"))
        for ours, theirs in dict(lat="yc", lon="xc", lat_bounds="yv", lon_bounds="xv").items():
            assert_array_equal(written[ours], given[theirs][0])

    def check_history(self, path):
        with netCDF4.Dataset(path) as file:
            assert_array_equal(on_land(file["SLICE"]), 100 * IDS + A[:, None] + 2.5)
            assert_array_equal(on_land(file["ACROSS"]), 100 * IDS + 20 + B[:, None] + 0.25)
            assert_array_equal(on_land(file["FIXED"]), 100 * IDS)
            assert_array_equal(on_land(file["SUBNORMAL"]), (1000 * IDS).view(np.float64))
            assert_array_equal(on_land(file["SCALED"]), (3 * 8 + 4) / 2)
            assert_array_equal(on_land(file["SNOW"]), [[6] * 4, [8] * 4])
            assert_array_equal(on_land(file["ZEROED"]), [[6] * 4, [4] * 4])
            self.assertNotIn("HIDDEN", file.variables)
            field = file["SLICE"]
            self.assertEqual((field.units, field.long_name, field.standard_name),
                             ("K", "a slice", "soil_temperature"))
            self.assertEqual((file["a"][:].tolist(), file["a"].units, file["a"].long_name),
                             ([5, 6, 7], "m", "depth"))
            self.assertEqual((file["a"].positive, file["a_bounds"][:].tolist()),
                             ("down", [[4, 6], [6, 7], [7, 9]]))
            self.assertEqual((file.text, file.whole, file.real), ("padded", 7, 0.5))
            self.assertEqual((file.single, int(file.long), file.whole.dtype),
                             (0.25, 2**62 + 1, np.int32))
            self.assertEqual(file["time"].calendar, "360_day")
            self.assertIn("1999-01-01", file["time"].units)

    def check_restart(self, path):
        with netCDF4.Dataset(path) as file:
            self.assertEqual(file["cube"].dimensions, ("gridcell", "b", "a"))
            self.assertEqual((file["cube"].units, file["cube"].long_name), ("K", "a cube"))
        state = read_variables(path)
        table = A + B[:, None]
        expected = dict(
            cube=100 * IDS[:, None, None] + table, table=table, points_last=100 * IDS[:, None] + A,
            spaced=100 * IDS, component=100 * IDS, single=100 * IDS, whole=100 * IDS,
            long=2**40 + IDS, flag=IDS > 2, byte=IDS == 2, counter=42, answer=1,
            temporary=2 * (100 * IDS[:, None] + A + 1), owner=[2, 3, 3, 4, 4, 4])
        for name, values in expected.items():
            assert_array_equal(state[name], values, name)

    def test_domain_file(self):
        source = read_variables(write_domain(self.scratch / "domain.nc", rows=2, columns=2))
        self.check("domain", 4)
        land = source["mask"] == 1
        found = read_variables(self.only("*.h0.*"))
        assert_array_equal(found["ID"][0][land], np.flatnonzero(land) + 1)
        for name, original in ("LAT", "yc"), ("LON", "xc"), ("FRAC", "frac"):
            assert_allclose(found[name][0][land], source[original][land])
        for name, mark in ("HOSTS_MARK", -1), ("OWN_MARK", -2), ("FIXED_MARK", -4):
            assert_allclose(found[name].reshape(land.shape)[land],
                            [1e36 if value == mark else value for value in (-1, -2, -4)])
        assert_allclose(found["area"][land], source["area"][land] * 6371.22**2, 1e-6)
        self.assertIn("landfrac: true", self.only("*.fields.yaml").read_text())

    def test_totals_by_type_of_a_defined_field(self):
        self.check("computed", 2)
        land = 2e6 * IDS / 4
        with netCDF4.Dataset(self.only("*.h0.*")) as file:
            self.assertEqual(dict(zip(file["pft_type"][:], file["pft_type_name"][:])),
                             {3: "", 7: "oak"})
            assert_allclose(file["twice"][0], [2 * 10 * 0.5 * land.sum(), 2 * 0.25 * IDS @ land])

    def test_a_start_from_another_grid_and_from_its_result(self):
        self.assertIn("gridcell: 5 points had a like donor", self.check("interpolate", 4))

    def test_mistakes_reach_every_rank(self):
        self.check("mistakes", 3)
        for path in self.scratch.glob("component.*.h0.*"):
            with netCDF4.Dataset(path) as file:
                assert_array_equal(on_land(file["SECOND"]), 2)

    def test_an_error_without_stat_stops_the_program(self):
        result = self.run_command([MPIEXEC, "-n", 1, CHECKS, "no_stat"], status=1)
        self.assertRegex(result.stderr, "landio: .*absent.yaml")


if __name__ == "__main__":
    unittest.main()
