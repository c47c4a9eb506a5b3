"""E3SM's four restart tests. "The same" means every bit of every variable."""

import shutil
import unittest

import numpy as np
from demo_case import DemoCase, names_in, read_variables, write_domain

# At day 6, tape 1 has a part-filled file, and tapes 2 and 3 are in the middle of an interval.
TAPES = {
    "hist_nhtfrq": [-24, -33, -264],
    "hist_mfilt": [4, 3, 1],
    "hist_ndens": [1, 1, 2],
    "hist_dov2xy": [True, False, True],
    "hist_fincl1": ["NCOHORTS", "TG_LAKE", "TG:I"],
    "hist_fincl2": ["TSA:X", "SNO_T:M", "HTOP", "GPP", "TSOI"],
    "hist_fincl3": ["TSA", "SNO_T:X", "FSH", "HTOP:M"],
}
CASE = {"caseid": "e3sm", **TAPES}
STOP_WITH_RESTART = {**CASE, "restart_option": "end"}
CONTINUE = {**STOP_WITH_RESTART, "start_type": "continue"}
DAY_6 = "2000-01-07-00000"
DAY_11 = "2000-01-12-00000"


class E3smRestarts(DemoCase):
    def setUp(self):
        super().setUp()
        self.domain = write_domain(self.scratch / "domain.nc", rows=9, columns=10)

    def run_days(self, folder, config, days, *arguments, **options):
        model = ("--domain", self.domain, "--dt", 10800, "--land-use")
        self.run_demo(folder, config, *model, "--days", days, *arguments, **options)

    def check_exact_restart(self, ranks, second_ranks, second_layout, environment=None):
        """Runs 11 days with a restart at day 6, and continues from it over that run's files."""
        straight, continued = self.scratch / "straight", self.scratch / "continued"
        every_6_days = {**CASE, "restart_option": "ndays", "restart_n": 6}
        self.run_days(straight, every_6_days, 11, ranks=ranks, environment=environment)
        self.assertEqual(names_in(straight, "*.r.*"), [f"e3sm.elm.r.{DAY_6}.nc"])
        shutil.copytree(straight, continued)
        # Files begun after the restart can then only come from the second run.
        for name in names_in(continued, "*.h?.*"):
            if name.split(".")[3] > DAY_6:
                (continued / name).unlink()
        config = {**every_6_days, "start_type": "continue", **second_layout}
        self.run_days(continued, config, 5, ranks=second_ranks, environment=environment)
        self.assertEqual(len(names_in(straight, "*.h?.*")), 3 + 3 + 1)
        self.assert_same_files(straight, continued, "*.h?.*")

    def test_ers_in_pnetcdf_safe_mode(self):
        self.check_exact_restart(2, 2, {}, environment={"PNETCDF_SAFE_MODE": "1"})

    def test_erp(self):
        self.check_exact_restart(4, 2, {"domain_decomp_type": "simple", "pio_numiotasks": 2})

    def test_eri(self):
        startup, hybrid, branch = (self.scratch / name for name in ("startup", "hybrid", "branch"))
        self.run_days(startup, STOP_WITH_RESTART, 2, "--start", "1998-01-01", ranks=2)
        initial = startup / "e3sm.elm.r.1998-01-03-00000.nc"

        # A branch drops unfinished means, so its tapes' intervals must end where it begins.
        tapes = {**TAPES, "hist_nhtfrq": [-24, -12, -48], "hist_mfilt": [1, 1, 1]}
        hybrid_config = {"caseid": "hybrid", **tapes, "finidat": str(initial)}
        self.run_days(hybrid, {**hybrid_config, "restart_option": "ndays", "restart_n": 2}, 6)
        # The hybrid run has a clock of its own, but the startup run's state.
        final = read_variables(hybrid / f"hybrid.elm.r.{DAY_6}.nc")
        self.assertEqual(final["AGE"], 2 + 6)

        config = {"caseid": "branch", **tapes, "restart_option": "end"}
        origin = {"nrevsn": str(hybrid / "hybrid.elm.r.2000-01-03-00000.nc")}
        self.run_days(branch, {**config, "start_type": "branch", **origin}, 1, ranks=3)
        self.run_days(branch, {**config, "start_type": "continue"}, 3, ranks=2)

        names = names_in(branch, "*.h?.*")
        self.assertEqual(len(names), 4 + 8 + 2)
        for name in names:
            self.assert_same_file(branch / name, hybrid / name.replace("branch", "hybrid"))
        branched = read_variables(branch / f"branch.elm.r.{DAY_6}.nc")
        for name in ("T_SOIL", "T_SNOW", "WATER", "TLAI", "PFT_SHARE", "COHORT_HEIGHT", "CO2"):
            self.assertEqual(branched[name].tobytes(), final[name].tobytes(), name)

    def test_pem(self):
        many, half = self.scratch / "many", self.scratch / "half"
        self.run_days(many, STOP_WITH_RESTART, 11, ranks=6)
        self.run_days(half, STOP_WITH_RESTART, 11, ranks=3)
        self.assert_same_files(many, half, "*.nc")

    def test_final_state_survives_two_stops_on_other_layouts(self):
        straight, broken = self.scratch / "straight", self.scratch / "broken"
        self.run_days(straight, STOP_WITH_RESTART, 11)
        self.run_days(broken, {**STOP_WITH_RESTART, "nsegspc": 2, "clump_pproc": 2}, 3, ranks=3)
        self.run_days(broken, {**CONTINUE, "domain_decomp_type": "simple"}, 3, ranks=2)
        self.run_days(broken, CONTINUE, 5)
        self.assert_same_files(straight, broken, "*.h?.*")
        self.assert_same_files(straight, broken, f"*.r*.{DAY_11}.nc")

        # The comparison means something only if ragged state and active flags did change.
        early = read_variables(broken / f"e3sm.elm.r.{DAY_6}.nc")
        late = read_variables(broken / f"e3sm.elm.r.{DAY_11}.nc")
        self.assertNotEqual(early["COHORT_AGE"].size, late["COHORT_AGE"].size)
        self.assertFalse(np.array_equal(early["PFT_ACTIVE"], late["PFT_ACTIVE"]))


if __name__ == "__main__":
    unittest.main()
