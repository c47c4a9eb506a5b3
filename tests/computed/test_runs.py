"""Computed tapes over layouts, restarts and ways of writing, and the refusal of mistakes."""

import unittest

import netCDF4
import numpy as np
from by_hand import DT, Tape
from demo_case import BIN, DemoCase, write_config, write_mesh
from numpy.testing import assert_allclose
from scenario import COMPUTED, STEPS, configuration, file_of, write_inputs

CONTINUE = dict(start_type="continue")
SOME = ["defined", "by_pft", "total", "zonal_by_landunit"]


class SameBits(DemoCase):
    def assert_same_in_pieces(self, config, flags, pieces):
        """Each piece is a job with its steps, its ranks and more keys."""
        config = config | dict(restart_option="end")
        self.run_demo(self.scratch / "whole", config, *flags, "--steps", STEPS, ranks=None)
        for job, (steps, ranks, keys) in enumerate(pieces):
            self.run_demo(self.scratch / "pieces", config | keys | (CONTINUE if job else {}),
                          *flags, "--steps", steps, ranks=ranks)
        self.assert_same_files(self.scratch / "whole", self.scratch / "pieces", "*.h[0-9]*.nc")

    def test_across_layouts_and_restarts_within_a_day(self):
        # Step 4 lies within a record, and step 9 ends one.
        self.assert_same_in_pieces(configuration(COMPUTED), write_inputs(self.scratch), [
            (4, 3, {}), (5, 2, dict(domain_decomp_type="simple", pio_async=True)), (9, None, {})])

    def test_with_more_ranks_than_cells(self):
        self.assert_same_in_pieces(configuration([*SOME, "by_pft_sites", "total_box"]),
                                   write_inputs(self.scratch, 2, 2),
                                   [(7, 4, {}), (11, 4, dict(pio_async=True))])

    def test_on_an_unstructured_grid(self):
        self.assert_same_in_pieces(configuration(["by_column", "by_column_box", "total_box"]),
                                   write_inputs(self.scratch, 3, 4, write_mesh),
                                   [(7, 2, {}), (11, None, {})])

    def test_compression_and_rounding(self):
        flags = [*write_inputs(self.scratch, 12, 16), "--steps", STEPS]
        self.run_demo(self.scratch / "plain", configuration(SOME), *flags, ranks=None)
        self.run_demo(self.scratch / "small", configuration(SOME, deflate=1, keepbits=10), *flags,
                      ranks=2)
        for name in SOME:
            plain, small = (file_of(self.scratch / run, name, SOME) for run in ("plain", "small"))
            with netCDF4.Dataset(small) as file:
                self.assertEqual(file.data_model == "NETCDF4", name in ("defined", "by_pft"))
            exact, rounded = Tape(plain)["tasmax"], Tape(small)["tasmax"]
            assert_allclose(rounded, exact, 2**-11)
            self.assertFalse(np.array_equal(rounded, exact, equal_nan=True))


class Mistakes(DemoCase):
    def setUp(self):
        super().setUp()
        self.flags = [*write_inputs(self.scratch, 2, 2), "--steps", 2]

    def demo(self, config, **options):
        return self.run_demo(self.scratch, config, *self.flags, **{"ranks": None} | options)

    def check(self, **options):
        return self.run_command([BIN / "landio", "check", "land.yaml", "--dt", DT, "--fields",
                                 "case.elm.fields.yaml"], **options)

    def test_a_continue_run_notices_what_has_changed(self):
        config = dict(hist_define=dict(inner="TSA - 273", outer="2 * inner"), restart_option="end",
                      hist_fincl1=["outer"], hist_reduce="mean", hist_by_type="pft")
        self.demo(config)
        redefined = dict(inner="TSA - 274", outer="2 * inner")
        for change, word in [(dict(hist_define=redefined), "outer"),
                             (dict(hist_reduce="total"), "hist_reduce"),
                             (dict(hist_by_type="column"), "hist_by_type")]:
            self.assertIn(word, self.demo(config | CONTINUE | change, status=1).stderr)
        self.demo(config | CONTINUE | dict(hist_define=dict(outer="2*(TSA-273)", unused="GPP")))

    def test_wrong_expressions_show_line_place_and_cause(self):
        self.demo(dict(hist_fields_list_file=True, overwrite=True))
        for wrong in [
            [("GPP + TSAA", 7, "unknown name TSAA.*TSA"),
             ("TSOI + SNO_T", 6, "mismatched axes.*levgrnd.*levsno"),
             ("TSOI[16]", 6, "layer out of range.*15"),
             ("1 + x3", 5, "cycle, x3 -> x3"),
             ("integral(SNO_T, 0, 1)", 1, "levsno no bounds"),
             ("sum(TSA)", 1, "one axis")],
            [("GPP + ", 6, "expected a name"),
             ("(GPP", 5, r"expected '\)'"),
             ("2 * dayly_max(TSA)", 5, "daily_max"),
             ("where(TSA, 1)", 1, "3 arguments"),
             ("(" * 200 + "1" + ")" * 200, r"\d+", r"limit of \d+")],
        ]:
            lines = [f"  x{n}: '{text}'\n" for n, (text, _, _) in enumerate(wrong)]
            (self.scratch / "land.yaml").write_text("hist_define:\n" + "".join(lines))
            command = [BIN / "landio-demo", "land.yaml", *self.flags]
            for result in self.check(status=1), self.run_command(command, status=1):
                for n, (_, place, cause) in enumerate(wrong):
                    self.assertRegex(result.stderr,
                                     f"land.yaml:{n + 2}: .*x{n}.*character {place}: .*{cause}")

    def test_all_ranks_stop(self):
        result = self.demo(dict(hist_define=dict(a="b", b="a + 1")), ranks=4, status=1)
        self.assertIn("cycle, a -> b -> a", result.stderr)

    def test_keys_that_do_not_combine_are_both_named(self):
        self.demo(dict(hist_fields_list_file=True, overwrite=True))
        for keys, pattern in [
                (dict(hist_reduce="total", hist_sites="sites.csv"), "hist_reduce.*hist_sites"),
                (dict(hist_reduce="mean", hist_dov2xy=False), "hist_reduce.*hist_dov2xy"),
                (dict(hist_by_type="pft", hist_dov2xy=False), "hist_by_type.*hist_dov2xy"),
                (dict(hist_reduce="mean", hist_fincl1=["TSA:L0"]),
                 "hist_reduce.*L|L0.*hist_reduce"),
                (dict(hist_reduce="sum"), "total.*mean.*zonal_mean")]:
            write_config(self.scratch / "land.yaml", keys)
            self.assertRegex(self.check(status=1).stderr, pattern)

    def test_zonal_means_need_rows(self):
        write_inputs(self.scratch, 2, 2, write_mesh)
        self.assertRegex(self.demo(dict(hist_reduce="zonal_mean"), status=1).stderr,
                         "hist_reduce.*rows")


if __name__ == "__main__":
    unittest.main()
