"""`landio info --stats` against numpy."""
import os
import unittest

import numpy as np

from netcdf_case import FORMATS, NetcdfCase, run

FIELD = {"_FillValue": 1e36, "cell_methods": "time: mean", "units": "K"}


def stats(path):
    return run(os.environ["LANDIO_BIN"] + "/landio", "info", "--stats", path)


def rows(text, name):
    return [line.split()[1:] for line in text.splitlines() if line.split()[0] == name]


def tape(values, first_day=1):
    days = np.arange(len(values), dtype="i4") + first_day
    return {"T": ("time lat lon", values, FIELD), "area": ("lat lon", np.ones(values.shape[1:])),
            "mcdate": ("time", 20000100 + days), "mcsec": ("time", 0 * days),
            "nstep": ("time", days)}


class StatsTest(NetcdfCase):
    def assert_row(self, row, values):
        missing = values == values.dtype.type(1e36)
        good = values[np.isfinite(values) & ~missing].astype("f8")
        np.testing.assert_allclose([float(word) for word in row[:3]],
                                   [good.min(), good.mean(), good.max()], rtol=1e-6)
        self.assertEqual([int(word) for word in row[3:5]],
                         [missing.sum(), (~np.isfinite(values)).sum()])

    def test_a_file_that_is_read_in_pieces(self):
        values = np.random.default_rng(1).normal(280, 9, (4, 500, 400)).astype("f4")
        values[:, :7], values[2, 499, 5], values[3, 9, :2] = 1e36, np.nan, (np.inf, -np.inf)
        for form in FORMATS[2], FORMATS[4]:
            text = self.succeed(stats(self.write(tape(values), form=form)))
            self.assert_row(*rows(text, "T"), values)
            self.assertIn("K  first in record 3 of file.nc, ending 2000-01-03", text)
            self.assertEqual(rows(text, "area"), [])

    def test_a_folder_adds_up_each_series(self):
        one, two = np.arange(24.).reshape(2, 2, 2, 3)
        two[1, 0, 0] = np.nan
        for folder in "cmip/T", "a.elm.previous.1":
            (self.folder / folder).mkdir(parents=True)
        for name, values in {"a.elm.h0.2000-01.nc": one, "a.elm.h0.2000-02.nc": two,
                             "a.elm.h1.2000-01.nc": -one, "cmip/T/T_r1_200001-200012.nc": one,
                             "cmip/T/T_r1_200101-200112.nc": 3 * one,
                             "a.elm.previous.1/a.elm.h0.2000-03.nc": one}.items():
            self.write(tape(values), name)
        self.write({"T": ("column", [np.nan])}, "a.elm.r.2000-01.nc")
        text = self.succeed(stats(self.folder))
        wanted = [np.stack([one, two]), -one, np.stack([one, 3 * one])]
        self.assertEqual(len(rows(text, "T")), len(wanted))
        for row, values in zip(rows(text, "T"), wanted):
            self.assert_row(row, values)
        self.assertIn("a.elm.h0.*.nc: 4 records in 2 files", text)
        self.assertIn("first in record 2 of a.elm.h0.2000-02.nc", text)

        os.truncate(self.folder / "a.elm.h1.2000-01.nc", 50)
        self.refuse(stats(self.folder), "a.elm.h1.2000-01.nc", "cmip/T/T_r1_*.nc: 4 records")

    def test_a_record_that_is_being_written_does_not_count(self):
        variables = tape(np.array([1., np.nan]).reshape(2, 1, 1))
        variables["nstep"][1][1] = -9999
        self.assertEqual(rows(self.succeed(stats(self.write(variables))), "T"),
                         [["1", "1", "1", "0", "0", "K"]])

    def test_any_other_file_shows_all_its_numbers(self):
        text = self.succeed(stats(self.write({
            "packed": ("n", np.array([2, 4, -1], "i2"), {"scale_factor": 0.5, "_FillValue": -1}),
            "empty": ("n", [np.nan] * 3, {"_FillValue": np.nan}),
            "huge": ("n", [1.5e308] * 3), "text": ("n", [b"a"] * 3)})))
        self.assertEqual([rows(text, name) for name in ("packed", "empty", "huge", "text")],
                         [[["1", "1.5", "2", "1", "0"]], [["-", "-", "-", "3", "0"]],
                          [["1.5e+308"] * 3 + ["0", "0"]], []])
        (self.folder / "rpointer.lnd").write_text("file.nc\n")
        self.assertEqual(self.succeed(stats(self.folder / "rpointer.lnd")), text)
        self.refuse(stats(self.folder), "holds no history files")
        self.refuse(stats(self.folder / "absent"), "absent")


if __name__ == "__main__":
    unittest.main()
