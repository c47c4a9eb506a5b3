"""landio's modules for ELM, inside the stand-in."""

import shutil
import tempfile
import unittest
from pathlib import Path

import netCDF4
import numpy as np
import stand_in
import yaml
from demo_case import BIN, differing_variables, names_in, read_variables
from model_case import CONTINUE, ENDRUN, LISTED, TAPES, ModelCase
from elm_rules import FILL
from numpy.testing import assert_allclose, assert_array_equal
from workflow import Workflow  # noqa: F401 (its tests share the program)

STEP_5 = "case.elm.r.2000-02-01-21600.nc"


class History(ModelCase):
    def test_files_have_elm_s_names_records_and_bits(self):
        self.run_model(TAPES, ranks=3)
        self.assertEqual(names_in(self.scratch / "run", "*.nc"), [f"case.elm.{end}.nc" for end in (
            "h0.2000-01", "h1.2000-01-31-00000", "h1.2000-02-02-21600", "h2.2000-01-31-00000",
            "h2.2000-02-01-00000", "h2.2000-02-02-00000")])
        self.assert_tape(0, [4])
        self.assert_tape(1, [0, 3, 6, 9], "f4")
        self.assert_tape(2, [0, 2, 4, 6, 8], gridded=False)

        month, floats = self.read("case.elm.h0.2000-01.nc"), self.read(
            "case.elm.h1.2000-01-31-00000.nc")
        self.assertEqual((floats["time"].dtype, floats["lat"].dtype), ("f4", "f4"))
        assert_array_equal(floats["time"], [0, 0.75, 1.5])
        assert_array_equal(floats["time_bounds"], [[-0.25, 0], [0, 0.75], [0.75, 1.5]])
        assert_array_equal(month["landmask"], [[1, 1, 0], [1, 1, 0]])
        assert_array_equal(month["SUCSAT"][0], [[0.5, 0.5, FILL]] * 2)
        assert_array_equal(month["fates_pftmap_levscpf"], [2, 1])
        self.assertIn("FATES_NPLANT", month)
        self.assertFalse({"OFF", "ROOTS", "UNALLOCATED"} & month.keys())
        self.assertNotIn("SUCSAT", floats)

    def test_flags_and_an_unstructured_grid(self):
        lists = "".join(f"hist_fincl{tape} = {LISTED}," for tape in (1, 2, 3))
        self.run_model(f"{lists} hist_avgflag_pertape = 'I', 'X', 'M', hist_nhtfrq = 3*3,"
                       "hist_ndens = 3*1, ldomain_is_2d = F", ranks=2)
        for tape, flag in enumerate("IXM"):
            self.assert_tape(tape, [0, 3, 6, 9], flag=flag)

    def test_elm_s_switches(self):
        self.run_model(
            "use_extrasnowlayers = T, nlevdecomp_full = 1, hist_ndens = 1,"
            "hist_fincl1 = 'ROOTS', 'OFF:X', 'OFF:M', ' ', 'ENDED', hist_fexcl1 = 'CELL'")
        self.assert_tape(0, [4], names=["SNO_T", "SNO_ABS"], snow_to_front=True)
        month = self.read("case.elm.h0.2000-01.nc")
        self.assertEqual(month["ROOTS"].shape, (1, 2, 3))
        self.assertEqual({"OFF", "OFF_min", "CELL"} & month.keys(), {"OFF"})

    def test_landio_yaml_adds_keys_and_can_choose_landio_s_conventions(self):
        self.own_keys("conventions: landio\nhist_fincl1: ['OFF:STD']\n")
        self.run_model("hist_fincl1 = 'ROOTS', hist_ndens = 1")
        month = self.read("case.elm.h0.2000-01.nc")
        self.assertLessEqual({"OFF", "ROOTS"}, month.keys())
        assert_array_equal(month["time"], [0.5])
        assert_array_equal(month["SNO_T"].ravel(),
                           stand_in.record("SNO_T", range(1, 5), snow_to_front=True).ravel())

    def test_landio_s_own_fields_and_flags_work_under_elm_s_conventions(self):
        self.own_keys("hist_fincl2: [PFTS_WTGCELL, 'CELL:L10800']\nhist_nhtfrq(2): 4\n")
        self.run_model("hist_ndens = 1, 1")
        tape = self.read("case.elm.h1.2000-01-31-00000.nc")
        assert_allclose(tape["PFTS_WTGCELL"][:, :, :2], 1)
        around_3_am = [stand_in.sample(1, 0, step)[0] for step in (4, 5)]
        assert_allclose(tape["CELL"][2, 0, 0], np.mean(around_3_am))

    def test_the_catalogue_has_elm_s_land_types_and_layers(self):
        self.own_keys("hist_fields_list_file: true\n")
        self.run_model("last_step = 1", ranks=2)
        catalogue = yaml.safe_load((self.scratch / "run/case.elm.fields.yaml").read_text())
        self.assertTrue(catalogue["landfrac"])
        self.assertEqual(catalogue["types"], dict(
            landunit={1: "soil", 5: "lake", 7: "urban_1"}, pft={0: "bare", 1: "tree", 2: "grass"},
            column={1: "soil", 5: "lake", 71: "urban_roof", 72: "urban_sunlit_wall",
                    73: "urban_shaded_wall", 74: "urban_impervious_road",
                    75: "urban_pervious_road"}))
        ground = [0, 0.2, 0.5, 1.1, 1.9]
        self.assertEqual({name: axis["bounds"] for name, axis in catalogue["coordinates"].items()},
                         dict(levgrnd=ground, levdcmp=ground, levsoi=ground[:4], levlak=[0, 2, 8]))

    def test_defined_fields_maps_by_type_and_totals_across_a_restart(self):
        self.own_keys("hist_define: {heat: 'integral(TSOI, 0, 0.35)', peak: daily_max(CELL)}\n"
                      "hist_by_type(3): landunit\nhist_reduce(4): total\n")
        settings = ("hist_fincl2 = 'heat', 'peak', hist_fincl3 = 'FLUX', hist_fincl4 = 'FLUX',"
                    "hist_nhtfrq = 0, 3*8, hist_ndens = 4*1, restart_steps = 6,")
        self.run_model(settings + "last_step = 6", ranks=5)
        self.run_model(settings + CONTINUE, ranks=2)
        defined, by_type, total = (self.read(f"case.elm.h{tape}.2000-01-31-00000.nc")
                                   for tape in (1, 2, 3))
        steps, land = range(1, 9), (slice(None), slice(2))
        layers = stand_in.record("TSOI", steps).reshape(4, 2, 3)
        assert_allclose(defined["heat"][1][land], (0.2 * layers[0] + 0.15 * layers[1])[land])
        days = [stand_in.record("CELL", range(first, first + 4), "X") for first in (1, 5)]
        assert_allclose(defined["peak"][1].ravel(), np.mean(days, axis=0))
        assert_array_equal(defined["peak"][0], FILL)  # Step 0 belongs to no day.

        self.assertEqual(list(netCDF4.chartostring(by_type["landunit_type_name"])),
                         ["soil", "lake", "urban_1"])
        shares = by_type["landunit_type_fraction"][1, :, :, :2]
        assert_allclose(shares.reshape(3, 4).T.ravel(), stand_in.weights("landunit", 0))
        flux = stand_in.record("FLUX", steps).reshape(2, 3)[land]
        assert_allclose((shares * by_type["FLUX"][1, :, :, :2]).sum(axis=0), flux)
        assert_allclose(total["FLUX"][1], flux.sum() * 0.5e6 * 0.5)  # Half of 0.5 km^2 is land.

    def test_errors_reach_the_log_and_endrun(self):
        self.assert_refused("hist_fincl2 = 'TSOJ'", "TSOJ; the nearest valid name is TSOI", ranks=2)
        self.assert_refused(CONTINUE, "rpointer.lnd")
        self.own_keys("caseid: other\n")
        self.assert_refused("", "landio.yaml:1.*caseid")

    def test_instances_keep_apart(self):
        self.run_model("instances = 2, last_step = 5, restart_steps = 5", ranks=3)
        self.run_model(CONTINUE + "instances = 2, restart_steps = 9", ranks=2)
        run = self.scratch / "run"
        self.assertEqual(names_in(run, "rpointer*"), ["rpointer.lnd_0001", "rpointer.lnd_0002"])
        last = [run / f"case.elm_000{n}.r.2000-02-02-21600.nc" for n in (1, 2)]
        self.assertEqual(differing_variables(*last), ["locfnhr"])


