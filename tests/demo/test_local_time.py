"""Tapes with hist_utc_offset, against numpy and cftime on a tape of every step in UTC."""

import datetime
import json
import unittest

import cftime
import netCDF4
import numpy as np
from demo_case import BIN, names_in, read_variables, write_config
from numpy.testing import assert_allclose, assert_array_equal
from test_intervals import SmallCase, tapes

START = ("--start", "2000-01-30")
EVERY_STEP = dict(fincl=["TSA"], nhtfrq=1, mfilt=9999)
CONTINUE = {"start_type": "continue"}


def ends_of(path):
    """As cftime decodes them, which is in UTC."""
    with netCDF4.Dataset(path) as file:
        time = file["time"]
        return list(cftime.num2date(file["time_bounds"][:, 1], time.units, time.calendar))


def local_tapes(offset, **config):
    local = [dict(fincl=["TSA"], nhtfrq=0, mfilt=1),
             dict(fincl=["TSA", "hottest"], nhtfrq=-24, mfilt=1),
             dict(fincl=["TSA"], nhtfrq="3 hours", mfilt="1 day"),
             dict(fincl=["TSA"], nhtfrq="daily", mfilt=99, diurnal="6 hours",
                  dates=["2000-01-31", "2000-02-02"])]
    return tapes(*(tape | dict(utc_offset=offset) for tape in local), EVERY_STEP) | {
        "hist_define": {"hottest": "daily_max(TSA)"}} | config


