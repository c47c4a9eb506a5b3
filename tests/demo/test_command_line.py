"""landio-demo's flags, defaults, messages and exit status."""

import unittest

from demo_case import DemoCase, demo_command, names_in, read_variables, write_domain


class CommandLine(DemoCase):
    def test_it_runs_twice_with_no_config_and_lists_its_files(self):
        for ranks in (None, 2):
            run = self.run_command(demo_command("--dt", 43200, ranks=ranks))
            self.assertEqual(run.stderr, "")
            self.assertEqual(run.stdout.count("100%  step 6  2000-01-04 00:00"), 1)
            listed = run.stdout.split("Files written:")[1].split()
            written = names_in(self.scratch / "demo-output", "*.nc")
            self.assertEqual(sorted(listed), [f"demo-output/{name}" for name in written])
            self.assertEqual([name.split(".")[2] for name in written], ["h0", "r", "rh0"])

    def test_a_case_continues_at_a_date_whose_pointer_is_another_cases(self):
        for config in ({"caseid": "b"}, {"caseid": "a", "restart_dated_pointers": True},
                       {"caseid": "b", "start_type": "continue",
                        "resume_date": "2000-01-01-03600"}):
            self.run_demo(self.scratch, config | {"restart_option": "end"}, "--steps", 2,
                          ranks=None)
        self.assertTrue((self.scratch / "b.elm.r.2000-01-01-07200.nc").exists())

    def test_help_and_version(self):
        text = self.run_command(demo_command("--help", ranks=2)).stdout
        self.assertEqual(text.count("Examples:"), 1)
        version = self.run_command(demo_command("--version")).stdout
        self.assertRegex(version, r"\Alandio-demo \d+\.\d+\.\d+\n\Z")

    def test_wrong_calls(self):
        for arguments, message in [
            (["--days", 1, "--steps", 1], "excludes"),
            (["--dt", 0], "--dt: '0' is not a whole number from 1"),
            (["--start", "2000-13-01"], "not a date"),
            (["--calendar", "julian"], "julian"),
            (["--days", 1, "--dt", 7000], "give --steps"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.run_command(demo_command(*arguments), status=2).stderr)
        self.assertEqual(names_in(self.scratch, "*"), [])

    def test_an_error_is_printed_once(self):
        run = self.run_demo(self.scratch, {"hist_fincl1": ["TSAA"]}, ranks=3, status=1)
        self.assertEqual(run.stderr.count("TSAA"), 1)
        self.assertNotIn("MPI_ABORT", run.stderr)
        self.assertEqual(names_in(self.scratch, "*.nc"), [])

    def test_a_continue_run_takes_its_clock_from_the_restart(self):
        domain = ("--domain", write_domain(self.scratch / "domain.nc"))
        config = {"restart_option": "end"}
        clock = ("--calendar", "360_day", "--start", "1850-02-29", "--dt", "08640")
        self.run_demo(self.scratch, config, *domain, *clock, "--steps", "010")
        config["start_type"] = "continue"
        refused = self.run_demo(self.scratch, config, *domain, "--dt", 1800, status=1)
        self.assertIn("8640", refused.stderr)
        self.run_demo(self.scratch, config, *domain, "--days", 2)
        self.assertEqual(
            names_in(self.scratch, "*.r.*"),
            ["case.elm.r.1850-02-30-00000.nc", "case.elm.r.1850-03-02-00000.nc"],
        )


class Catalogue(DemoCase):
    def run_catalogue(self, name, text, **options):
        (self.scratch / "fields.yaml").write_text(text)
        inputs = ("--domain", write_domain(self.scratch / "d.nc"), "--fields", "../fields.yaml")
        config = {"hist_nhtfrq": 2}
        return self.run_demo(self.scratch / name, config, *inputs, "--steps", 2, **options)

    def record(self, name):
        return read_variables(self.scratch / name / "case.elm.h0.2000-01-01-03600.nc")

    def test_values_follow_the_name_and_not_the_rest_of_the_file(self):
        self.run_catalogue("one", "fields: [{name: A, level: pft}]")
        self.run_catalogue(
            "many",
            """
            sizes: {gridcell: 3}
            axes: {levgrnd: 4, band: 2}
            fields:
              - {name: B, level: pft, type: float64}
              - {name: OFF, default: false}
              - {name: ZSOI, level: column, axis: [band, levgrnd], avgflag: X}
              - {name: A, level: pft}
            states: [{name: S}]
            """,
            ranks=2,
        )
        one, many = self.record("one"), self.record("many")
        self.assertEqual(one["A"].tobytes(), many["A"].tobytes())
        self.assertNotEqual(many["A"].tobytes(), many["B"].tobytes())
        self.assertEqual(many["ZSOI"].shape, (1, 2, 4, 6, 8))
        self.assertFalse({"OFF", "TSA"} & many.keys())

    def test_an_absent_file_is_named(self):
        run = self.run_command(demo_command("--fields", "absent.yaml"), status=1)
        self.assertIn("cannot read the catalogue absent.yaml: No such file", run.stderr)

    def test_mistakes_are_named_with_their_line(self):
        for text, message in [
            ("", "fields.yaml:1: a catalogue needs a list"),
            ("fields:\n- {name: A}\n- {name: B, level: patch}", "fields.yaml:3: level must be"),
            ("fields:\n- {name: A, axis: depth}", "fields.yaml:2: axes does not list 'depth'"),
            ("fields: []\naxes: {z: 99999999999}", "fields.yaml:2: an axis's size must be"),
        ]:
            with self.subTest(text):
                self.assertIn(message, self.run_catalogue("bad", text, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
