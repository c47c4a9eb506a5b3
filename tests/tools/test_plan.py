"""landio plan against what the demo really writes."""

import json
import unittest

from demo_case import read_variables, real_input, write_config, write_domain, write_mesh
from tool_case import ToolCase

CATALOGUE = "case.elm.fields.yaml"
EVERY_KIND_OF_TAPE = {
    "hist_nhtfrq": [0, -24, "12 hours", "2 months", -24, -24, 3, "1 year"],
    "hist_mfilt": [1, 30, 50, 2, 100, 100, 40, 1],
    "hist_ndens(2)": 1,
    "hist_split": [False, True, False, True, True],
    "hist_fincl2": ["TSA", "TSA:X", "TSOI:STD", "GPP:I"],
    "hist_fincl3": ["T*", "PFTS_WTGCELL"],
    "hist_dov2xy(3)": False,
    "hist_fincl4": ["GPP", "TSOI"],
    "hist_dov2xy(4)": False,
    "hist_type1d_pertape(4)": "LAND",
    "hist_fincl5": ["TSA", "TSOI"],
    "hist_sites(5)": "../sites.csv",
    "hist_fincl6": ["TSA", "TSOI"],
    "hist_region(6)": {"lat": [-50, 50], "lon": [300, 100]},
    "hist_fincl7": ["TSA"],
    "hist_keepbits(7)": 7,
    "hist_fincl8": ["GPP"],
    "restart_option": "ndays",
    "restart_n": 20,
}


def planned_files(plan):
    parts = plan["tapes"] + [plan["restarts"]]
    return {file["path"]: file["bytes"] for part in parts for file in part["files"]}