class LocalTime(SmallCase):
    def series(self, folder, tape, name):
        return np.concatenate([read_variables(path)[name]
                               for path in sorted(folder.glob(f"t.elm.h{tape}.*"))])

    def test_days_months_cycles_and_daily_values_are_local(self):
        for offset, zone in (-5, "-05:00"), (5.75, "+05:45"):
            with self.subTest(offset):
                folder = self.run_small(zone, local_tapes(offset), *START, "--days", 4, "--dt", 900)
                self.assert_local(folder, datetime.timedelta(hours=offset), zone)

    def assert_local(self, folder, offset, zone):
        (steps,) = folder.glob("t.elm.h4.*")
        samples = read_variables(steps)["TSA"]
        middles = [end + offset - datetime.timedelta(seconds=450) for end in ends_of(steps)]

        def of(test):
            return samples[[test(middle) for middle in middles]]

        january = folder / "t.elm.h0.2000-01.nc"
        assert_allclose(read_variables(january)["TSA"][0], of(lambda t: t.month == 1).mean(0))
        self.assertEqual(ends_of(january), [cftime.DatetimeNoLeap(2000, 2, 1) - offset])
        with netCDF4.Dataset(january) as file:
            self.assertEqual(file["time"].units, f"days since 2000-01-30 00:00:00 {zone}")
            self.assertEqual((file["mcdate"][0], file["mcsec"][0]), (20000201, 0))

        day = read_variables(folder / "t.elm.h1.2000-02-02-00000.nc")
        assert_allclose(day["TSA"][0], of(lambda t: t.day == 1).mean(0))
        assert_array_equal(day["hottest"][0], of(lambda t: t.day == 1).max(0))

        hours = read_variables(folder / "t.elm.h2.2000-02-01-10800.nc")["TSA"]
        assert_allclose(hours, [of(lambda t: (t.day, t.hour // 3) == (1, part)).mean(0)
                                for part in range(8)])

        assert_allclose(self.series(folder, 3, "TSA"), [
            [of(lambda t: (t.day, t.hour // 6) == (date, part)).mean(0) for part in range(4)]
            for date in (31, 1)])

    def test_a_midnight_within_a_step_ends_the_day_with_that_step(self):
        config = tapes(dict(fincl=["TSA"], nhtfrq=-24, mfilt=9, utc_offset=5.75),
                       dict(fincl=["TSA"], nhtfrq="daily", mfilt=9, utc_offset=5.75))
        folder = self.run_small("run", config, "--days", 2)
        for tape in 0, 1:
            assert_array_equal(self.series(folder, tape, "nstep"), [37, 85])
            assert_array_equal(self.series(folder, tape, "mcsec"), [900, 900])

    def test_jobs_that_begin_between_the_two_midnights_give_the_same_files(self):
        for offset, hours in (-5, 48 + 3), (9, 48 - 6):
            with self.subTest(offset):
                arguments = *START, "--dt", 3600, "--days"
                whole = self.run_small(f"whole{offset}", local_tapes(offset), *arguments, 4)
                config = local_tapes(offset, restart_option="nhours", restart_n=hours)
                folder = self.run_small(f"broken{offset}", config, *arguments, 3)
                self.run_small(folder.name, config | CONTINUE, "--dt", 3600, "--days", 3, ranks=2)
                self.assertEqual(names_in(folder, "*.waiting.*"), [])
                self.assert_same_file(*(run / "t.elm.h0.2000-01.nc" for run in (whole, folder)))
                for tape in range(1, 5):
                    expected = self.series(whole, tape, "TSA")
                    assert_array_equal(self.series(folder, tape, "TSA")[:len(expected)], expected)
                self.assertNotIn("gap", self.landio(folder, "info", "."))

    def landio(self, folder, *arguments, status=0):
        result = self.run_command([BIN / "landio", *arguments], folder, status)
        return result.stdout + result.stderr

    def refusal(self, config, *arguments):
        return self.run_demo(self.scratch / "run", config, "--domain", self.domain, "--dt", 3600,
                             "--days", 1, *arguments, status=1).stderr

    def test_no_job_changes_the_offset_or_takes_the_name_of_another_zone_s_month(self):
        def config(offset, **more):
            return tapes(dict(fincl=["TSA"], nhtfrq=0, utc_offset=offset)) | more

        folder = self.run_small("run", config(0, restart_option="end"), *START, "--dt", 3600,
                                "--days", 2)
        january = (folder / "t.elm.h0.2000-01.nc").read_bytes()
        change = "hist_utc_offset of tape 1 was 0 and is now -5.5"
        self.assertIn(change, self.refusal(config(-5.5, **CONTINUE)))
        self.assertIn(change, self.landio(folder, "check", "land.yaml", "--files", status=1))
        self.assertIn("t.elm.h0.2000-01.nc is from an earlier run",
                      self.refusal(config(-5), "--start", "2000-02-01"))
        self.run_small("run", tapes() | CONTINUE | dict(restart_option="end"), "--dt", 3600,
                       "--steps", 1)
        self.assertIn("could now take its name", self.refusal(config(-5, **CONTINUE)))
        self.assertEqual((folder / "t.elm.h0.2000-01.nc").read_bytes(), january)

    def test_what_is_no_zone_is_refused(self):
        for offset in 5.3, "5:30", 15, "EST":
            self.assertIn("5.5 for 5:30", self.refusal({"hist_utc_offset": offset}))
        self.assertIn("before the year 0",
                      self.refusal({"hist_utc_offset": -1}, "--start", "0000-01-01"))

    def test_the_commands_know_it(self):
        config = local_tapes(-3.5, hist_fields_list_file=True, restart_option="end")
        folder = self.run_small("run", config, *START, "--days", 3)
        self.assertIn("to 2000-02-01 00:00:00 in UTC-03:30", self.landio(folder, "info", "."))
        self.assertIn("hist_utc_offset: -3.5",
                      self.landio(folder, "info", "t.elm.rh0.2000-02-02-00000.nc"))
        write_config(folder / "land.yaml", config)
        inputs = "land.yaml", "--fields", "t.elm.fields.yaml", "--domain", self.domain
        self.assertIn("in UTC-03:30", self.landio(folder, "check", *inputs))
        plan = json.loads(self.run_command([BIN / "landio", "plan", *inputs, *START, "--days", 3,
                                            "--json"], folder).stdout)
        self.assertEqual(sorted(file["path"] for tape in plan["tapes"] for file in tape["files"]),
                         names_in(folder, "*.h?.*"))
        (folder / "lnd_in").write_text("&elm_inparm hist_utc_offset = 0, 5.75d0, -5. /\n")
        self.assertIn("hist_utc_offset: [0, 5.75, -5]", self.landio(folder, "convert", "lnd_in"))


class Profiles(SmallCase):
    def test_a_site_tape_with_layers_is_a_time_series_of_profiles(self):
        (self.scratch / "towers.csv").write_text("name,lat,lon\nA,44,6\nB,-46,122\n")
        kinds = ((["TSA", "TSOI"], False, "timeSeriesProfile"), (["TSA"], False, "timeSeries"),
                 (["TSOI"], True, "timeSeriesProfile"),
                 (["TSOI", "TSA"], True, "timeSeriesProfile"))
        folder = self.run_small("run", tapes(*(
            dict(fincl=fields, split=split, nhtfrq=-24, sites="../towers.csv")
            for fields, split, _ in kinds)), "--days", 1)
        for tape, (_, _, kind) in enumerate(kinds):
            paths = sorted(folder.glob(f"t.elm.h{tape}.*"))
            with netCDF4.Dataset(paths[-1]) as file:
                self.assertEqual(file.featureType, kind)
            self.assertTrue(self.cdo("showname", paths[-1]))


if __name__ == "__main__":
    unittest.main()