class Restarts(ModelCase):
    def test_the_file_has_elm_s_layout(self):
        self.run_model(TAPES + "restart_steps = 5", ranks=2)
        self.assertEqual((self.scratch / "run/rpointer.lnd").read_text().strip(), STEP_5)

        def sums(per_cell, layers):
            return np.array([sum(stand_in.sample(per_cell, layer, step) for step in range(6))
                             for layer in layers])

        saved = self.read(STEP_5)
        assert_array_equal(saved["heat"], sums(7, range(-2, 5)).T)
        assert_array_equal(saved["snow_heat"], saved["heat"][:, :3])
        assert_array_equal(saved["albedo"], sums(9, (1, 2)))
        assert_array_equal(saved["fates_height"], sums(2, [0])[0])
        assert_array_equal(saved["budg_fluxG"], [6, 15])
        assert_array_equal(saved["ages_as_reals"], saved["ages"])
        self.assertEqual(saved["ages_as_reals"].dtype, "f8")
        self.assertEqual((saved["steps_taken"], saved["frozen"].dtype), (6, "i4"))
        with netCDF4.Dataset(self.scratch / "run" / STEP_5) as file:
            self.assertEqual([file[name].interpinic_flag for name in ("memory", "albedo", "ages")],
                             [1, 2, 3])
            self.assertEqual((file["ages"]._FillValue, file.icol_crop), (-9999, 2))
            self.assertIn("levurb", file.dimensions)

    def test_continuing_on_other_ranks_after_a_death_while_writing(self):
        settings = TAPES + "restart_steps = 5, 7, 8, 9,"
        self.run_model(settings, "unbroken")
        self.run_model(settings + "last_step = 5", ranks=2)
        self.run_model(settings + CONTINUE + "step_that_dies = 8", ranks=3, status=ENDRUN)
        self.assertIn("02-01-64800", (self.scratch / "run/rpointer.lnd").read_text())
        self.run_model(settings + CONTINUE)
        self.assert_same_files(self.scratch / "unbroken", self.scratch / "run", "*.nc*")

    def test_branch_and_finidat(self):
        self.run_model("restart_steps = 5, 9", "parent")
        self.run_model(f"nsrest = 2, caseid = 'twig', nrevsn = '../parent/{STEP_5}',"
                       "restart_steps = 9", "branch", ranks=2)
        last = "elm.r.2000-02-02-21600.nc"
        parent = read_variables(self.scratch / f"parent/case.{last}")
        twig = read_variables(self.scratch / f"branch/twig.{last}")
        for name in "memory", "heat", "ages", "frozen", "budg_fluxG", "timemgr_rst_curr_ymd":
            assert_array_equal(twig[name], parent[name])
        self.run_model(f"finidat = '../parent/{STEP_5}', restart_steps = 5", ranks=2)
        self.assertEqual(self.read(STEP_5)["steps_taken"], 12)

    def test_a_single_column_starts_from_its_cell_of_a_global_finidat(self):
        self.run_model("use_fates = T, restart_steps = 5", "parent")
        settings = f"use_fates = T, finidat = '../parent/{STEP_5}', restart_steps = 5,"
        self.run_model(settings, "global")
        log = self.run_model(settings + "single_column = T, lon1d = 1, 121, 241")
        self.assertRegex(log, "the state of the cell at .* km away")
        whole, cell = read_variables(self.scratch / "global" / STEP_5), self.read(STEP_5)
        for name in "memory", "heat", "ages", "frozen", "fates_height":
            assert_array_equal(cell[name], np.split(whole[name], 4)[2], name)
        assert_array_equal(cell["albedo"], np.split(whole["albedo"], 4, axis=1)[2])

    def test_init_interp_is_replaced(self):
        self.run_model("use_fates = T, restart_steps = 5, lon1d = 110, 230, 350", "parent")
        source = read_variables(self.scratch / "parent" / STEP_5)
        settings = f"use_fates = T, finidat_interp_source = '../parent/{STEP_5}',"
        self.assertIn("pft: 30 points had a like donor", self.run_model(settings + "last_step = 0"))
        self.assertEqual(names_in(self.scratch / "run", "rpointer*"), [])
        self.run_model(settings + "last_step = 1, restart_steps = 1", ranks=5)
        result = self.read("finidat_interp_dest.nc")
        donors = [0, 0, 2, 2]
        assert_array_equal(result["heat"][::7], source["heat"][::7][donors])
        assert_array_equal(result["heat"][1::7][[0, 3]], source["heat"][1::7][[0, 3]])
        assert_array_equal(result["albedo"][:, ::9], source["albedo"][:, ::9][:, donors])
        assert_array_equal(result["fates_height"].reshape(4, 2),
                           source["fates_height"].reshape(4, 2)[donors])
        assert_array_equal([*result["ages"], *result["budg_fluxG"]], 0)
        self.assertEqual(self.read("case.elm.r.2000-01-31-21600.nc")["steps_taken"], 6 + 2)

    def test_a_damaged_restart_is_refused_and_an_incomplete_one_cannot_continue(self):
        self.run_model("restart_steps = 5, last_step = 5")
        path = self.scratch / "run" / STEP_5
        shutil.copy(path, self.scratch / "sound.nc")
        with netCDF4.Dataset(path, "r+") as file:
            file["heat"][3, 3] += 1
        self.assert_refused(CONTINUE, "heat", ranks=2)
        with netCDF4.Dataset(path, "r+") as file:
            file.renameVariable("ages", "other")
        self.run_command([BIN / "landio", "seal", path])
        self.assert_refused(CONTINUE, "lacks ages")

    def test_a_case_switches_over_only_where_the_intervals_end(self):
        settings = "hist_nhtfrq = 2, hist_mfilt = 30, hist_ndens = 1,"
        self.run_model(settings + "restart_steps = 6, last_step = 6")
        state, tape = (self.scratch / f"run/case.elm.{kind}.2000-02-01-43200.nc"
                       for kind in ("r", "rh0"))
        with netCDF4.Dataset(state, "r+") as file:
            for name in file.ncattrs():
                if name.startswith("landio_"):
                    file.delncattr(name)
            for variable in file.variables.values():
                variable.delncattr("checksum")

        def write_tape_as_elm(ends):
            with netCDF4.Dataset(tape, "w", format="NETCDF3_64BIT_OFFSET") as file:
                file.createDimension("scalar", 1)
                for name, value in dict(ntimes=4, is_endhist=ends).items():
                    file.createVariable(name, "i4", "scalar")[:] = value

        write_tape_as_elm(ends=0)
        self.assert_refused(settings + CONTINUE, "middle of an interval of tape 1.*branch")
        write_tape_as_elm(ends=1)
        self.run_model(settings + CONTINUE, ranks=2)
        self.assertEqual(len(names_in(self.scratch / "run", "*.h0.*")), 1)
        self.assert_tape(0, [0, 2, 4, 6, 8])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="landio-") as case:
        ModelCase.program = stand_in.build(Path(case))
        unittest.main()
