"""landio's modules for CTSM, inside the stand-in. What both models share is tested with ELM."""

import json
import re
import shutil
import tempfile
import unittest
from pathlib import Path

import netCDF4
import numpy as np
import stand_in
from demo_case import BIN, names_in, write_domain
from elm_rules import FILL
from model_case import LISTED, NAMES, ModelCase
from numpy.testing import assert_array_equal

MEANS = [name for name in NAMES if name != "MEMORY"]
TAPES = (f"hist_nhtfrq = 0, -18, 2, hist_mfilt = 1, 3, 2, hist_ndens = 1, 2, 1, use_fates = T,"
         f"hist_dov2xy = T, T, F, hist_fincl2 = {LISTED}, hist_fincl3 = {LISTED}, 'OFF:L10000',")
STEP_5 = "2000-02-01-21600"
# The patterns of CTSM's config_archive.xml.
ARCHIVED = r"case\.clm2\.(r|rh\da|rh\di|h\d*.*)\.[-\d]+\.nc|rpointer\.lnd\.[-\d]{16}"


def continuing(step):
    """The driver tells the date."""
    return f"nsrest = 1, nstep = {step},"


class CtsmCase(ModelCase):
    group = "clm_inparm"

    def assert_means(self, tape, last_steps, dtype="f8", names=MEANS, **options):
        self.assert_tape(tape, last_steps, dtype, names, first=1, snow_to_front=True, **options)

    def open(self, ending, mode="r"):
        return netCDF4.Dataset(self.scratch / f"run/case.clm2.{ending}.nc", mode)

    def landio(self, *arguments):
        result = self.run_command([BIN / "landio", *arguments], self.scratch / "run")
        return result.stdout + result.stderr


class History(CtsmCase):
    def test_files_have_ctsm_s_names_records_and_bits(self):
        self.run_model(TAPES, ranks=3)
        self.assertCountEqual(names_in(self.scratch / "run", "*.nc"), [
            f"case.clm2.h{tape}{part}.2000-{date}.nc" for part in "ai"
            for tape, date in [(0, "01"), (1, "01-31-64800"), (2, "01-31-43200"),
                               (2, "02-01-43200")]])
        self.assert_means("0a", [4])
        self.assert_means("1a", [3, 6, 9], "f4")
        self.assert_means("2a", [2, 4, 6, 8], gridded=False)
        means, instants = (self.read(f"case.clm2.h1{part}.2000-01-31-64800.nc") for part in "ai")
        assert_array_equal(means["time"], [0.375, 1.125, 1.875])
        assert_array_equal(means["time_bounds"], [[0, 0.75], [0.75, 1.5], [1.5, 2.25]])
        assert_array_equal(instants["time"], [0.75, 1.5, 2.25])
        self.assertEqual({"MEMORY", "CELL", "time_bounds"} & instants.keys(), {"MEMORY"})
        self.assertNotIn("MEMORY", means)
        assert_array_equal(means["nbedrock"], [[3, 3, -9999]] * 2)
        self.assertEqual([name for name in names_in(self.scratch / "run", "*.nc")
                          if "PCT_SAND" in self.read(name)], ["case.clm2.h0a.2000-01.nc"])
        with self.open("h0a.2000-01") as file:
            self.assertEqual(file["time_bounds"].dimensions, ("time", "nbnd"))
            self.assertEqual((file.ctype_urban_roof, file["fates_levleaf"].dtype), (71, "i4"))
            self.assertFalse({"cols1d_nbedrock", "fates_levelem"} & file.variables.keys())

    def test_a_tape_s_flag_wins_but_leaves_the_field_in_its_file(self):
        self.run_model("hist_empty_htapes = T, hist_fincl1 = 'CELL', hist_fincl10 = 'CELL',"
                       "'STATE:A', hist_avgflag_pertape = 'I', 8*' ', 'I', hist_nhtfrq = 10*3,"
                       "hist_ndens = 10*1")
        self.assert_means("9a", [3, 6, 9], names=["STATE"], flag="I")
        self.assert_means("9i", [3, 6, 9], names=["CELL"], flag="I")
        self.assertEqual(names_in(self.scratch / "run", "*.h0a.*"), [])
        self.assertIn("PCT_SAND", self.read("case.clm2.h0i.2000-01-31-64800.nc"))

    def test_samples_near_a_local_time_count_in_their_own_records(self):
        self.run_model("hist_fincl2 = 'CELL:L03600', hist_nhtfrq = 0, 4, hist_ndens = 2*1", ranks=2)
        written = self.read("case.clm2.h1a.2000-02-01-00000.nc")["CELL"]
        values = [stand_in.sample(1, 0, step) for step in range(9)]
        for record, steps in enumerate([(1, 4), (5, 8)]):
            # At 0 E the samples of 6:00 and 24:00 are 5 hours and 1 hour from 1:00.
            first, last = (values[step][0] for step in steps)
            self.assertEqual(written[record, 0, 0], (first * 3600 + last * 18000) / 21600)
            # At 120 E those of 12:00 and 18:00 UTC are.
            before, after = (values[steps[0] + later][1] for later in (1, 2))
            self.assertEqual(written[record, 0, 1], (before * 3600 + after * 18000) / 21600)
        assert_array_equal(written[:, :, 2], FILL)

    def test_vector_tapes_describe_hills_and_changing_weights(self):
        settings = "hist_fincl2 = 'FLUX', hist_dov2xy = T, F, hist_nhtfrq = 0, 2,"
        self.run_model(settings + "use_hillslope = T, is_transient = T", ranks=5)
        tape = self.read("case.clm2.h1a.2000-01-31-43200.nc")
        assert_array_equal(tape["pfts1d_wtgcell"],
                           [stand_in.weights("pft", step) for step in (2, 4, 6, 8)])
        assert_array_equal(tape["hillslope_cold"][::7], [2, 9, 16, 23])
        assert_array_equal(tape["hillslope_width"][:7], [1, 1, 0.4, 0.2, 0.2, 0.1, 0.1])
        assert_array_equal(tape["cols1d_nbedrock"], tape["cols1d_itype_col"])
        assert_array_equal(tape["pfts1d_gi"], np.repeat([1, 2, 3, 4], 9))
        self.run_model(settings)
        assert_array_equal(self.read("case.clm2.h1a.2000-01-31-43200.nc")["pfts1d_wtgcell"],
                           stand_in.weights("pft", 8))

    def test_conventions_whose_names_cime_would_not_archive_are_refused(self):
        self.own_keys("conventions: landio\n")
        self.assert_refused("", "conventions: CIME would not archive")


