"""Cell areas give right numbers in other tools, or are refused."""

import unittest

import numpy as np
from numpy.testing import assert_allclose

from demo_case import BIN, DemoCase, read_variables, real_input, write_mesh
from maps import globe, write_map

ONE_RECORD = {"hist_empty_htapes": True, "hist_fields_list_file": True, "hist_fincl1": ["TBOT"],
              "hist_nhtfrq": 1, "hist_ndens": 1}


class Areas(DemoCase):
    def cdo(self, *words):
        result = self.run_command(["cdo", "-s", "outputf,%.17g", *words])
        self.assertEqual(result.stderr, "")
        return np.array(result.stdout.split(), float)

    def test_cdo_reads_those_of_an_unstructured_tape(self):
        mesh = write_mesh(self.scratch / "mesh.nc")
        target = globe(3, 4) | {"dims": np.array([12], "i4")}
        write_map(self.scratch / "map.nc", globe(6, 8) | {"dims": np.array([48], "i4")}, target)
        mapped = {"hist_fincl2": ["TBOT"], "hist_nhtfrq(2)": 1, "hist_ndens(2)": 1,
                  "hist_map(2)": "map.nc"}
        self.run_demo(self.scratch, ONE_RECORD | mapped, "--domain", mesh, "--steps", 1)
        for tape, steradians in enumerate([read_variables(mesh)["area"][0], target["area"]]):
            (path,) = self.scratch.glob(f"*.h{tape}.*")
            values = read_variables(path)["TBOT"][0]
            land, m2 = values < 1e36, steradians * 6371220.0**2
            assert_allclose(self.cdo("-gridarea", "-selname,TBOT", path)[land], m2[land], 1e-12)
            assert_allclose(self.cdo("-fldint", "-selname,TBOT", path), values[land] @ m2[land],
                            1e-12)

    def test_placeholders_give_no_total_and_hide_no_far_site(self):
        run = ["--domain", real_input("domain_82x1_sparse_grid_c150604.nc")]
        (self.scratch / "sites.csv").write_text("name,lat,lon\nnear,21.1,-89.3\nfar,-12.5,131\n")
        log = self.run_demo(self.scratch, ONE_RECORD | {"hist_sites": "sites.csv"}, *run,
                            "--steps", 1).stderr
        self.assertRegex(log, r"1 of the sites .* far \(2\d\d\d km\)")
        totals = ONE_RECORD | {"hist_reduce": "total", "caseid": "totals"}
        refusal = self.run_demo(self.scratch, totals, *run, "--steps", 1, status=1)
        check = self.run_command([BIN / "landio", "check", "land.yaml", "--fields",
                                  "case.elm.fields.yaml", *run], status=1)
        for result in refusal, check:
            self.assertIn("6.5 times the Earth's surface", result.stderr)


if __name__ == "__main__":
    unittest.main()
