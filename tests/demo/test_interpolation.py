"""Starts the demo from restarts of other grids, and compares with a search of every pair."""

import json
import tempfile
import unittest
from pathlib import Path

import netCDF4
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from demo_case import BIN, DemoCase, differing_variables, read_variables, write_config, write_mesh

FILL = 1e36
PREFIX = dict(gridcell="grid", landunit="land", column="cols", pft="pfts")
TYPES = dict(gridcell=[], landunit=["ityplun"], column=["ityplun", "ityp"],
             pft=["ityplun", "itypcol", "itypveg"])
STATE = dict(T_SOIL="column", T_SNOW="column", SNLSNO="column", SOILC="column", TLAI="pft")
LENT = ["LANDUNIT_SHARE", "PFT_SHARE", "PFT_ACTIVE", "pfts1d_wtxy", "pfts1d_itypveg"]
SOIL, LAKE = 1, 5


def write_grid(path, lat, lon):
    """Every fifth cell is ocean."""
    lon, lat = np.meshgrid(np.asarray(lon, float), np.asarray(lat, float))
    mask = (np.arange(lat.size).reshape(lat.shape) % 5 != 4).astype("i4")
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("nj", lat.shape[0])
        file.createDimension("ni", lat.shape[1])
        for name, values in dict(xc=lon, yc=lat, mask=mask, frac=1.0 * mask).items():
            file.createVariable(name, values.dtype, ("nj", "ni"))[:] = values
    return path


def points_of(file, level):
    def read(suffix):
        return file[f"{PREFIX[level]}1d_{suffix}"]
    lat = np.radians(read("lat").astype(float))
    kinds = np.array([np.zeros(len(lat)), *map(read, TYPES[level])]).T
    active = np.full(len(lat), True) if level == "gridcell" else read("active") > 0
    return lat, np.radians(read("lon").astype(float)), kinds, active


def brute_force(source, target, level):
    """Each point's donor or -1, and the line that the log should have."""
    lat, lon, kinds, active = points_of(source, level)
    is_bare = np.zeros(len(lat), bool)
    if level != "gridcell":
        is_bare = active & (kinds[:, 1] == SOIL) & (level != "pft" or kinds[:, 3] == 0)
    alike = {tuple(kind): (kinds == kind).all(axis=1) for kind in np.unique(kinds, axis=0)}
    donors, fell_back, idle, farthest = [], 0, 0, 0

    def nearest(y, x, allowed, reach=4):
        places = np.flatnonzero(allowed)
        angle = 2 * np.arcsin(np.sqrt(np.minimum(1, np.sin((lat[places] - y) / 2)**2 + (
            np.cos(y) * np.cos(lat[places]) * np.sin((lon[places] - x) / 2)**2))))
        if len(places) == 0 or angle.min() > reach:
            return None
        return places[np.argmax(angle <= angle.min() + 1e-11)], angle.min()

    for y, x, kind, is_active in zip(*points_of(target, level)):
        like = alike.get(tuple(kind), np.zeros(len(lat), bool))
        found = nearest(y, x, like & active) if is_active else nearest(y, x, like & ~active, 1e-6)
        idle += not (found or is_active)
        if is_active and not found and (level == "pft" or kind[1] == SOIL):
            found = nearest(y, x, is_bare)
            fell_back += found is not None
        donors.append(found[0] if found else -1)
        farthest = max(farthest, found[1] if found else 0)
    without = donors.count(-1)
    return np.array(donors), (
        f"{level}: {len(donors) - fell_back - without} points had a like donor, {fell_back} fell "
        f"back to bare soil, {without - idle} had none{f', and {idle} inactive' * (idle > 0)}.*"
        f"distance is {6371.22 * farthest:.1f} km")


def cohorts_of(file, name):
    return np.split(file[name], np.cumsum(file["cohort_count"]))