class Restarts(CtsmCase):
    def test_a_run_continues_exactly_from_the_driver_s_date(self):
        settings = TAPES + "restart_steps = 5, 7, 9, retypes = T,"
        self.run_model(settings, "unbroken")
        self.run_model(settings + "last_step = 7", ranks=2)
        self.run_model(settings + continuing(5), ranks=3)
        self.assert_same_files(self.scratch / "unbroken", self.scratch / "run", "*.nc")
        for name in set(names_in(self.scratch / "run", "*")) - {"lnd_in"}:
            self.assertTrue(re.fullmatch(ARCHIVED, name), name)
        self.assertEqual((self.scratch / f"run/rpointer.lnd.{STEP_5}").read_text(),
                         f"case.clm2.r.{STEP_5}.nc\n")
        with self.open(f"r.{STEP_5}") as file:
            self.assertEqual([name.strip() for name in netCDF4.chartostring(file["locfnh"][:])],
                             ["", "", *(f"case.clm2.h1{p}.2000-01-31-64800.nc" for p in "ai"),
                              "", ""])
            self.assertEqual((file.issue_fixed_1787, file.icol_urban_roof), (1, 71))
            self.assertEqual((file["cols1d_ityp"][1], file["pfts1d_itypcol"][3]), (402, 402))
            state = file["thickness"]
            self.assertEqual((state.varnames_on_old_files, state.interpinic_flag,
                              state.scale_by_thickness_flag, state.switchdim_flag),
                             ("thickness:old:oldest", 4, 1, 1))

    def test_old_names_are_read_and_a_branch_needs_all_state(self):
        self.run_model("restart_steps = 5, 9")
        shutil.copy(self.scratch / f"run/case.clm2.r.{STEP_5}.nc", self.scratch / "old.nc")
        with netCDF4.Dataset(self.scratch / "old.nc", "r+") as file:
            file.renameVariable("thickness", "oldest")
            file["oldest"][:] += 100
        self.landio("seal", "../old.nc")
        branch = "nsrest = 2, caseid = 'twig', nrevsn = '../old.nc', restart_steps = 9"
        self.run_model(branch, ranks=2)
        twig, parent = (self.read(f"{case}.clm2.r.2000-02-02-21600.nc")
                        for case in ("twig", "case"))
        np.testing.assert_allclose(twig["heat"], parent["heat"] + 100)
        with netCDF4.Dataset(self.scratch / "old.nc", "r+") as file:
            file.renameVariable("oldest", "unknown")
        self.landio("seal", "../old.nc")
        self.assert_refused(branch, "lacks thickness.*hybrid")

    def test_interpolation_stays_with_ctsm_and_pio(self):
        self.run_model("restart_steps = 5", "parent")
        log = self.run_model(f"finidat_interp_source = '../parent/case.clm2.r.{STEP_5}.nc',"
                             "restart_steps = 5", ranks=2)
        calls = re.findall("PIO: (.*)", log)
        self.assertEqual(list(filter(re.compile(r"create|thick|fixed|roof|^\w+$").search, calls)),
                         ["create finidat_interp_dest.nc", "attribute icol_urban_roof",
                          "attribute issue_fixed_1787", "define thickness:old:oldest", "enddef",
                          "write thickness:old:oldest", "close", "read issue_fixed_1787"])
        self.assertEqual(self.read(f"case.clm2.r.{STEP_5}.nc")["steps_taken"], 10)
        self.assertEqual(names_in(self.scratch / "run", "rpointer*"), [f"rpointer.lnd.{STEP_5}"])

    def test_a_case_switches_over(self):
        settings = "hist_nhtfrq = 2, 2, hist_mfilt = 2*30, hist_ndens = 2*1, hist_fincl2 = 'CELL',"
        self.run_model(settings + "restart_steps = 6, last_step = 6")
        with self.open("r.2000-02-01-43200", "r+") as file:
            for name in [name for name in file.ncattrs() if name.startswith("landio_")]:
                file.delncattr(name)
            for variable in file.variables.values():
                variable.delncattr("checksum")
            for table in "locfnh", "locfnhr":
                file[table][3, :17] = list("non_existent_file")
        for tape in "0a", "0i", "1a":
            path = self.scratch / f"run/case.clm2.rh{tape}.2000-02-01-43200.nc"
            with netCDF4.Dataset(path, "w", format="NETCDF3_64BIT_OFFSET") as file:
                file.createDimension("scalar", 1)
                for name, value in dict(ntimes=3, is_endhist=1).items():
                    file.createVariable(name, "i4", "scalar")[:] = value
                file.createVariable("left_unwritten", "i4", "scalar")
            path.write_bytes(path.read_bytes()[:-4])
        self.assertRegex(self.landio("info", "."), r"continue.* from the model's own")
        self.run_model(settings + continuing(6), ranks=2)
        self.assertEqual(len(names_in(self.scratch / "run", "*.h??.*")), 3)
        self.assert_means("0a", [2, 4, 6, 8])


