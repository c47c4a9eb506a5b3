"""Dates in the demo's files, as cftime and xarray read them."""

import unittest
from datetime import timedelta

import cftime
import netCDF4
import numpy as np
import xarray as xr
from demo_case import BIN, DemoCase, names_in, write_domain

# landio's gregorian is proleptic.
CALENDARS = {
    "noleap": "noleap",
    "gregorian": "proleptic_gregorian",
    "all_leap": "all_leap",
    "360_day": "360_day",
}
DAY = timedelta(days=1)
ONE_FIELD = {"caseid": "t", "hist_empty_htapes": True, "hist_fincl1": ["TSA"]}


def date(year, month, day, calendar="noleap"):
    return cftime.datetime(year, month, day, calendar=calendar)


def joined(folder, pattern):
    parts = [xr.load_dataset(folder / name, use_cftime=True) for name in names_in(folder, pattern)]
    return xr.concat(parts, "time", data_vars="minimal")


def stamps(dates):
    """Text, since cftime refuses to compare dates of calendars that differ only in name."""
    return [moment.isoformat() for moment in np.ravel(dates)]


class TimeAxis(DemoCase):
    def run_small(self, folder, config, *arguments):
        domain = write_domain(self.scratch / "domain.nc", rows=2, columns=3)
        self.run_demo(folder, config, "--domain", domain, *arguments)

    def assert_intervals(self, data, edges):
        starts, ends = edges[:-1], edges[1:]
        self.assertEqual(stamps(data.time_bounds[:, 0]), stamps(starts))
        self.assertEqual(stamps(data.time_bounds[:, 1]), stamps(ends))
        self.assertEqual(stamps(data.time), stamps([a + (b - a) / 2 for a, b in zip(starts, ends)]))
        self.assertEqual(list(data.mcdate), [int(end.strftime("%Y%m%d")) for end in ends])

    def test_days_and_months_match_cftime_in_every_calendar(self):
        config = {**ONE_FIELD, "hist_fincl2": ["TSA"], "hist_mfilt": [100, 1000]}
        for (name, calendar), year in zip(CALENDARS.items(), (2000, 2000, 2001, 2000)):
            self.check_calendar(config, name, calendar, year)
        for year in (1500, 1900):
            self.check_calendar(config, "gregorian", CALENDARS["gregorian"], year)

    def check_calendar(self, config, name, calendar, year):
        with self.subTest(calendar=name, year=year):
            folder = self.scratch / f"{name}-{year}"
            start = date(year - 1, 12, 1, calendar)
            months = [start] + [date(year, month, 1, calendar) for month in (1, 2, 3, 4)]
            days = (months[-1] - start).days
            clock = ("--calendar", name, "--start", f"{year - 1}-12-01", "--dt", 43200)
            self.run_small(folder, config, *clock, "--days", days)
            self.assert_intervals(joined(folder, "*.h0.*"), months)
            self.assert_intervals(
                joined(folder, "*.h1.*"), [start + day * DAY for day in range(days + 1)]
            )

    def test_a_year_of_monthly_means_daily_means_and_snapshots(self):
        config = {
            **ONE_FIELD,
            "hist_nhtfrq": [0, -24, 0],
            "hist_mfilt": [1, 400, 12],
            "hist_fincl2": ["TSA", "TG:I"],
            "hist_fincl3": ["TSA:I"],
        }
        self.run_small(self.scratch, config, "--dt", 43200, "--days", 365)

        self.assertEqual(
            names_in(self.scratch, "*.h0.*"), [f"t.elm.h0.2000-{m:02}.nc" for m in range(1, 13)]
        )
        monthly, daily = joined(self.scratch, "*.h0.*"), joined(self.scratch, "*.h1.*")
        self.assertEqual(list(monthly.time.dt.month), list(range(1, 13)))
        self.assertEqual(set(monthly.time.dt.year.values), {2000})
        np.testing.assert_allclose(daily.TSA.groupby("time.month").mean(), monthly.TSA, rtol=1e-5)

        midnights = [date(2000, 1, 1) + day * DAY for day in range(366)]
        self.assert_intervals(daily, midnights)
        self.assertEqual(stamps(daily.TG.time_instant), stamps(midnights[1:]))
        snapshots = joined(self.scratch, "*.h2.*")
        self.assertEqual(stamps(snapshots.time), stamps(monthly.time_bounds[:, 1]))

    def test_a_branch_joins_on_with_no_duplicate(self):
        config = {**ONE_FIELD, "hist_nhtfrq": -24, "hist_mfilt": 30, "restart_option": "end"}
        self.run_small(self.scratch, {**config, "caseid": "a"}, "--dt", 43200, "--days", 4)
        branch = {"caseid": "b", "start_type": "branch", "nrevsn": "a.elm.r.2000-01-05-00000"}
        self.run_small(self.scratch, {**config, **branch}, "--days", 3)
        self.assert_intervals(
            joined(self.scratch, "*.h0.*"), [date(2000, 1, day) for day in range(1, 9)]
        )

    def test_a_restart_in_mid_month_leaves_the_months_whole(self):
        config = {**ONE_FIELD, "restart_option": "end"}
        self.run_small(self.scratch, config, "--dt", 43200, "--days", 14)
        self.run_small(self.scratch, {**config, "start_type": "continue"}, "--days", 76)
        self.assert_intervals(
            joined(self.scratch, "*.h0.*"), [date(2000, month, 1) for month in range(1, 5)]
        )

    def test_half_hours_are_exact_after_two_thousand_years(self):
        config = {**ONE_FIELD, "hist_nhtfrq": 1, "hist_mfilt": 48, "restart_option": "end"}
        early, late = self.scratch / "early", self.scratch / "late"
        self.run_small(early, config, "--start", "0001-01-01", "--steps", 48)
        # Setting the restart's clock forward saves 35 million steps.
        restart = early / "t.elm.r.0001-01-02-00000.nc"
        with netCDF4.Dataset(restart, "a") as file:
            file["timemgr_rst_curr_ymd"][...] = 20000101
        self.run_command([BIN / "landio", "seal", restart])
        branch = {"caseid": "late", "start_type": "branch", "nrevsn": str(restart)}
        self.run_small(late, {**config, **branch}, "--steps", 48)

        data = joined(late, "*.h0.*")
        self.assertIn("since 0001-01-01", data.time.encoding["units"])
        for step, moment in enumerate(data.time.values):
            error = moment - (date(2000, 1, 1) + timedelta(minutes=30 * step + 15))
            self.assertLess(abs(error), timedelta(milliseconds=1))
        self.assertEqual(data.time.size, 48)


if __name__ == "__main__":
    unittest.main()