class Interpolation(DemoCase):
    @classmethod
    def setUpClass(cls):
        """The source has both poles, longitudes from -180, and values that tell every point."""
        folder = tempfile.TemporaryDirectory(prefix="landio-")
        cls.addClassCleanup(folder.cleanup)
        case = cls()
        case.scratch = Path(folder.name)
        cls.coarse = write_grid(case.scratch / "coarse.nc", range(-90, 91, 30),
                                range(-180, 180, 40))
        # Some of its cells lie on those, and many halfway between two.
        cls.fine = write_grid(case.scratch / "fine.nc", [-90, -75, -30, -2, 0, 15, 61, 89, 90],
                              [0, 20, 40, 95, 160, 179, 181, 200, 260, 300, 340, 359])
        case.run_demo(case.scratch, dict(restart_option="end", hist_empty_htapes=True),
                      "--domain", cls.coarse, "--dt", 21600, "--days", 2, ranks=2)
        (cls.source,) = case.scratch.glob("*.r.*")
        with netCDF4.Dataset(cls.source, "r+") as file:
            for name in "T_SOIL", "T_SNOW", "SOILC", "TLAI", "COHORT_HEIGHT":
                variable = file[name]
                variable[:] = 1 + np.random.default_rng(1).random(variable.shape)
            file["CO2"][...] = 555
        case.run_command([BIN / "landio", "seal", cls.source])

    def start(self, source, domain, *arguments, ranks=1, status=0, **keys):
        config = dict(finidat_interp_source=str(source), finidat_interp_dest="result.nc",
                      hist_empty_htapes=True) | keys
        return self.run_demo(self.scratch, config, "--domain", domain,
                             *(arguments or ("--steps", 0)), ranks=ranks, status=status)

    def result(self):
        return read_variables(self.scratch / "result.nc")

    def foreign(self, changes, data_model="NETCDF4", flags=None, sizes=None):
        """A copy with nothing of landio's, and like CTSM's no topounits. None drops a variable."""
        path = self.scratch / "foreign.nc"
        values = read_variables(self.source) | changes
        with (netCDF4.Dataset(self.source) as old,
              netCDF4.Dataset(path, "w", format=data_model) as new):
            for name, dimension in old.dimensions.items():
                if name != "topounit":
                    new.createDimension(name, (sizes or {}).get(name, len(dimension)))
            for name, variable in old.variables.items():
                if "topo" in name or values[name] is None:
                    continue
                new.createVariable(name, values[name].dtype, variable.dimensions)
                new[name][...] = values[name]
            for name, flag in (flags or {}).items():
                new[name].interpinic_flag = np.int32(flag)
        return path

    def cold_values(self, domain):
        self.start(self.foreign({}, flags=dict.fromkeys([*STATE, *LENT[:3]], 3)), domain)
        return self.result()

    def assert_brute_force(self, source_path, log, cold):
        source, result = read_variables(source_path), self.result()
        donors = {}
        for level in PREFIX:
            donors[level], line = brute_force(source, result, level)
            self.assertRegex(log, line)
        for name, level in STATE.items():
            expected = source[name][donors[level]]
            expected[donors[level] < 0] = cold[name][donors[level] < 0]
            assert_array_equal(result[name], expected, name)
        for name in LENT:
            assert_array_equal(result[name], cold[name], name)
        for name in "COHORT_HEIGHT", "COHORT_AGE":
            cohorts = cohorts_of(source, name)
            items = np.concatenate([cohorts[d] for d in donors["pft"]])
            fill = -9999 if result[name].dtype.kind == "i" else 1e36
            assert_array_equal(result[name], items if len(items) else [fill])
        assert_array_equal(result["cohort_count"], [len(cohorts[d]) for d in donors["pft"]])
        self.assertEqual(result["CO2"], 555)
        return donors

    def test_any_layout_gives_the_nearest_like_point(self):
        cold = self.cold_values(self.fine)
        self.assert_brute_force(self.source, self.start(self.source, self.fine).stdout, cold)
        self.assertGreater(len(self.result()["COHORT_AGE"]), 100)
        first = (self.scratch / "result.nc").rename(self.scratch / "first.nc")
        for ranks, keys in (3, {}), (5, dict(nsegspc=1, pio_numiotasks=2,
                                             pio_buffer_size_limit=4096)):
            self.start(self.source, self.fine, ranks=ranks, **keys)
            self.assertEqual(first.read_bytes(), (self.scratch / "result.nc").read_bytes())

    def test_a_foreign_source_with_other_types_on_an_unstructured_grid(self):
        mesh = write_mesh(self.scratch / "mesh.nc")
        cold, old = self.cold_values(mesh), read_variables(self.source)
        changes = {f"{prefix}1d_active": old[f"{prefix}1d_active"] * (
            old[f"{prefix}1d_ityplun"] != LAKE) for prefix in ("land", "cols", "pfts")}
        changes["pfts1d_itypveg"] = np.where(old["pfts1d_itypveg"] == 3, 40, old["pfts1d_itypveg"])
        changes["cols1d_ityp"] = np.where(old["cols1d_ityp"] == SOIL, 41, old["cols1d_ityp"])
        changes["pfts1d_lat"] = old["pfts1d_lat"].astype("f4")
        for data_model in "NETCDF4", "NETCDF3_CLASSIC":
            source = self.foreign(changes, data_model)
            log = self.start("", mesh, ranks=2, finidat=str(source), use_init_interp=True)
            donors = self.assert_brute_force(source, log.stdout + log.stderr, cold)
        self.assertIn(-1, donors["column"])
        self.assertRegex(log.stderr, r"warning: column: .* [1-9]\d* fell back.* [1-9]\d* had none")

    def test_one_site_beside_empty_ranks(self):
        site = write_grid(self.scratch / "site.nc", [44], [179.5])
        cold = self.cold_values(site)
        log = self.start(self.source, site, ranks=3)
        self.assert_brute_force(self.source, log.stdout + log.stderr, cold)

    def test_the_same_grid_gives_the_source_even_at_the_poles(self):
        self.start(self.source, self.coarse, ranks=2)
        self.assertEqual(differing_variables(self.source, self.scratch / "result.nc"),
                         ["timemgr_rst_curr_ymd", "timemgr_rst_step_sec"])
        with netCDF4.Dataset(self.scratch / "result.nc") as file:
            self.assertEqual([file[name].interpinic_flag for name in ("TLAI", "CO2")], [1, 2])

    def test_the_result_is_a_finidat_and_a_continue_run_does_not_interpolate(self):
        self.start(self.source, self.fine, "--steps", 2, restart_option="end", output_dir="broken")
        (self.scratch / "result.nc").rename(self.scratch / "saved.nc")
        log = self.start("gone.nc", self.fine, "--steps", 2, ranks=2, restart_option="end",
                         output_dir="broken", start_type="continue")
        self.assertNotIn("interp", log.stdout + log.stderr)
        self.assertFalse((self.scratch / "result.nc").exists())
        self.start("", self.fine, "--steps", 4, finidat="saved.nc", restart_option="end",
                   output_dir="plain")
        (last,) = self.scratch.glob("plain/*.r.*")
        self.assert_same_file(last, self.scratch / "broken" / last.name)

    def test_other_layers_need_coordinates(self):
        old = read_variables(self.source)
        depths = np.array([2.0, 0.5, 0.1, 0.02])
        profiles = old["T_SOIL"][:, :4].copy()
        profiles[::2, 1] = FILL
        profiles[5] = FILL
        changes = dict(T_SOIL=profiles, levgrnd=depths)
        self.start(self.foreign(changes, sizes=dict(levgrnd=4)), self.coarse, ranks=2)
        expected = [np.interp(old["levgrnd"], depths[row < FILL][::-1], row[row < FILL][::-1])
                    if row.min() < FILL else np.full(len(old["levgrnd"]), FILL) for row in profiles]
        assert_allclose(self.result()["T_SOIL"], expected, 1e-14)

        source = self.foreign(changes | dict(levgrnd=None), sizes=dict(levgrnd=4))
        self.assertRegex(self.start(source, self.fine, ranks=2, status=1).stderr,
                         r"'T_SOIL' has 4 layers of 'levgrnd'.*levgrnd\(levgrnd\)")

    def test_what_cannot_be_done_is_refused_by_name(self):
        (self.scratch / "precious.nc").write_text("mine")
        damaged = self.scratch / "damaged.nc"
        damaged.write_bytes(self.source.read_bytes())
        with netCDF4.Dataset(damaged, "r+") as file:
            file["TLAI"][7] += 1
        for source, keys, pattern in (
                (self.foreign(dict(pfts1d_lon=None)), {}, "'TLAI' cannot be .* pfts1d_lon"),
                (damaged, {}, "TLAI"),
                (damaged, dict(finidat_interp_dest="./damaged.nc", overwrite=True), "another name"),
                (self.source, dict(finidat_interp_dest="precious.nc"), "precious.nc exists"),
                (self.source, dict(finidat_interp_dest="absent/result.nc"), "absent"),
                ("", dict(finidat=str(self.source)), "another grid.*finidat_interp_source")):
            with self.subTest(pattern):
                self.assertRegex(self.start(source, self.fine, ranks=2, status=1, **keys).stderr,
                                 pattern)
        self.assertFalse((self.scratch / "result.nc").exists())

    def test_check_and_plan_know_of_it(self):
        self.start(self.source, self.fine, "--steps", 1, hist_fields_list_file=True,
                   restart_option="end")
        (fields,) = self.scratch.glob("*fields*")
        config = write_config(self.scratch / "land.yaml", dict(
            finidat_interp_source="old.nc", finidat_interp_dest="new.nc"))
        self.assertIn("interpolated from old.nc, and saved as new.nc",
                      self.run_command([BIN / "landio", "check", config]).stdout)
        plan = self.run_command([BIN / "landio", "plan", config, "--fields", fields, "--domain",
                                 self.fine, "--json"]).stdout
        (file,) = json.loads(plan)["interpolated"]["files"]
        self.assertEqual(file["path"], "new.nc")
        self.assertAlmostEqual(file["bytes"], (self.scratch / "result.nc").stat().st_size,
                               delta=2048)


if __name__ == "__main__":
    unittest.main()
