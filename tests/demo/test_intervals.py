"""Daily cycles, seasons, calendar files, spans of dates and rounding, against numpy and cftime."""

import unittest

import netCDF4
import numpy as np
import xarray as xr
from demo_case import BIN, DemoCase, names_in, read_variables, write_config, write_domain
from test_time_axis import CALENDARS, date, joined, stamps

REDUCTIONS = {"TSA": np.mean, "TSA_max": np.max, "TSA_min": np.min, "TSA_sum": np.sum,
              "TSA_std": np.std, "TSOI": np.mean}
FIELDS = ["TSA", "TSA:X", "TSA:M", "TSA:SUM", "TSA:STD", "TSOI"]


def tapes(*settings):
    """A configuration from one dictionary a tape, whose keys lack their `hist_`."""
    config = {"caseid": "t", "hist_empty_htapes": True}
    for number, tape in enumerate(settings, start=1):
        for key, value in {"ndens": 1, **tape}.items():
            config[f"hist_fincl{number}" if key == "fincl" else f"hist_{key}({number})"] = value
    return config


class SmallCase(DemoCase):
    def setUp(self):
        super().setUp()
        self.domain = write_domain(self.scratch / "domain.nc", rows=2, columns=3)

    def run_small(self, name, config, *arguments, **options):
        self.run_demo(self.scratch / name, config, "--domain", self.domain, *arguments, **options)
        return self.scratch / name

    def cdo(self, *arguments):
        result = self.run_command(["cdo", "-s", *arguments])
        self.assertEqual(result.stderr, "")
        return result.stdout.split()


