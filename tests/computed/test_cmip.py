"""examples/cmip.yaml, on fields with ELM's names."""

import unittest

import numpy as np
import yaml
from by_hand import STEPS_PER_RECORD, Tape, layer_sum, over_time
from demo_case import BIN, SOURCE, DemoCase, real_input, write_config
from numpy.testing import assert_allclose
from scenario import write_inputs

EXAMPLE = SOURCE / "examples/cmip.yaml"
NAMES = list(yaml.safe_load(EXAMPLE.read_text()))
ON_PFTS = ("GPP NPP AR MR LAISUN LAISHA TOTVEGC LEAFC FROOTC LIVECROOTC DEADCROOTC QINTR QSOIL "
           "QVEGE QVEGT").split()
ON_COLUMNS = "NBP HR TOTLITC CWDC SOILWATER_10CM QRUNOFF QOVER".split()
IN_LAYERS = "SOILLIQ SOILICE TSOI".split()
CATALOGUE = dict(axes=dict(levgrnd=15), fields=[
    *(dict(name=name, level="pft") for name in ON_PFTS), *(dict(name=name) for name in ON_COLUMNS),
    *(dict(name=name, axis="levgrnd") for name in IN_LAYERS)])


class Cmip(DemoCase):
    def test_elm_has_every_operand(self):
        write_config(self.scratch / "land.yaml", dict(hist_define=str(EXAMPLE), hist_fincl2=NAMES))
        self.run_command([BIN / "landio", "check", "land.yaml", "--fields",
                          real_input("elm-fields.yaml")])

    def test_values_and_units(self):
        config = dict(hist_define=str(EXAMPLE), hist_fincl2=NAMES, hist_ndens=[1, 1],
                      hist_nhtfrq=[1, STEPS_PER_RECORD], hist_mfilt=[STEPS_PER_RECORD, 1])
        self.run_demo(self.scratch, config, *write_inputs(self.scratch, 3, 4), "--steps",
                      STEPS_PER_RECORD, "--fields",
                      write_config(self.scratch / "fields.yaml", CATALOGUE), ranks=None)
        elm, cmip = (Tape(next(self.scratch.glob(f"*.h{tape}.*"))) for tape in (0, 1))

        def kilograms(*names):
            return sum(elm[name] for name in names) / 1000

        expected = {
            "kg m-2 s-1": dict(
                gpp=kilograms("GPP"), npp=kilograms("NPP"), nbp=kilograms("NBP"),
                ra=kilograms("AR"), rh=kilograms("HR"), rMaint=kilograms("MR"),
                rGrowth=kilograms("AR") - kilograms("MR"), mrro=elm["QRUNOFF"], mrros=elm["QOVER"],
                prveg=elm["QINTR"], evspsblsoi=elm["QSOIL"], evspsblveg=elm["QVEGE"],
                tran=elm["QVEGT"]),
            "kg m-2": dict(
                cVeg=kilograms("TOTVEGC"), cLeaf=kilograms("LEAFC"), cCwd=kilograms("CWDC"),
                cRoot=kilograms("FROOTC", "LIVECROOTC", "DEADCROOTC"),
                cLitter=kilograms("TOTLITC", "CWDC"), mrsos=elm["SOILWATER_10CM"],
                mrso=np.minimum(layer_sum(elm["SOILLIQ"] + elm["SOILICE"]), 5000),
                mrfso=np.minimum(layer_sum(elm["SOILICE"]), 5000)),
            "1": dict(lai=elm["LAISUN"] + elm["LAISHA"]),
            "K": dict(tsl=elm["TSOI"])}
        self.assertCountEqual([name for group in expected.values() for name in group], NAMES)
        for units, group in expected.items():
            for name, steps in group.items():
                self.assertEqual(cmip.attributes[name]["units"], units, name)
                self.assertFalse(np.isnan(steps).all(), name)
                assert_allclose(cmip[name], over_time(steps), 1e-11, err_msg=name)


if __name__ == "__main__":
    unittest.main()
