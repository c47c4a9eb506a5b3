"""Defined fields, maps by type and totals against numpy, all from one run under land use."""

import json
import unittest
import warnings

import numpy as np
import xarray
from by_hand import STEPS_PER_RECORD, Subgrid, Tape, integral, over_cells, over_time, ratio
from demo_case import BIN, DemoCase
from numpy.testing import assert_allclose, assert_array_equal
from scenario import (BOX, COMPUTED, DEFINED, DT, FORMULAS, STEPS, TAPES, configuration, file_of,
                      write_inputs)

SUFFIXES = dict(X="_max", M="_min", STD="_std", I="_inst", SUM="_sum")
# The operand, and what the definition does to its amounts and to its areas.
LINEAR = dict(
    gpp=("GPP", lambda x: x / 1000, np.array),
    upper=("TSOI", lambda x: x[:, 1:4], lambda x: x[:, 1:4]),
    heat=("TSOI", lambda x: integral(x, GRID["levgrnd_bounds"], 0.05, 1), lambda x: x[:, :1]))


def setUpModule():
    global RUN, FILES, GRID, SUBGRID
    case = DemoCase()
    case.setUp()
    unittest.addModuleCleanup(case.doCleanups)
    RUN = case.scratch / "run"
    config = configuration() | dict(hist_fields_list_file=True, restart_option="nsteps",
                                    restart_n=10)
    case.run_demo(RUN, config, *write_inputs(case.scratch), "--steps", STEPS, ranks=2)
    FILES = {name: Tape(file_of(RUN, name)) for name in TAPES}
    GRID = FILES["steps"]
    SUBGRID = Subgrid(FILES["vector_steps"], GRID)


def operands_in(tape):
    return lambda name: tape[name].reshape(1, 1, -1) if name == "topo" else tape[name]


def entries_of(tape):
    """The variable, the field and the flag of each entry in a tape's list."""
    for entry in TAPES[tape][0]:
        field, _, flag = entry.partition(":")
        yield field + SUFFIXES.get(flag, ""), field, flag or {"frost_days": "SUM"}.get(field, "A")


def sums_of(field, by=None):
    """Each step's amounts and areas on the map, per area of land, from the host's points."""
    name, of_values, of_areas = LINEAR.get(field, (field, np.array, np.array))
    amounts, areas = SUBGRID.sums(name, by)
    # The vector tape does not show the urban scale factors.
    if name == "FSH":
        amounts = np.nan_to_num(GRID[name]) * areas
    return of_values(amounts), of_areas(areas)


def grouped_entries_of(tape):
    """Those that are a sum over one field's points. test_laws.py has the others."""
    return [entry for entry in entries_of(tape) if entry[1] in LINEAR or entry[1] not in FORMULAS]


def mean_over_time(amounts, areas, flag):
    if flag == "A":
        return ratio(over_time(amounts), over_time(areas))
    return over_time(ratio(amounts, areas), flag)


def places_of(tape):
    """Where the sites, or the points of the box, lie in the whole grid."""
    rows = np.searchsorted(GRID["lat"], tape["lat"])
    columns = np.searchsorted(GRID["lon"], tape["lon"] % 360)
    rows = rows if tape.dimensions["lat"] == ("site",) else rows[:, None]
    return (rows * len(GRID["lon"]) + columns).ravel()


def at(places, values):
    return values.reshape(*values.shape[:2], -1, SUBGRID.grid_points)[..., places].reshape(
        *values.shape[:2], -1)


def assert_agree(written, expected, name):
    assert written.shape == expected.shape, (name, written.shape, expected.shape)
    largest = np.nan_to_num(abs(expected)).max()
    assert_allclose(written, expected, 1e-11, 1e-12 * largest, err_msg=name)


class Scenario(unittest.TestCase):
    def test_it_has_land_use_and_values_that_come_and_go(self):
        crops = SUBGRID.fractions("pft").reshape(STEPS, 17, -1)[:, 15]
        self.assertGreater((crops[-1] > 0).sum(), (crops[0] > 0).sum())
        for name in "HTOP", "SNO_T":
            gaps = np.isnan(SUBGRID.tape[name])
            self.assertTrue((gaps[0] != gaps[-1]).any(), name)
        for name in FORMULAS:
            self.assertGreater(len(np.unique(np.nan_to_num(FILES["defined"][name]))), 2, name)
        self.assertEqual(set(np.unique(np.nan_to_num(FILES["defined"]["frost_days"]))), {0, 1, 2})

    def test_the_averaging_by_hand_gives_the_gridded_tape(self):
        for name in "TBOT", "FSDS", "TSOI", "SNO_T", "TG_LAKE", "TLAI", "HTOP":
            assert_agree(GRID[name], ratio(*sums_of(name)), name)


