"""Days that are cut short, flags, NaN, and what a record says of its weights and its time."""

import os
import unittest

import numpy as np
from demo_case import BIN, write_config, write_domain
from world import DT, STEPS_PER_DAY, World, WorldCase, in_records, read, tapes

DAILY = dict(rain="daily_sum(AIR)", peak="daily_max(AIR)")
CONTINUE = dict(start_type="continue")


def days_of(world, first_step, how):
    """Of AIR, as (day, cell), for the whole days after that step."""
    air = world.values["AIR"][first_step:, 0]
    return how(in_records(air[:len(air) // STEPS_PER_DAY * STEPS_PER_DAY], STEPS_PER_DAY), axis=1)


class Days(WorldCase):
    def test_a_run_from_18_00_has_no_value_for_its_first_day(self):
        world = World(1, 9, start=18 * 3600)
        keys = dict(fincl=["rain"], nhtfrq=9)
        folder = self.run_world(world, tapes(keys, keys | dict(reduce="total"), define=DAILY))
        rain = days_of(world, 1, np.sum).mean(0)
        self.assert_close(world.on_land(read(folder, 1)["rain"]), rain)
        self.assert_close(read(folder, 2)["rain"], world.total(rain))

    def test_nor_has_a_tape_that_is_added_within_a_day(self):
        world = World(2, 8)
        first = tapes(dict(fincl=["AIR"]), define=DAILY) | dict(restart_option="end")
        later = first | CONTINUE | tapes(dict(fincl=["AIR"]), dict(fincl=["rain"], nhtfrq="daily"))
        self.replay(*((world, "run", config, 1, step)
                      for config, step in ((first, 1), (later, 3), (later, 6), (later, 8))))
        rain = world.on_land(read(self.scratch / "run", 2)["rain"])
        self.assertTrue(np.isnan(rain[0]).all())
        self.assert_close(rain[1], days_of(world, 4, np.sum))

    def test_a_span_from_noon_changes_no_value(self):
        world = World(3, 12)
        config = tapes(dict(fincl=list(DAILY), nhtfrq=2, dates=["2000-01-02-43200", None]),
                       define=DAILY) | dict(restart_option="end")
        self.replay((world, "run", config, 1, 5), (world, "run", config | CONTINUE, 1, 12))
        tape = read(self.scratch / "run", 1)
        self.assert_close(world.on_land(tape["peak"][::2]), days_of(world, 4, np.max))
        self.assert_close(world.on_land(tape["rain"][::2]), days_of(world, 4, np.sum))

    def test_a_daily_total_has_the_cells_that_are_dark_at_midnight(self):
        world = World(4, STEPS_PER_DAY)
        world.values["AIR"][-1, :, ::2] = np.nan
        folder = self.run_world(world, tapes(dict(fincl=["peak"], nhtfrq="daily", reduce="total"),
                                             define=DAILY))
        self.assert_close(read(folder, 1)["peak"], world.total(days_of(world, 0, np.nanmax)))

    def test_a_definition_s_flag_wins_over_the_tape_s(self):
        world = World(4, 20)
        define = dict(frost=dict(expr="daily_min(AIR) < 99", avgflag="SUM"), renamed="frost",
                      double="2 * AIR")
        tape = read(self.run_world(world, tapes(
            dict(fincl=[*define, "frost:X"], nhtfrq=20, avgflag_pertape="M"), define=define)), 1)
        for name, expected in dict(frost=5, renamed=5, frost_max=1,
                                   double=2 * world.values["AIR"].min(0)).items():
            self.assert_close(world.on_land(tape[name]), expected + np.zeros(len(world.ids)), name)


class NotANumber(WorldCase):
    def test_it_stays_through_every_operation_and_is_reported(self):
        world = World(5, 1)
        world.broken["AIR"] = (0, 0, 3)
        texts = [*(f"AIR {mark} 5" for mark in ("<", "<=", ">", ">=", "==", "!=")), "5 < AIR",
                 "where(AIR, 1, 2)", "where(AIR > 5, 1, 0)", "AIR^0", "1^AIR", "min(AIR, 1)",
                 "max(1, AIR)", "if_missing(AIR, 0)", "integral(ROOT, 0, AIR)"]
        define = {f"x{n}": text for n, text in enumerate(texts)}
        keys = dict(fincl=list(define), nhtfrq=1)
        config = tapes(keys, keys | dict(reduce="total"), define=define)
        folder = self.run_world(world, config)
        for name, text in define.items():
            spoilt = np.isinf(world.on_land(read(folder, 1)[name][0]))
            self.assertEqual(list(np.flatnonzero(spoilt)), [3], text)
            self.assertTrue(np.isinf(read(folder, 2)[name]).all(), text)
        self.run_world(world, config | dict(hist_nonfinite="abort"), "abort", status=1)
        self.assertIn("field 'x8' has 1 NaN", self.log)

    def test_the_branch_that_is_not_chosen_may_hold_it(self):
        world = World(5, 1)
        folder = self.run_world(world, tapes(
            dict(fincl=["root"], nhtfrq=1, reduce="total"),
            define=dict(root="where(AIR > 5, sqrt(AIR - 5), 0)")))
        self.assert_close(read(folder, 1)["root"],
                          world.total(np.maximum(world.mean("AIR") - 5, 0)**0.5))


class Records(WorldCase):
    def test_a_vector_tape_has_each_record_s_weights(self):
        world = World(6, 6)
        keys = dict(fincl=["LEAF", "SOIL"], dov2xy=False, nhtfrq=1)
        config = tapes(keys, keys | dict(split=True), keys | dict(nhtfrq=3),
                       keys | dict(nhtfrq=3, avgflag_pertape="I")) | dict(restart_option="end")
        self.replay((world, "run", config, 1, 2), (world, "run", config | CONTINUE, 1, 6))
        folder = self.scratch / "run"
        for tape in read(folder, 1), read(folder, 2, "LEAF"):
            cells = np.eye(len(world.ids))[tape["pfts1d_gi"].astype(int) - 1]
            self.assert_close((np.nan_to_num(tape["LEAF"]) * tape["PFTS_WTGCELL"]) @ cells,
                              world.summed("LEAF")[..., np.argsort(world.ids)])
        self.assertEqual(len(list(folder.glob("*.h1.*"))), 2)
        self.assertEqual({name for name in read(folder, 2, "SOIL") if "WTGCELL" in name},
                         {"COLS_WTGCELL"})
        weights = in_records(read(folder, 1)["COLS_WTGCELL"], 3)
        self.assert_close(read(folder, 3)["COLS_WTGCELL"], weights.mean(1))
        self.assert_close(read(folder, 4)["COLS_WTGCELL"], weights[:, -1])
        elm = self.run_world(World(6, 1), tapes(keys) | dict(conventions="elm"), "elm")
        self.assertNotIn("PFTS_WTGCELL", read(elm, 1))

    def test_a_split_snapshot_is_stamped_at_its_instant(self):
        world = World(7, 12)
        config = tapes(dict(fincl=["AIR", "AIR:I"], nhtfrq="daily", split=True))
        config |= dict(restart_option="end")
        self.replay((world, "run", config, 1, 9), (world, "run", config | CONTINUE, 2, 12))
        self.assert_close(read(self.scratch / "run", 1, "AIR_inst")["time"], [1, 2, 3])
        self.assert_close(read(self.scratch / "run", 1, "AIR")["time"], [0.5, 1.5, 2.5])


class Refusals(WorldCase):
    def landio(self, command, config, *more, status=1):
        (self.scratch / "fields.yaml").write_text("fields: [{name: AIR}]")
        path = write_config(self.scratch / "land.yaml", config)
        return self.run_command([BIN / "landio", command, path, "--fields", "fields.yaml", "--dt",
                                 DT, *more], status=status).stderr

    def assert_all_refuse(self, config, pattern):
        self.run_world(World(8, 1), config, status=1)
        for message in (self.log, self.landio("check", config),
                        self.landio("plan", config, *self.plan_flags())):
            self.assertRegex(message, pattern)

    def test_a_daily_value_has_no_daily_cycle(self):
        self.assert_all_refuse(
            tapes(dict(fincl=["AIR", "hot"], diurnal="12 hours"),
                  define=dict(hot="peak > 5") | DAILY),
            r"hist_diurnal\(1\).*\(hot\).*another tape")

    def test_a_span_may_not_end_inside_an_interval(self):
        for period in "1 month", "1 year":
            self.assert_all_refuse(
                tapes(dict(fincl=["AIR"], nhtfrq=period, dates=["2000-01-01", "2001-12-31"])),
                r"hist_dates\(1\): 2001-12-31.* lies inside an interval.*meant 2002-01-01")

    def test_nor_on_a_tape_that_a_continue_run_adds(self):
        world = World(8, 2)
        first = tapes(dict(fincl=["AIR"])) | dict(restart_option="end")
        later = first | CONTINUE | tapes(
            dict(fincl=["AIR"]), dict(fincl=["AIR"], nhtfrq=0, dates=[None, "2000-03-31"]))
        result = self.replay((world, "run", first, 1, 1), (world, "run", later, 1, 2), status=1)
        self.assertIn("meant 2000-04-01", result.stderr)

    def test_the_tools_know_the_functions(self):
        config = tapes(dict(fincl=["x"]), define=dict(x="if_missing(AIR * share(AIR), 0)"))
        self.landio("check", config, status=0)
        self.landio("plan", config, *self.plan_flags(), status=0)
        self.assert_all_refuse(config | dict(hist_define=dict(x="if_missing(AIR)")),
                               "if_missing takes 2 arguments")

    def plan_flags(self):
        return "--domain", write_domain(self.scratch / "domain.nc"), "--start", "2000-01-01"


class Growth(WorldCase):
    def test_a_chain_of_definitions_costs_no_more_than_as_many_short_ones(self):
        count = 4000
        world, seconds = World(9, 1, 2, 2), {}
        for kind, text in ("apart", "AIR + {n} + 1"), ("chain", "x{n} + 1"):
            define = dict(x0="AIR") | {f"x{n + 1}": text.format(n=n) for n in range(count)}
            before = sum(os.times()[2:4])
            self.run_world(world, tapes(dict(fincl=list(define), nhtfrq=2), define=define), kind)
            seconds[kind] = sum(os.times()[2:4]) - before
        self.assertLess(seconds["chain"], 2 * seconds["apart"] + 0.2)

    def test_a_tape_may_ask_for_the_end_of_a_long_chain_alone(self):
        world = World(9, 1, 2, 2)
        define = dict(x0="AIR") | {f"x{n + 1}": f"x{n} + 1" for n in range(9999)}
        folder = self.run_world(world, tapes(dict(fincl=["x9999"], nhtfrq=1), define=define))
        self.assert_close(world.on_land(read(folder, 1)["x9999"]), world.mean("AIR") + 9999)


if __name__ == "__main__":
    unittest.main()