class Plan(ToolCase):
    def setUp(self):
        super().setUp()
        self.domain = write_domain(self.scratch / "domain.nc")
        self.write("sites.csv", "name,lat,lon\nOslo,60,10\nSantarém,-3,-55\nQuito,0,-78\n")

    def plan(self, config, *arguments, fields=None, **options):
        write_config(self.scratch / "land.yaml", config)
        fields = fields or self.write("fields.yaml", "fields: [{name: GPP, level: pft}]")
        return self.landio(
            "plan", "land.yaml", "--fields", fields, "--domain", self.domain, *arguments, **options
        )

    def assert_predicts_demo(self, name, config, *clock, demo_only=(), ranks=1):
        folder = self.scratch / name
        run = ["--domain", self.domain, *clock]
        config = {**config, "hist_fields_list_file": True}
        self.run_demo(folder, config, *run, *demo_only, ranks=ranks)
        run += ["--fields", next(folder.glob("**/*.fields.yaml")), "--ranks", ranks, "--json"]
        plan = json.loads(self.landio("plan", "land.yaml", *run, folder=folder).stdout)
        planned = planned_files(plan)
        written = {str(p.relative_to(folder)): p.stat().st_size for p in folder.glob("**/*.nc")}
        self.assertEqual(sorted(planned), sorted(written))
        for path, size in written.items():
            self.assertAlmostEqual(planned[path], size, delta=0.01 * size, msg=path)
        self.assertEqual((plan["file_count"], plan["bytes"]), (len(written), sum(planned.values())))
        for tape in (tape for tape in plan["tapes"] if tape["files"]):
            names = {field["name"] for field in tape["fields"]}
            for file in tape["files"][:len(names)]:
                names -= read_variables(folder / file["path"]).keys()
            self.assertEqual(names, set())
        return plan

    def test_an_unstructured_grid_with_corners(self):
        self.domain = write_mesh(self.scratch / "mesh.nc")
        config = {"hist_nhtfrq": -24, "hist_empty_htapes": True, "restart_option": "end",
                  "hist_fincl1": ["TSA:L43200", "TSOI"]}
        self.assert_predicts_demo("mesh", config, "--days", 1, "--dt", 21600, ranks=2)
        given = read_variables(self.domain)
        written = read_variables(next(self.scratch.glob("mesh/*.h0.*")))
        for ours, theirs in dict(lat="yc", lon="xc", lat_bounds="yv", lon_bounds="xv").items():
            self.assertEqual(written[ours].tolist(), given[theirs][0].tolist())

    def test_every_kind_of_tape_and_restart(self):
        plan = self.assert_predicts_demo(
            "all", EVERY_KIND_OF_TAPE, "--days", 65, "--dt", 21600, ranks=2
        )
        records = [tape["records"] for tape in plan["tapes"]]
        self.assertEqual(records, [2, 65, 130, 1, 65, 65, 86, 0])

    def test_calendars_formats_and_restart_options(self):
        for calendar, start, config in [
            ("gregorian", "1999-12-31", {"restart_option": "nmonths", "restart_n": 1}),
            ("360_day", "0001-11-15", {"restart_option": "monthly", "restart_keep": 2}),
            ("all_leap", "2001-02-01", {"restart_option": "end", "pio_netcdf_format": "classic"}),
            ("noleap", "9999-12-01", {"restart_option": "yearly", "output_dir": 'a "b"\\é'}),
        ]:
            with self.subTest(calendar):
                clock = ["--calendar", calendar, "--start", start, "--days", 95, "--dt", 86400]
                self.assert_predicts_demo(calendar, config, *clock)

    def test_cycles_seasons_spans_and_calendar_files(self):
        config = {
            "hist_nhtfrq": ["season", "daily", "5 days", 1, 0],
            "hist_mfilt": ["1 year", "1 month", "1 month", "1 day", 2],
            "hist_diurnal": ["12 hours"], "hist_keepbits(2)": {"TSA": 9},
            "hist_dates": [None, None, ["1999-12-01", None], ["2000-02-27", "2000-03-02-43200"],
                           [None, "2000-02-01"]],
            "hist_empty_htapes": True, "restart_option": "ndays", "restart_n": 24,
            **{f"hist_fincl{tape}": ["TSA", "TSOI"] for tape in range(1, 6)}}
        for calendar in "gregorian", "360_day":
            clock = ["--calendar", calendar, "--start", "1999-11-25", "--days", 100, "--dt", 43200]
            self.assert_predicts_demo(calendar, config, *clock)

    def test_elms_step_zero_has_the_file_of_the_day_before(self):
        config = {"conventions": "elm", "hist_nhtfrq": "12 hours", "hist_mfilt": "1 day"}
        plan = json.loads(self.plan(config, "--days", 2, "--json").stdout)
        self.assertEqual([path[-11:-3] for path in planned_files(plan)],
                         ["01-00000", "01-43200", "02-43200"])

    def test_a_restart_at_the_end(self):
        config = {"restart_option": "ndays", "restart_n": 2, "restart_at_end": True}
        for days in (4, 5):
            self.assert_predicts_demo(f"end{days}", config, "--days", days, "--dt", 86400)

    def test_an_unstructured_grid(self):
        self.domain = write_domain(self.scratch / "row.nc", rows=1, columns=30)
        self.assert_predicts_demo("row", EVERY_KIND_OF_TAPE, "--days", 2, "--dt", 21600)

    def test_elms_fields(self):
        config = {"hist_nhtfrq": -48, "restart_option": "end"}
        fields = ["--fields", real_input("elm-fields.yaml")]
        self.assert_predicts_demo("elm", config, "--days", 3, "--dt", 86400, demo_only=fields)

    def test_without_subgrid_sizes_it_assumes_elms_and_says_so(self):
        config = {"hist_dov2xy": False, "hist_deflate": 1}
        plan = json.loads(self.plan(config, "--years", "010", "--ranks", 2, "--json").stdout)
        self.assertEqual(plan["file_count"], 120)
        # The field, and the weights of its level.
        self.assertAlmostEqual(plan["buffer_bytes"], 2 * 16 * 32.3 * 12, delta=24)
        text = self.plan(config).stdout
        for part in ("32.3 pfts", "before compression", "case.elm.h0.2000-12.nc", "GPP"):
            self.assertIn(part, text)

    def test_what_cannot_run_is_refused(self):
        for config, years, message in [
            ({"hist_fincl1": ["GGP"]}, 1, "nearest valid name is GPP"),
            ({"hist_region": {"lat": [1, 2]}}, 1, "no land cell"),
            ({"hist_nhtfrq": 1}, 100, "more than 1000000 files"),
        ]:
            result = self.plan(config, "--years", years, status=1)
            self.assertIn(message, result.stderr)
            self.assertEqual(result.stdout, "")

    def test_wrong_calls(self):
        for arguments in (
            ["--years", 0],
            ["--years", 1, "--days", 1],
            ["--start", "2000-02-29"],
            ["--calendar", "lunar"],
        ):
            self.plan({}, *arguments, status=2)


if __name__ == "__main__":
    unittest.main()