class DefinedFields(unittest.TestCase):
    def test_every_step(self):
        for name, formula in FORMULAS.items():
            assert_agree(FILES["defined_steps"][name], formula(operands_in(GRID)), name)

    def test_each_flag_on_the_globe_at_sites_and_in_a_box(self):
        for tape in "defined", "defined_sites", "defined_box":
            for variable, field, flag in entries_of(tape):
                expected = over_time(FORMULAS[field](operands_in(GRID)), flag)
                assert_agree(FILES[tape][variable], at(places_of(FILES[tape]), expected),
                             f"{variable} of {tape}")

    def test_a_vector_tape_has_them_on_their_coarsest_operand_s_level(self):
        vectors = FILES["defined_vectors"]
        for name, _, flag in entries_of("defined_vectors"):
            if name in DEFINED:
                assert_agree(vectors[name], over_time(FORMULAS[name](operands_in(SUBGRID.tape)),
                                                      flag), name)
        self.assertEqual(vectors.dimensions["excess"], ("time", "gridcell"))
        assert_agree(vectors["excess"], FILES["defined"]["excess"][..., SUBGRID.place_of_cell],
                     "excess")

    def test_attributes_and_axes(self):
        tape = FILES["defined"]
        for name, units, long_name, expression in [
                ("leaves", "1", "leaf area index", "TLAI"),
                ("upper", "K", "soil temperature", "TSOI[2:4]"),
                ("gpp", "kg m-2 s-1", "photosynthesis", "GPP / 1000")]:
            found = tape.attributes[name]
            self.assertEqual((found["units"], found["long_name"], found["landio_expression"]),
                             (units, long_name, expression))
        self.assertIn("gross_primary", tape.attributes["gpp"]["standard_name"])
        self.assertFalse({"units", "standard_name"} & tape.attributes["tasmax"].keys())
        self.assertEqual(tape.dimensions["upper"], ("time", "levgrnd_2_4", "lat", "lon"))
        self.assertEqual(tape.dimensions["third"], ("time", "lat", "lon"))
        for suffix in "", "_bounds":
            assert_array_equal(tape["levgrnd_2_4" + suffix], GRID["levgrnd" + suffix][1:4])
        self.assertNotIn("TLAI", tape.stored)


class MapsByType(unittest.TestCase):
    def test_values_and_fractions(self):
        for name in "by_pft", "by_column", "by_landunit", "by_pft_sites", "by_column_box":
            tape, by = FILES[name], TAPES[name][1]["by_type"]
            assert_array_equal(tape[f"{by}_type"], SUBGRID.codes(by))
            places = places_of(tape)
            assert_agree(tape[f"{by}_type_fraction"], at(places, over_time(SUBGRID.fractions(by))),
                         f"fractions of {name}")
            for variable, field, flag in grouped_entries_of(name):
                amounts, areas = sums_of(field, by)
                is_plain = f"{by}_type" not in tape.dimensions[variable]
                expected = at(places, over_time(ratio(amounts, areas), flag) if is_plain
                              else mean_over_time(amounts, areas, flag))
                assert_agree(tape[variable], expected, f"{variable} of {name}")

    def test_dimensions_and_names(self):
        pfts, columns = FILES["by_pft"], FILES["by_column"]
        self.assertEqual(pfts.dimensions["GPP"], ("time", "pft_type", "lat", "lon"))
        self.assertEqual(pfts.dimensions["TSOI"], ("time", "levgrnd", "lat", "lon"))
        self.assertEqual(columns.dimensions["TSOI"],
                         ("time", "levgrnd", "column_type", "lat", "lon"))
        self.assertEqual(pfts.stored["pft_type_name"][15], "crop")
        names = dict(zip(columns["column_type"], columns.stored["column_type_name"]))
        self.assertEqual((names[5], names[72]), ("lake", "sunlit wall"))