class Commands(CtsmCase):
    def test_they_know_ctsm_s_keys_and_files(self):
        self.run_model("hist_nhtfrq = 2, hist_mfilt = 3, hist_fields_list_file = T,"
                       "restart_steps = 5, 9")
        (self.scratch / "run/user_nl_clm").write_text(
            "hist_nhtfrq = 2\nhist_mfilt = 3\nvars_1dwt_w_time = .false.\nnlevsno = 12\n")
        converted = self.landio("convert", "user_nl_clm")
        self.assertRegex(converted, "(?s)vars_1dwt_w_time: false.*add `conventions: ctsm`.*hNi")
        keys = converted[:converted.index("warning:")] + "conventions: ctsm\nworkflow: cime\n"
        (self.scratch / "run/next.yaml").write_text(keys + "start_type: continue\n")
        fields = ["--fields", "case.clm2.fields.yaml"]
        for options in fields, []:
            checked = self.landio("check", "next.yaml", "--dt", 21600, "--files", *options)
            self.assertRegex(checked, r"(?s)r\.2000-02-02-21600.*tape 1 \(h0i\)")
            self.assertNotRegex(checked, "is new|warning")
        info = self.landio("info", ".")
        self.assertRegex(info, r"tape 1 \(h0i\): 1 field, every 12 hours, 4 records in 2 files")
        self.assertIn("pointer rpointer.lnd.2000-02-02-21600", info.replace("./", ""))
        self.assertNotIn("gap", info)
        self.assertIn("rh0i", self.landio("verify", f"rpointer.lnd.{STEP_5}"))
        (self.scratch / "run/first.yaml").write_text(keys)
        planned = json.loads(self.landio("plan", "first.yaml", *fields, "--dt", 21600, "--days", 2,
                                         "--start", "2000-01-31", "--json",
                                         "--domain", write_domain(self.scratch / "domain.nc")))
        self.assertEqual([Path(file["path"]).name for tape in planned["tapes"]
                          for file in tape["files"]], names_in(self.scratch / "run", "*.h0?.*"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="landio-") as case:
        ModelCase.program = stand_in.build(Path(case), model="ctsm")
        unittest.main()