class Intervals(SmallCase):
    def test_seasons_cycles_files_and_spans_in_every_calendar(self):
        config = tapes(
            dict(fincl=["TSA", "TSOI"], nhtfrq=1, mfilt="1 month"),
            dict(fincl=FIELDS, nhtfrq="season", mfilt="1 year", diurnal="12 hours"),
            dict(fincl=["TSA", "TSA:L43200"], nhtfrq="daily", mfilt="10 years"),
            dict(fincl=["TSA", "TSA:L43200"], nhtfrq="daily", mfilt="season",
                 dates=["2000-02-26-03600", "2000-03-03"]))
        for name, calendar in CALENDARS.items():
            with self.subTest(name):
                edges = [date(1999, 11, 28, calendar), date(1999, 12, 1, calendar),
                         date(2000, 3, 1, calendar)]
                days = (edges[-1] - edges[0]).days + 4
                folder = self.run_small(name, config, "--calendar", name, "--start", "1999-11-28",
                                        "--dt", 21600, "--days", days)
                self.check_files(folder)
                self.check_cycles(joined(folder, "*.h0.*"), joined(folder, "*.h1.*"), edges)
                part = joined(folder, "*.h3.*")
                self.assertEqual(stamps(part.time_bounds.values.flat[[0, -1]]),
                                 stamps([date(2000, 2, 27), date(2000, 3, 3)]))
                whole = joined(folder, "*.h2.*").sel(time=part.time)
                for field in "TSA", "TSA_L43200":
                    np.testing.assert_array_equal(part[field], whole[field])

    def check_files(self, folder):
        def parts(tape, pattern):
            return [{moment.strftime(pattern) for moment in joined(folder, name).time.values}
                    for name in names_in(folder, f"*.{tape}.*")]

        self.assertEqual(parts("h0", "%m"), [{"11"}, {"12"}, {"01"}, {"02"}, {"03"}])
        self.assertEqual(parts("h1", "%Y-%m"), [{"1999-11"}, {"2000-01"}])
        self.assertEqual(parts("h2", "%Y"), [{"1999"}, {"2000"}])
        self.assertEqual(parts("h3", "%m"), [{"02"}, {"03"}])

    def check_cycles(self, steps, cycles, edges):
        self.assertEqual(stamps(cycles.time_bounds), stamps([edges[:2], edges[1:]]))
        self.assertEqual(cycles.TSOI.dims, ("time", "hour", "levgrnd", "lat", "lon"))
        self.assertEqual(cycles.hour.values.tolist(), [6, 18])
        self.assertEqual(cycles.hour_bounds.values.tolist(), [[0, 12], [12, 24]])
        for record, (begin, end) in enumerate(cycles.time_bounds.values):
            inside = (steps.time > begin) & (steps.time < end)
            for part in 0, 1:
                chosen = steps.isel(time=inside & (steps.time.dt.hour // 12 == part))
                for name, reduce in REDUCTIONS.items():
                    np.testing.assert_allclose(
                        cycles[name][record, part], reduce(chosen[name.split("_")[0]].values, 0),
                        rtol=1e-9, err_msg=name)

    def test_cdo_and_nco_read_a_daily_cycle(self):
        config = tapes(dict(fincl=["TSA"], nhtfrq=1, mfilt=99),
                       dict(fincl=["TSA"], nhtfrq="2 days", diurnal="6 hours"))
        folder = self.run_small("a", config, "--dt", 21600, "--days", 2)
        steps, cycle = sorted(folder.glob("*.nc"))
        self.assertEqual(self.cdo("showlevel", "-selname,TSA", cycle), ["3", "9", "15", "21"])
        self.assertEqual(self.cdo("showtimestamp", cycle), ["2000-01-02T00:00:00"])
        np.testing.assert_allclose(
            np.array(self.cdo("outputf,%.17g", "-selname,TSA", cycle), float),
            np.array(self.cdo("outputf,%.17g", "-dhourmean", "-selname,TSA", steps), float))
        self.run_command(["ncwa", "-a", "hour", cycle, "mean.nc"])
        np.testing.assert_allclose(xr.load_dataset(self.scratch / "mean.nc").TSA[0],
                                   xr.load_dataset(steps).TSA.mean("time"))
        with netCDF4.Dataset(cycle) as file:
            self.assertEqual(file["time"].climatology, "time_bounds")
            self.assertNotIn("bounds", file["time"].ncattrs())
            self.assertEqual(file["TSA"].cell_methods,
                             "area: mean where land time: mean within days time: mean over days")

    def test_no_layout_or_restart_changes_a_bit(self):
        (self.scratch / "sites.csv").write_text("name,lat,lon\nOslo,60,10\nQuito,-1,-78\n")
        config = tapes(
            dict(fincl=FIELDS, nhtfrq="2 days", mfilt="1 month", diurnal="12 hours"),
            dict(fincl=["GPP:STD"], nhtfrq="daily", diurnal="6 hours", dov2xy=False),
            dict(fincl=["TSOI"], nhtfrq="daily", diurnal="6 hours", sites="../sites.csv"),
            dict(fincl=["TSA:L0"], nhtfrq=2, mfilt="1 day", dates=["2000-01-31", "2000-02-03"]),
        ) | {"restart_option": "end"}
        clock = "--start", "2000-01-29", "--dt", 21600
        whole = self.run_small("whole", config, *clock, "--steps", 24)
        parts = self.run_small("parts", config, *clock, "--steps", 7, ranks=5)
        # Before its span, a tape has no sums to save.
        self.assertNotIn("TSA", read_variables(next(parts.glob("*.rh3.*"))))
        for steps, ranks in (1, None), (7, 2), (9, None):
            self.run_small(parts.name, config | {"start_type": "continue"}, "--steps", steps,
                           ranks=ranks)
        self.assert_same_files(whole, parts, "*.h?.*")

    def test_each_field_is_rounded_to_its_own_bits(self):
        fields = ["TSA", "TSA:X", "TSA:M", "TSOI", "TG", "TBOT", "FSDS"]
        bits = {"T*": 4, "TSA": 9, "TSA_max": 12, "TSO?": 7, "TG": 52}
        config = tapes(dict(fincl=fields, nhtfrq=2), dict(fincl=fields, nhtfrq=2, keepbits=bits))
        exact, rounded = (xr.load_dataset(path) for path in
                          sorted(self.run_small("a", config, "--steps", 2).glob("*.nc")))
        for name, kept in dict(TSA=9, TSA_max=12, TSA_min=9, TSOI=4, TBOT=4, TG=None,
                               FSDS=None).items():
            self.assertEqual(rounded[name].attrs.get("quantization_nsb"), kept, name)
            fraction, exponent = np.frexp(exact[name].values)
            scale = 2.0 ** (1 + (kept or 52))
            np.testing.assert_array_equal(rounded[name],
                                          np.ldexp(np.round(fraction * scale) / scale, exponent))

    def test_check_and_plan_name_mistakes(self):
        (self.scratch / "fields.yaml").write_text("fields: [{name: TSA, level: pft}]")
        plan = ["plan", "--domain", self.domain, "--start", "2000-01-01"]
        for command, tape, status, message in [
            (["check"], dict(diurnal="3 hours", nhtfrq="6 hours"), 1, "hist_nhtfrq(1) is 6 hours"),
            (["check"], dict(diurnal="5 hours"), 1, "equal parts"),
            (["check"], dict(diurnal="20 minutes"), 1, "no whole number of steps"),
            (["check"], dict(diurnal="1 hour", fincl=["TSA:I"]), 1, "no daily cycle (TSA:I)"),
            (["check"], dict(keepbits={"TSB": 3}), 1, "no field of the tape matches TSB"),
            (["check"], dict(dates=["2000-02-29", None]), 0, "within [2000-02-29-00000, null]"),
            (plan, dict(dates=["2000-02-29", None]), 1, "noleap calendar has no 2000-02-29"),
            (plan, dict(dates=["2000-01-15", "2000-02-01"]), 0, "the tape stays empty"),
        ]:
            write_config(self.scratch / "land.yaml", tapes({"fincl": ["TSA"], **tape}))
            result = self.run_command([BIN / "landio", *command, "land.yaml", "--fields",
                                       "fields.yaml"], status=status)
            self.assertIn(message, result.stderr + result.stdout)


if __name__ == "__main__":
    unittest.main()
