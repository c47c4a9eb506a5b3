"""hist_map against numpy and ncremap, on the native tape of the same run."""

import json
import shutil
import unittest

import netCDF4
import numpy as np
import xarray as xr
from demo_case import BIN, SOURCE, DemoCase, write_config, write_domain, write_mesh
from maps import EARTH_KM2, globe, matrix_of, overlaps, rectangles, remap, write_map, write_scrip

STORED = SOURCE / "tests" / "fixtures" / "maps"
CUBE = STORED / "tempest-cube.nc"
NATIVE, COARSE = globe(6, 8), globe(4, 5, west=-180)
FIELDS = ["TBOT", "TSA:X", "TSOI", "SNO_T", "GPP:STD", "TG_LAKE:I", "FSH:L43200", "NCOHORTS:SUM"]
NAMES = [field.split(":")[0] for field in FIELDS]


def tapes(*settings, **shared):
    """Tape 1 is native. Each further one has a dictionary of its own keys."""
    config = {"hist_empty_htapes": True}
    shared = {"hist_nhtfrq": 4, "hist_mfilt": 3, "hist_ndens": 1, "hist_fincl": FIELDS, **shared}
    for number, own in enumerate([{}, *settings], 1):
        for key, value in {**shared, **own}.items():
            config[f"{key}{number}" if key == "hist_fincl" else f"{key}({number})"] = value
    return config


def by(path, **more):
    return {"hist_map": str(path), **more}


