"""`landio diff` finds every changed bit, and says where."""
import os
import unittest

import netCDF4
import numpy as np

from netcdf_case import FORMATS, NetcdfCase, run

MAP = "time lat lon"
FILL = {"_FillValue": 1e36}


def diff(*paths):
    return run(os.environ["LANDIO_BIN"] + "/landio", "diff", *paths)


class DiffTest(NetcdfCase):
    def compare(self, a, b, form="NETCDF4"):
        return diff(self.write(a, "a.nc", form), self.write(b, "b.nc", form))

    def test_format_order_attributes_and_stamps_do_not_count(self):
        def record(stamp):
            return {"T": (MAP, np.array([[[1, np.nan, 1e36]]], "f4"), FILL),
                    "date_written": ("time length", np.full((1, 8), stamp, "S1")),
                    "time_written": ("time length", np.full((1, 8), stamp, "S1")),
                    "n": ("", np.int32(3))}
        first = self.write(record("1"), "a.nc", history="created on Monday")
        for form in FORMATS:
            second = self.write(dict(reversed(record("2").items())), "b.nc", form)
            self.assertEqual(self.succeed(diff(first, second)), "IDENTICAL: 2 variables compared\n")

    def test_count_largest_difference_and_place(self):
        a = np.ones((3, 500, 400), "f4")
        b = a.copy()
        b[0, 0, 1], b[2, 499, 7], b[2, 499, 399], b[1, 1, 1] = 1.5, -3, 1e36, np.nan
        self.refuse(self.compare({"T": (MAP, a, FILL), "U": (MAP, a)},
                                 {"T": (MAP, b, FILL), "U": (MAP, a)}, FORMATS[2]),
                    "T: 4 of 600000 values differ, 1 fill in one file only, 1 NaN; largest "
                    "difference 4 at (time=2, lat=499, lon=7): 1 and -3\n",
                    "DIFFERENT: 1 of 2 variables")

    def test_smallest_differences(self):
        for a, b, phrase in [(1.0, np.nextafter(1, 2), "difference 2.22045e-16 at (n=0)"),
                             (0.0, -0.0, "first at (n=0): 0 and -0"),
                             (np.inf, -np.inf, "largest difference inf"),
                             (2 ** 62, 2 ** 62 + 1, "largest difference 1 at"),
                             (-2 ** 63, 2 ** 63 - 1, "largest difference 1.84467e+19"),
                             (b"a", b"b", "1 of 1 values differ; first at (n=0)\n")]:
            with self.subTest(a):
                self.refuse(self.compare({"V": ("n", [a])}, {"V": ("n", [b])}), phrase)

    def test_fill_pattern_counts_even_where_the_bits_agree(self):
        self.refuse(self.compare({"V": ("n", [1, 1e36], FILL)}, {"V": ("n", [1, 1e36])}),
                    "1 fill in one file only; first at (n=1): fill and 1e+36")

    def test_packed_values_are_compared_as_what_they_stand_for(self):
        def packed(scale):
            return {"V": ("n", np.array([500, -1], "i2"),
                          {"scale_factor": scale, "add_offset": 1.0, "_FillValue": -1})}
        self.refuse(self.compare(packed(10.0), packed(1.0)),
                    "1 of 2 values differ; largest difference 4500 at (n=0): 5001 and 501")
        self.succeed(self.compare(packed(10.0), {"V": ("n", [5001, 1e36], FILL)}))

    def test_strings(self):
        self.refuse(self.compare({"site": ("n", np.array(["x", "y"], object))},
                                 {"site": ("n", np.array(["x", "z"], object))}),
                    "site: 1 of 2 values differ; first at (n=1)")

    def test_lists_types_and_lengths(self):
        self.refuse(self.compare({"A": ("", 1), "T": ("time", [1.0]), "K": ("", np.float32(1))},
                                 {"B": ("", 1), "T": ("time", [1.0, 2]), "K": ("", 1.0)}),
                    f"A: only in {self.folder}/a.nc", f"B: only in {self.folder}/b.nc",
                    "T: double (time=1) in one file, double (time=2) in the other",
                    "K: float () in one file, double () in the other", "4 of 4 variables")

    def test_rms_is_over_the_numbers_that_both_have(self):
        self.refuse(self.compare({"V": ("n", [1, 2, 3, 4, 1e36], FILL)},
                                 {"V": ("n", [1, 2, 6, 8, 5.0], FILL)}),
                    f"RMS 2.5, normalised RMS {2.5 / (27 / 8):g}")

    def test_tolerances(self):
        a = self.write({"V": ("n", [100.0, 0.0])}, "a.nc")
        b = self.write({"V": ("n", [101.0, 0.5])}, "b.nc")
        self.refuse(diff(a, b, "--rtol", 0.01), "1 beyond the tolerance", "(n=1): 0 and 0.5")
        self.refuse(diff(a, b, "--atol", 0.5), "1 beyond the tolerance", "(n=0): 100 and 101")
        self.assertIn("CLOSE", self.succeed(diff(a, b, "--rtol", "5d-3", "--atol", 0.5)))
        for bad in "nan", "-1", "1%":
            self.assertEqual(diff(a, b, f"--rtol={bad}").returncode, 2)

    def test_no_tolerance_covers_integers_fill_or_nan(self):
        for a, b in (1, 2), (1.0, 1e36), (1.0, np.nan), (1.0, np.inf):
            labels = FILL if isinstance(a, float) else {}
            paths = (self.write({"V": ("n", [v], labels)}, f"{v}.nc") for v in (a, b))
            self.refuse(diff(*paths, "--rtol", 10), "DIFFERENT")

    def test_folders_pair_files_across_case_names(self):
        def month(case, number, value):
            (self.folder / case).mkdir(exist_ok=True)
            return self.write({"V": ("", value)}, f"{case}/{case}.elm.h0.2000-0{number}.nc")
        for case in "ab":
            month(case, 1, 1.0)
        folders = self.folder / "a", self.folder / "b"
        self.assertEqual(self.succeed(diff(*folders)), "IDENTICAL: 1 files compared\n")
        first, second, alone = month("a", 2, 1.0), month("b", 2, 2.0), month("b", 3, 1.0)
        self.refuse(diff(*folders), f"== {first} and {second}\nV: 1 of 1",
                    f"== {alone} has no counterpart", "DIFFERENT: 2 of 3 files")
        self.refuse(diff(folders[0], alone), "two files or two folders")

    def test_patterns_choose_variables_and_must_match(self):
        a = self.write({"TSA": ("", 1), "TSOI": ("", 1), "GPP": ("", 1)}, "a.nc")
        b = self.write({"TSA": ("", 1), "TSOI": ("", 2), "GPP": ("", 1), "NEW": ("", 1)}, "b.nc")
        for words in (["--only", "TSA", "--only", "G*"], ["--except", "TSO?", "--except", "NEW"],
                      ["--only", "[GT]*", "--except", "TSOI"]):
            self.assertEqual(self.succeed(diff(*words, a, b)), "IDENTICAL: 2 variables compared\n")
        self.refuse(diff(a, b, "--only", "T*"), "TSOI: 1 of 1", "DIFFERENT: 1 of 2")
        self.refuse(diff(a, b, "--only", "NEW"), f"NEW: only in {b}")
        for words, phrase in [(["--only", "TSA", "--only", "gpp"], "--only 'gpp' matches no"),
                              (["--except", "X*"], "--except 'X*' matches no"),
                              (["--only", "TSA", "--except", "T*"], "leave no variable")]:
            result = diff(a, a, *words)
            self.refuse(result, phrase)
            self.assertEqual(result.stdout, "")

    def test_subfolders_count_and_files_without_a_chosen_variable_do_not(self):
        for run_name, value in ("a", 1), ("b", 2):
            (self.folder / run_name / "deep").mkdir(parents=True)
            self.write({"U": ("", 1)}, f"{run_name}/u.nc")
            self.write({"V": ("", value)}, f"{run_name}/deep/v.nc")
        self.write({"W": ("", 1)}, "b/w.nc")
        folders = self.folder / "a", self.folder / "b"
        self.refuse(diff(*folders), "V: 1 of 1", "DIFFERENT: 2 of 3 files")
        self.assertEqual(self.succeed(diff(*folders, "--only", "U")),
                         "IDENTICAL: 1 files compared\n")
        self.refuse(diff(*folders, "--only", "W"), "w.nc has no counterpart")
        self.refuse(diff(*folders, "--only", "X"), "matches no variable")

    def test_groups_are_not_passed_over(self):
        path = self.write({"V": ("", 1)}, form="NETCDF4")
        with netCDF4.Dataset(path, "a") as file:
            file.createGroup("soil")
        self.refuse(diff(path, path), path, "has groups")

    def test_cut_copy_of_zeros_is_not_identical(self):
        a, b = (self.write({"V": ("n", np.zeros(5000))}, name) for name in "ab")
        os.truncate(b, 20_000)
        self.refuse(diff(a, b), b, "truncated")
        self.refuse(diff(a, self.folder / "absent"), "absent")


if __name__ == "__main__":
    unittest.main()
