"""Real users' namelists, through convert, check and the demo with ELM's field catalogue."""

import re
import unittest

import netCDF4
from demo_case import demo_command, real_input, write_domain
from tool_case import ToolCase

DAY = 86400
DEFAULTS = (True, 0, "1 month", 1, "gridded", "float")
WIDE_VECTORS = (False, 49, "8 hours", 1, "vectors", "double")

# Case: (dt, days in which each tape gets a record, tapes). A tape is: whether it has the default
# fields, how many names are listed for it, period, records a file, layout, precision.
CASES = {
    1: (28800, 1, {1: (True, 3, "1 day", 1, "gridded", "double"), 2: WIDE_VECTORS}),
    2: (DAY, 31, {
        1: (True, 8, "1 month", 1, "gridded", "double"),
        2: (False, 49, "10 days", 1, "vectors", "double"),
    }),
    3: (DAY, 31, {1: DEFAULTS, 4: (False, 2, "1 day", 365, "pft vectors", "float")}),
    4: (28800, 1, {
        1: (True, 16, "1 day", 1, "gridded", "double"),
        2: (False, 50, "8 hours", 1, "vectors", "double"),
        3: (False, 43, "1 day", 1, "pft vectors", "double"),
    }),
    5: (DAY, 1, {1: (True, 4, "1 day", 1, "gridded", "double")}),
    6: (DAY, 31, {1: (False, 37, "1 month", 1, "gridded", "float")}),
    7: (DAY, 365, {
        1: (False, 38, "1 month", 1, "gridded", "double"),
        2: (False, 1, "365 days", 1, "vectors", "double"),
    }),
    8: (DAY, 1, {1: (True, 203, "1 day", 365, "gridded", "float")}),
    9: (10800, 31, {1: (True, 11, "1 month", 1, "gridded", "float")}),
    10: (DAY, 31, {1: (True, 8, "1 month", 1, "gridded", "float")}),
    11: (10800, 365, {
        1: (True, 19, "1 month", 1, "gridded", "float"),
        2: (False, 18, "1 month", 1, "vectors", "float"),
        3: (False, 25, "1 month", 1, "landunit vectors", "float"),
        4: (False, 7, "365 days", 1, "gridded", "float"),
        6: (False, 52, "1 day", 365, "gridded", "float"),
        7: (False, 2, "1 day", 365, "landunit vectors", "float"),
        8: (False, 9, "3 hours", 2920, "gridded", "float"),
    }),
    12: (28800, 1, {
        1: (False, 4, "1 day", 1, "gridded", "float"),
        2: (False, 3, "1 step", 48, "gridded", "float"),
        3: (False, 7, "1 day", 1, "vectors", "float"),
    }),
    13: (DAY, 31, {1: (False, 15, "1 month", 1, "gridded", "float")}),
    14: (DAY, 31, {1: DEFAULTS}),
    15: (DAY, 31, {1: (True, 0, "1 month", 1200, "gridded", "double")}),
    17: (DAY, 31, {}),
    18: (DAY, 31, {
        1: DEFAULTS,
        2: (False, 2, "1 day", 1, "gridded", "float"),
        3: (False, 1, "1 day", 1, "vectors", "float"),
    }),
}
METHODS = {
    2: [(1, "SNO_T", "minimum"), (1, "SNO_GS", "maximum")],
    9: [(1, "GSSUN", "local solar time")],
    11: [(8, "SOILWATER_10CM", "point"), (8, "TSA", "mean")],
    12: [(2, "NEP", "mean"), (3, "TV", "point")],
    18: [(2, "FSH", "maximum"), (2, "TSA", "mean"), (3, "TLAI", "point")],
}


def listed(yaml, key):
    found = re.search(rf"^{key}: \[([^\]]*)\]", yaml, re.M)
    return set(re.findall(r'"([^":]+)[^"]*"', found[1])) if found else set()


class NamelistCases(ToolCase):
    def setUp(self):
        super().setUp()
        self.catalogue = real_input("elm-fields.yaml")
        entries = re.findall(r'name: "([^"]+)", level(.*)', self.catalogue.read_text())
        self.fields = {name for name, _ in entries}
        self.defaults = {name for name, rest in entries if "default: false" not in rest}

    def convert(self, number, **options):
        (path,) = real_input("namelist-cases").glob(f"{number:02}-*.nml")
        return self.landio("convert", path, **options)

    def test_each_case_resolves_and_runs(self):
        self.assertEqual(len(list(real_input("namelist-cases").glob("*.nml"))), len(CASES) + 1)
        domain = write_domain(self.scratch / "domain.nc", rows=2, columns=2)
        for number, (dt, days, tapes) in CASES.items():
            with self.subTest(case=number):
                folder = self.scratch / str(number)
                folder.mkdir()
                (folder / "land.yaml").write_text(self.convert(number).stdout)
                run = ["land.yaml", "--fields", self.catalogue, "--dt", dt]
                expected = self.check_tapes(folder, run, tapes)
                length = ["--start", "0001-01-01", "--days", days]
                self.run_command(demo_command(*run, "--domain", domain, *length), folder)
                self.check_files(folder, expected, METHODS.get(number, []))
        self.assertTrue((self.scratch / "2/case.elm.h0.0001-01.nc").exists())
        self.assertTrue((self.scratch / "9/case.elm.fields.yaml").exists())
        self.assertTrue((self.scratch / "15/case.elm.h0.0001-02-01-00000.nc").exists())

    def check_tapes(self, folder, run, tapes):
        yaml = (folder / "land.yaml").read_text()
        expected, lines = {}, []
        for tape, (has_defaults, count, period, records, layout, precision) in tapes.items():
            names = listed(yaml, f"hist_fincl{tape}")
            self.assertEqual(len(names), count)
            if has_defaults:
                names |= self.defaults - listed(yaml, f"hist_fexcl{tape}")
            expected[tape] = names
            lines.append(
                f"tape {tape} (h{tape - 1}): {len(names)} field{'s' * (len(names) > 1)}, "
                f"every {period}, {records} a file, {layout}, {precision}"
            )
        report = self.landio("check", *run, folder=folder).stdout
        self.assertEqual(report.splitlines(), lines + ["No errors."])
        return expected

    def check_files(self, folder, expected, methods):
        files = {int(path.name.split(".")[2][1:]) + 1: path for path in folder.glob("*.elm.h*.nc")}
        self.assertEqual(files.keys(), expected.keys())
        for tape, path in files.items():
            with netCDF4.Dataset(path) as file:
                in_time = {name for name, v in file.variables.items() if "time" in v.dimensions}
                self.assertEqual(in_time & self.fields, expected[tape])
                for _, name, method in (entry for entry in methods if entry[0] == tape):
                    self.assertIn(method, file[name].cell_methods)

    def test_interpolation_is_carried_over(self):
        checked = self.landio("check", self.write("land.yaml", self.convert(16).stdout))
        self.assertIn("interpolated from $DIN_LOC_ROOT/lnd/clm2/initdata_esmf", checked.stdout)

    def test_other_keys_are_listed_and_left_out(self):
        result = self.convert(9)
        self.assertNotIn("hist_wrtch4diag", result.stdout)
        self.assertRegex(result.stderr, "left out.*hist_wrtch4diag")

    def test_a_whole_lnd_in_gives_one_summary(self):
        result = self.landio("convert", real_input("elm-case") / "lnd_in")
        self.assertEqual(result.stderr.count("left out"), 1, result.stderr)


if __name__ == "__main__":
    unittest.main()