class Maps(DemoCase):
    def setUp(self):
        super().setUp()
        self.set_domain(write_domain)
        self.map = write_map(self.scratch / "coarse.nc", NATIVE, COARSE)

    def set_domain(self, write):
        """With coasts, so that the land fraction matters."""
        self.domain = write(self.scratch / "domain.nc")
        with netCDF4.Dataset(self.domain, "a") as file:
            shape = file["frac"].shape
            file["frac"][:] *= np.random.default_rng(2).uniform(0.1, 1, shape)
            file["area"][:] = NATIVE["area"].reshape(shape)

    def run_steps(self, config, steps=8, *more, folder="run", **options):
        self.folder = self.scratch / folder
        return self.run_demo(self.folder, config, "--domain", self.domain, "--dt", 10800, "--steps",
                             steps, "--land-use", *more, **options)

    def path_of(self, tape):
        return min(self.folder.glob(f"*.h{tape - 1}.*"))

    def tape(self, tape):
        return xr.load_dataset(self.path_of(tape), use_cftime=True)

    def assert_formula(self, mapped, native, path, names=(*NAMES, "topo", "ZSOI"), rtol=1e-12):
        for name in names:
            wanted = remap(matrix_of(path), native.landfrac.values, native[name].values)
            self.assertTrue(np.isfinite(wanted).any(), name)
            found = mapped[name].values.reshape(wanted.shape)
            np.testing.assert_allclose(found, wanted, rtol, 1e-13, err_msg=f"{name} by {path}")

    def assert_tools_read(self, path, kind):
        for command in ["ncks", "-m"], ["cdo", "-s", "sinfon"]:
            result = self.run_command([*command, path])
            self.assertEqual(result.stderr, "")
        self.assertIn(kind, result.stdout)

    def test_values_and_totals_on_every_kind_of_target(self):
        falling = rectangles(np.linspace(80, -40, 13), np.linspace(-60, 100, 21))
        wrapped = {**falling, "xc": falling["xc"] % 360, "xv": falling["xv"] % 360}
        skewed = {**COARSE, "xc": COARSE["xc"] + COARSE["yc"] / 10}
        listed = {**COARSE, "dims": np.array([20], "i4")}
        bare = {name: COARSE[name] for name in ("dims", "xc", "yc")}
        share = np.linspace(0.5, 1, 20)
        matrix = overlaps(NATIVE, COARSE)
        paths = [
            self.map,
            write_map(self.scratch / "region.nc", NATIVE, wrapped, overlaps(NATIVE, falling),
                      file_format="NETCDF4"),
            write_map(self.scratch / "skewed.nc", NATIVE, skewed, units="radians",
                      file_format="NETCDF3_64BIT_DATA"),
            write_map(self.scratch / "listed.nc", NATIVE, {**listed, "frac": share},
                      matrix / share[:, None], normalization="fracarea"),
            write_map(self.scratch / "bare.nc", NATIVE, bare, matrix),
            write_map(self.scratch / "one.nc", NATIVE, globe(1, 1, west=0)),
        ]
        self.run_steps(tapes(*map(by, paths)), ranks=2)
        native, *mapped = map(self.tape, range(1, 8))
        for data, path in zip(mapped, paths):
            self.assert_formula(data, native, path)
        coarse, region, curved, points, plain, one = mapped
        self.assertTrue(np.isnan(coarse.SNO_T).any())

        def total(data):
            return float((data.TBOT * data.area * data.landfrac).sum())

        for data in coarse, curved, points, one:
            self.assertAlmostEqual(total(data) / total(native), 1, delta=1e-13)
            self.assertAlmostEqual(float(data.area.sum()) / EARTH_KM2, 4 * np.pi)
        np.testing.assert_array_equal(region.landmask, ~np.isnan(region.TBOT[0]))
        self.assertEqual(set(region.landmask.values.flat), {0, 1})

        self.assertEqual(coarse.TSOI.dims, ("time", "levgrnd", "lat", "lon"))
        np.testing.assert_allclose(region.lon, np.arange(304, 460, 8))
        np.testing.assert_allclose(region.lon_bnds, region.lon.values[:, None] + [-4, 4])
        np.testing.assert_allclose(region.lat_bnds, np.arange(75, -40, -10)[:, None] + [5, -5])
        np.testing.assert_array_equal(one.lon_bnds, [[0, 360]])
        for data, grid in (curved, skewed), (points, listed):
            for name, given in dict(lon="xc", lat="yc", lon_bnds="xv", lat_bnds="yv").items():
                np.testing.assert_allclose(np.ravel(data[name]), grid[given].ravel(), atol=1e-12)
        self.assertFalse({"area", "lat_bnds"} & plain.variables.keys())
        for tape, kind in (2, "lonlat"), (3, "lonlat"), (4, "curvilinear"), (5, "unstructured"):
            self.assert_tools_read(self.path_of(tape), kind)

    def test_the_maps_of_three_tools_against_ncremap(self):
        write_scrip(self.scratch / "a.nc", {**NATIVE, "dims": np.array([48], "i4")})
        write_scrip(self.scratch / "b.nc", globe(5, 9, west=0))
        self.run_command(["ncks", "--grd_src", "a.nc", "--grd_dst", "b.nc", "--map", "nco.nc",
                          self.map, "unused.nc"])
        for write, paths in (write_mesh, [self.scratch / "nco.nc"]), (
                write_domain, [STORED / "esmf-conserve.nc", CUBE]):
            self.set_domain(write)
            self.run_steps({**tapes(*map(by, paths), hist_ndens=2), "conventions": "elm"},
                           folder=write.__name__)
            # ncremap takes a mesh's corners for a field.
            self.run_command(["ncks", "-O", "-C", "-x", "-v", "^l.._bounds$", self.path_of(1),
                              "h.nc"])
            for tape, path in enumerate(paths, 2):
                self.run_command(["ncremap", "-P", "elm", "-m", path, "h.nc", "theirs.nc"])
                ours, theirs = self.tape(tape), xr.load_dataset(self.scratch / "theirs.nc")
                self.assert_formula(ours, self.tape(1), path, ["SNO_T", "FSH"], 1e-6)
                # ncremap goes wrong where a field is missing on land, as SNO_T and FSH are.
                for name in {*NAMES, "lat", "lon", "area", "landfrac"} - {"SNO_T", "FSH"}:
                    np.testing.assert_allclose(ours[name], theirs[name], 1e-6, 1e-10,
                                               err_msg=f"{name} by {path}")

    def test_no_layout_or_restart_changes_a_bit(self):
        # Five cells, so that six ranks leave one without sources, and others without targets.
        with netCDF4.Dataset(self.domain, "a") as file:
            for name in "mask", "frac":
                file[name][:] *= np.isin(np.arange(48), [9, 10, 16, 18, 19]).reshape(6, 8)
        config = {**tapes(by(self.map), by(CUBE, hist_deflate=1, hist_keepbits=9)),
                  "restart_option": "end"}
        self.run_steps(config, 16, folder="whole")
        self.run_steps({**config, "pio_buffer_size_limit": 1024}, 6, ranks=6)
        later = {**config, "start_type": "continue", "pio_async": True,
                 "domain_decomp_type": "block"}
        other = write_map(self.scratch / "other.nc", NATIVE, COARSE, overlaps(NATIVE, COARSE) ** 2)
        refusal = self.run_steps({**later, "hist_map(2)": str(other)}, 10, ranks=None, status=1)
        self.assertIn("hist_map of tape 2 was a map with checksum", refusal.stderr)
        moved = shutil.copy(self.map, self.folder)
        self.run_steps({**later, "hist_map(2)": moved}, 10, ranks=2)
        self.assert_same_files(self.scratch / "whole", self.folder, "*.h?.*")

    def test_with_defined_fields_types_daily_cycles_and_split_compressed_files(self):
        config = tapes(by(self.map, hist_split=True, hist_deflate=1), hist_fincl=["lai2", "TSOI"],
                       hist_by_type="column", hist_diurnal="12 hours", hist_nhtfrq="daily")
        shares = {"lai2_share": "share(lai2)", "TSOI_share": "share(TSOI)"}
        config |= {"hist_define": {"lai2": "2 * TLAI", **shares}, "restart_option": "end",
                   "hist_fincl1": ["lai2", "TSOI", *shares]}
        self.run_steps(config, 11, ranks=3)
        self.run_steps({**config, "start_type": "continue"}, 13, ranks=2)
        native = self.tape(1)
        self.assertEqual(native.lai2.dims, ("time", "hour", "column_type", "lat", "lon"))
        for name in "lai2", "TSOI", "column_type_fraction":
            [path] = self.folder.glob(f"*.h1.{name}.*")
            self.assertTrue(path.read_bytes().startswith(b"\x89HDF") or name != "TSOI")
            mapped = xr.load_dataset(path, use_cftime=True)
            if name == "column_type_fraction":
                self.assert_formula(mapped, native, self.map, [name])
                continue
            # Each cell counts by the area on which the type has the field.
            share = native[f"{name}_share"].values
            amounts, areas = (remap(matrix_of(self.map), native.landfrac.values, part)
                              for part in (native[name].fillna(0).values * share, share))
            np.testing.assert_allclose(mapped[name].values.reshape(areas.shape),
                                       amounts / np.where(areas > 0, areas, np.nan), 1e-12)

    def landio(self, command, config, *arguments, **options):
        path = write_config(self.scratch / "land.yaml", config)
        return self.run_command([BIN / "landio", command, path, *arguments], **options)

    def test_plan_knows_the_files(self):
        config = {**tapes(by(self.map), by(CUBE)), "hist_fields_list_file": True}
        self.run_steps(config)
        fields = ("--fields", self.folder / "case.elm.fields.yaml", "--dt", 10800)
        self.assertIn(f"by the map {self.map}", self.landio("check", config, *fields).stdout)
        plan = self.landio("plan", config, *fields, "--domain", self.domain, "--days", 1, "--json")
        for number, tape in enumerate(json.loads(plan.stdout)["tapes"], 1):
            self.assertEqual(tape["files"][0]["bytes"], self.path_of(number).stat().st_size)

    def test_unfit_maps_are_refused(self):
        def changed(name, change):
            path = shutil.copy(self.map, self.scratch / f"{name}.nc")
            with netCDF4.Dataset(path, "a") as file:
                change(file)
            return path

        def spoilt(name, value):
            return changed(name, lambda file: file[name].__setitem__(3, value))

        for_other_grids = {
            write_map(self.scratch / "small.nc", globe(5, 8), COARSE): "a grid of 40 points",
            write_map(self.scratch / "shifted.nc", globe(6, 8, west=0), COARSE): "another grid",
            write_map(self.scratch / "turned.nc", globe(8, 6), COARSE): "another grid",
        }
        damaged = {
            self.scratch / "absent.nc": "No such file",
            changed("only", lambda file: file.renameVariable("xc_b", "x")): "no values of 'xc_b'",
            spoilt("row", 21): "has row 21",
            spoilt("col", 0): "col 0",
            spoilt("S", np.nan): "S nan",
            spoilt("yc_b", 95): "has yc_b 95",
        }
        at_sea = np.zeros((20, 48))
        at_sea[0, 2] = 1
        dry = {write_map(self.scratch / "sea.nc", NATIVE, COARSE, at_sea): "no weight to any land"}
        fields = self.scratch / "fields.yaml"
        fields.write_text("fields: [{name: TSA}]")
        for unfit, run in (
            (damaged, lambda config: self.landio("check", config, status=1)),
            (for_other_grids, lambda config: self.landio(
                "plan", config, "--fields", fields, "--domain", self.domain, status=1)),
            (for_other_grids | damaged | dry,
             lambda config: self.run_steps(config, ranks=3, status=1)),
        ):
            result = run(tapes(*map(by, unfit), hist_fincl=["TSA"]))
            lines = (result.stdout + result.stderr).splitlines()
            for path, cause in unfit.items():
                self.assertTrue(any(str(path) in line and cause in line for line in lines), lines)
        self.assertEqual(list(self.folder.glob("*.nc")), [])

    def test_keys_that_have_no_meaning_with_it(self):
        others = {"hist_sites": "sites.csv", "hist_region": {"lat": [0, 9], "lon": [0, 9]},
                  "hist_dov2xy": False, "hist_reduce": "mean"}
        config = tapes(*(by(self.map, **{key: value}) for key, value in others.items()))
        result = self.landio("check", config, status=1)
        for number, key in enumerate(others, 2):
            self.assertIn(f"hist_map: tape {number} has {key}", result.stdout + result.stderr)


if __name__ == "__main__":
    unittest.main()
