"""examples/cmip.yaml and cmip-run.yaml, on fields with ELM's names."""

import shutil
import unittest

import netCDF4
import numpy as np
import yaml
from by_hand import STEPS_PER_RECORD, WEIGHTS, Subgrid, Tape, daily, layer_sum, over_time, ratio
from demo_case import BIN, SOURCE, DemoCase, demo_command, real_input, write_config
from numpy.testing import assert_allclose
from scenario import write_inputs

EXAMPLES = SOURCE / "examples"
NAMES = [name for name in yaml.safe_load((EXAMPLES / "cmip.yaml").read_text())
         if name != "hist_groups"]
BY_TILE = [name for name in NAMES if name.endswith("Lut")]
MAPS = [name for name in NAMES if name not in [*BY_TILE, "landCoverFrac"]]
TAPES = {"hist_define": str(EXAMPLES / "cmip.yaml"), "hist_fincl3": MAPS, "hist_split(3)": True,
         "hist_fincl4": BY_TILE, "hist_fincl5": ["landCoverFrac"], "hist_by_type(5)": "pft",
         "hist_by_type(4)": ["primary_and_secondary_land", "pastures", "crops", "urban"]}
ON_PFTS = ("GPP NPP AR MR TLAI TOTVEGC LEAFC FROOTC LIVECROOTC DEADCROOTC QINTR QSOIL "
           "QVEGE QVEGT LEAFC_ALLOC FROOTC_ALLOC WOODC_ALLOC LITFALL TSA").split()
ON_COLUMNS = ("NBP NEP HR TOTLITC TOTSOMC CWDC SOILWATER_10CM QRUNOFF QOVER FSNO SNOWDP H2OSNO "
              "QSNOMELT SNOWLIQ").split()
IN_LAYERS = "SOILLIQ SOILICE TSOI".split()
CATALOGUE = dict(axes=dict(levgrnd=15), fields=[
    *(dict(name=name, level="pft") for name in ON_PFTS), *(dict(name=name) for name in ON_COLUMNS),
    *(dict(name=name, axis="levgrnd") for name in IN_LAYERS)])
REQUIRED = """Conventions activity_id creation_date data_specs_version experiment experiment_id
    forcing_index frequency further_info_url grid grid_label initialization_index institution
    institution_id license mip_era nominal_resolution physics_index product realization_index realm
    source source_id source_type sub_experiment sub_experiment_id table_id tracking_id variable_id
    variant_label""".split()


def expected_maps(elm):
    """By their units."""
    def kilograms(*names):
        return sum(elm[name] for name in names) / 1000

    water = elm["SOILLIQ"] + elm["SOILICE"]
    return {
        "kg m-2 s-1": dict(
            gpp=kilograms("GPP"), npp=kilograms("NPP"),
            ra=kilograms("AR"), rh=kilograms("HR"), rMaint=kilograms("MR"),
            rGrowth=kilograms("AR") - kilograms("MR"), mrro=elm["QRUNOFF"], mrros=elm["QOVER"],
            nppLeaf=kilograms("LEAFC_ALLOC"), nppRoot=kilograms("FROOTC_ALLOC"),
            nppWood=kilograms("WOODC_ALLOC"), fVegLitter=kilograms("LITFALL"), snm=elm["QSNOMELT"],
            prveg=elm["QINTR"], evspsblsoi=elm["QSOIL"], evspsblveg=elm["QVEGE"],
            tran=elm["QVEGT"]),
        "kg m-2": dict(
            cVeg=kilograms("TOTVEGC"), cLeaf=kilograms("LEAFC"), cCwd=kilograms("CWDC"),
            cRoot=kilograms("FROOTC", "LIVECROOTC", "DEADCROOTC"), cSoil=kilograms("TOTSOMC"),
            cLitter=kilograms("TOTLITC"), mrsos=elm["SOILWATER_10CM"], mrsol=water,
            mrso=np.minimum(layer_sum(water), 5000), snw=elm["H2OSNO"], lwsnl=elm["SNOWLIQ"],
            mrfso=np.minimum(layer_sum(elm["SOILICE"]), 5000)),
        "1": dict(lai=elm["TLAI"]), "m": dict(snd=elm["SNOWDP"]),
        "%": dict(snc=100 * elm["FSNO"] * elm["landfrac"].ravel()),
        "K": dict(tsl=elm["TSOI"], tas=elm["TSA"], tasmax=daily("X", elm["TSA"]),
                  tasmin=daily("M", elm["TSA"]))}