class Totals(unittest.TestCase):
    def test_values(self):
        lat, lon = np.meshgrid(GRID["lat"], GRID["lon"], indexing="ij")
        in_box = (abs(lat) <= BOX["lat"][1]) & ((lon >= BOX["lon"][0]) | (lon <= BOX["lon"][1]))
        for name, (_, keys) in TAPES.items():
            if not (how := keys.get("reduce")):
                continue
            area = SUBGRID.land_area * (in_box.ravel() if "region" in keys else 1)
            group = len(GRID["lon"]) if how == "zonal_mean" else SUBGRID.grid_points
            for variable, field, flag in grouped_entries_of(name):
                amounts, areas = (over_cells(part, area, group)
                                  for part in sums_of(field, keys.get("by_type")))
                expected = (over_time(amounts, flag) if how == "total"
                            else mean_over_time(amounts, areas, flag))
                assert_agree(FILES[name][variable], expected, f"{variable} of {name}")
            if by := keys.get("by_type"):
                fractions = SUBGRID.fractions(by)
                shares = ratio(*(over_cells(part, area, group)
                                 for part in (np.nan_to_num(fractions), ~np.isnan(fractions))))
                assert_agree(FILES[name][f"{by}_type_fraction"], over_time(shares), name)

    def test_they_are_conserved_where_the_gridded_mean_times_the_area_is_not(self):
        total = FILES["total"]["TLAI"]
        assert_allclose(np.nansum(FILES["total_by_pft"]["GPP"], axis=-1, keepdims=True),
                        FILES["total"]["GPP"], 1e-13)
        naive = over_time(np.nansum(GRID["TLAI"] * SUBGRID.land_area, axis=-1, keepdims=True))
        self.assertTrue((ratio(naive, total) > 1.01).all())

    def test_units_methods_and_dimensions(self):
        for tape, name, units, methods, dimensions in [
                ("total", "GPP", "gC/s", "area: sum where land time: mean", ()),
                ("total", "gpp", "kg s-1", "area: sum where land time: mean", ()),
                ("total", "HTOP_max", "m m2", "area: sum where land time: maximum", ()),
                ("total_by_pft", "TLAI", "m2",
                 "area: sum where land (on each pft type and landunits veg) time: mean",
                 ("pft_type",)),
                ("mean", "TSOI", "K", "area: mean where land (on landunits veg) time: mean",
                 ("levgrnd",)),
                ("zonal_by_landunit", "TSOI", "K",
                 "longitude: mean (on each landunit type and landunits veg) time: mean",
                 ("levgrnd", "landunit_type", "lat"))]:
            found = FILES[tape].attributes[name]
            self.assertEqual((found["units"], found["cell_methods"], FILES[tape].dimensions[name]),
                             (units, methods, ("time", *dimensions)))
        self.assertNotIn("standard_name", FILES["total"].attributes["gpp"])
        assert_array_equal(FILES["zonal_mean"]["lat"], GRID["lat"])


class Tools(DemoCase):
    def landio(self, command, *arguments):
        return self.run_command([BIN / "landio", command, "land.yaml", "--dt", DT, "--fields",
                                 "case.elm.fields.yaml", *arguments], RUN)

    def test_check_accepts_the_configuration(self):
        result = self.landio("check")
        self.assertNotIn("error", result.stderr)
        for word in "total", "zonal", "type":
            self.assertIn(word, result.stdout)

    def test_plan_knows_the_files_and_their_sizes(self):
        plan = json.loads(self.landio("plan", "--domain", "../domain.nc", "--days", 3,
                                      "--json").stdout)
        planned = {file["path"]: file["bytes"] for part in (*plan["tapes"], plan["restarts"])
                   for file in part["files"]}
        written = {path.name: path.stat().st_size for path in RUN.glob("*.nc")}
        self.assertEqual(sorted(planned), sorted(written))
        for name, size in written.items():
            self.assertAlmostEqual(planned[name], size, delta=0.01 * size, msg=name)

    def test_xarray_opens_them_without_a_warning(self):
        for name in COMPUTED:
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                warnings.simplefilter("ignore", DeprecationWarning)
                with xarray.open_dataset(FILES[name].path, engine="netcdf4") as file:
                    self.assertEqual(file.sizes["time"], STEPS // STEPS_PER_RECORD)
                    assert_array_equal(file["tasmax"].values.ravel(), FILES[name]["tasmax"].ravel())

    def test_cdo_and_nco_read_them_without_a_warning(self):
        for name in set(COMPUTED) - {"defined_vectors"}:
            tape = FILES[name]
            with self.subTest(name):
                shown = self.run_command(["cdo", "-s", "showname", tape.path])
                # CDO has no room for layers and types on a map.
                unread = {v for v, dimensions in tape.dimensions.items() if len(dimensions) > 4}
                self.assertEqual(len(shown.stderr.splitlines()), len(unread), shown.stderr)
                self.assertLessEqual({entry[0] for entry in entries_of(name)} - unread,
                                     set(shown.stdout.split()))
                mean = self.scratch / f"{name}.nc"
                self.assertEqual(self.run_command(["ncra", tape.path, mean]).stderr, "")
                assert_allclose(Tape(mean)["gpp"], over_time(tape["gpp"], steps=2))


if __name__ == "__main__":
    unittest.main()
