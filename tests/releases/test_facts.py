"""The comparison with a frozen release notices each kind of change, and allows additions."""
import json
import shutil
import tempfile
import unittest
from pathlib import Path

import netCDF4
import numpy as np

from corrections import Correction
from facts import changed_facts

OUTPUTS = Path(__file__).parent / "1.0.0/outputs"
HISTORY = OUTPUTS / "cpp-startup/cpp.elm.h0.2000-02-29-00000.nc"
PLAN = OUTPUTS / "plan/plan.json"


class FactsTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="landio-")
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)

    def test_netcdf(self):
        copy = Path(shutil.copy(HISTORY, self.scratch))
        with netCDF4.Dataset(copy, "a") as file:
            file["TSOI"][0, 0, 0, 0] = np.nextafter(file["TSOI"][0, 0, 0, 0], 0)
            file["TSA"].units = "C"
            file["FSH"].delncattr("units")
            file.member = 7.0
            file.renameDimension("pool", "pools")
            file["TSA"].comment = "new"
            file.createVariable("NEW", "f8", ("lat",))
        self.assertCountEqual(changed_facts(HISTORY, copy), [
            "TSOI", "TSA:units", "FSH:units", ":member", "dimension pool", "SOILC layout"])

    def test_json(self):
        plan = json.loads(PLAN.read_text())
        plan["new"] = 1
        plan["notes"] = []
        plan["tapes"][0]["files"][0]["bytes"] += 100
        plan["tapes"][0]["files"][1]["bytes"] += 10_000
        plan["tapes"][1]["fields"].append({})
        del plan["steps"]
        copy = self.scratch / PLAN.name
        copy.write_text(json.dumps(plan))
        self.assertCountEqual(changed_facts(PLAN, copy),
                              ["tapes/0/files/1/bytes", "tapes/1/fields length", "steps"])

    def test_a_correction_explains_only_what_it_names(self):
        row = Correction("1.0.0/a/*.h0.*", "T*:units", "a reason", now="K")
        self.assertTrue(row.explains("1.0.0/a/c.h0.nc", "TSA:units", "K"))
        self.assertFalse(row.explains("1.0.0/a/c.h1.nc", "TSA:units", "K"))
        self.assertFalse(row.explains("1.0.0/a/c.h0.nc", "TSA", "K"))
        self.assertFalse(row.explains("1.0.0/a/c.h0.nc", "TSA:units", "C"))


if __name__ == "__main__":
    unittest.main()