class Cmip(DemoCase):
    def flags(self):
        return [*write_inputs(self.scratch, 6, 8), "--fields",
                write_config(self.scratch / "fields.yaml", CATALOGUE)]

    def test_elm_has_every_operand(self):
        write_config(self.scratch / "land.yaml", TAPES)
        self.run_command([BIN / "landio", "check", "land.yaml", "--fields",
                          real_input("elm-fields.yaml")])

    def test_values_and_units(self):
        config = TAPES | dict(
            hist_fincl2=[*ON_PFTS, "HR", "NBP", "NEP", *WEIGHTS.values()],
            hist_dov2xy=[True, False], hist_ndens=[1] * 5,
            hist_nhtfrq=[1, 1, *[STEPS_PER_RECORD] * 3], hist_mfilt=[2 * STEPS_PER_RECORD] * 5)
        self.run_demo(self.scratch, config, *self.flags(), "--steps", 2 * STEPS_PER_RECORD,
                      ranks=None)
        elm, points, tiles, types = (Tape(next(self.scratch.glob(f"*.h{tape}.*")))
                                     for tape in (0, 1, 3, 4))
        checked = []

        def check(name, expected, tape=None):
            tape = tape or Tape(next(self.scratch.glob(f"*.h2.{name}.*")))
            self.assertTrue(np.nan_to_num(expected).any(), name)
            assert_allclose(tape[name].ravel(), expected.ravel(), 1e-11, err_msg=name)
            checked.append(name)
            return tape.attributes[name]

        for units, group in expected_maps(elm).items():
            for name, steps in group.items():
                self.assertEqual(check(name, over_time(steps))["units"], units)

        subgrid = Subgrid(points, elm)
        pft, unit = (subgrid.of_points("pft", what).data for what in ("itype_veg", "itype_lunit"))
        landfrac = elm["landfrac"].ravel()

        def amount(counts, values=1):
            weighed = np.nan_to_num(values) * counts * points[WEIGHTS["pft"]]
            return over_time(weighed @ subgrid.membership("pft", None))

        def mean(counts, values):
            return ratio(amount(counts, values), amount(counts & ~np.isnan(values)))

        plants = dict(tree=(pft >= 1) & (pft <= 8), shrub=(pft >= 9) & (pft <= 11),
                      grass=(pft >= 12) & (pft <= 14))
        covers = plants | dict(crop=pft >= 15, baresoil=(pft == 0) & (unit == 1), residual=unit > 2)
        for cover, counts in covers.items():
            check(f"{cover}Frac", 100 * amount(counts) * landfrac)
        assert_allclose(sum(map(amount, covers.values()))[..., landfrac > 0], 1)
        check("landCoverFrac", np.stack([100 * amount(pft == code) * landfrac
                                         for code in np.unique(pft)], 1), types)
        column = subgrid.of_points("pft", "ci") - 1
        for name in "nbp", "nep":  # The stand-in's NEP is missing on some columns, as ELM's is.
            flux = amount(1, points[name.upper()][..., column] / 1000)
            check(name, np.where(landfrac > 0, flux, np.nan))
        for name, field in dict(gpp="GPP", npp="NPP", ra="AR", cVeg="TOTVEGC").items():
            for plant, counts in plants.items():
                check(name + plant.title(), mean(counts, points[field] / 1000))
        uses = [(pft < 15) & (unit == 1), pft < 0, pft >= 15, unit >= 7]
        check("fracLut", np.stack([100 * amount(use) * landfrac for use in uses], 1), tiles)
        for name, values in dict(
                gpp=points["GPP"] / 1000, npp=points["NPP"] / 1000, ra=points["AR"] / 1000,
                rh=points["HR"][..., column] / 1000,
                lai=points["TLAI"]).items():
            check(f"{name}Lut", np.stack([mean(use, values) for use in uses], 1), tiles)
        self.assertCountEqual(checked, NAMES)

    def test_the_example_writes_finished_files(self):
        for name in "cmip.yaml", "cmip-run.yaml", "cmip-experiment.json":
            shutil.copy(EXAMPLES / name, self.scratch)
        self.run_command(demo_command("cmip-run.yaml", *self.flags(), "--days", 59, ranks=2))
        root = self.scratch / "CMIP6/LUMIP/PCMDI/PCMDI-test-1-0/land-noLu/r1i1p1f1"
        config = yaml.safe_load((EXAMPLES / "cmip-run.yaml").read_text())
        paths = {name: root / table / name / "gn/v20261231" /
                 f"{name}_{table}_PCMDI-test-1-0_land-noLu_r1i1p1f1_gn_200001-200002.nc"
                 for tape, table in enumerate(["Lmon", "Amon", "Emon"], 2)
                 for name in config[f"hist_fincl{tape}"]}
        self.assertCountEqual(root.rglob("*.nc"), paths.values())
        for name, path in paths.items():
            with netCDF4.Dataset(path) as file:
                self.assertLessEqual(set(REQUIRED), set(file.ncattrs()))
                self.assertEqual((file.variable_id, file[name]._FillValue, file.disk_format),
                                 (name, np.float32(1e20), "HDF5"))
        with netCDF4.Dataset(paths["gppLut"]) as file:
            self.assertEqual(file["gppLut"].dimensions, ("time", "landuse", "lat", "lon"))
            self.assertNotIn("coordinates", file.ncattrs())
            self.assertEqual(list(file[file["gppLut"].coordinates][:]), config["hist_by_type(4)"])


if __name__ == "__main__":
    unittest.main()
