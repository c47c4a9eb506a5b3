"""Runs the stand-in for a model. Its steps are 6 hours, from 31 January."""

import numpy as np
import stand_in
from demo_case import MPIEXEC, DemoCase, names_in, read_variables
from elm_rules import intervals
from numpy.testing import assert_array_equal

NAMES = sorted(stand_in.fields(0))
LISTED = ", ".join(f"'{name}'" for name in NAMES)
TAPES = (f"hist_nhtfrq = 0, -18, 2, hist_mfilt = 1, 3, 2, hist_ndens = 1, 2, 1, use_fates = T,"
         f"hist_dov2xy = T, T, F, hist_fincl2 = {LISTED}, hist_fincl3 = {LISTED},")
CONTINUE = "nsrest = 1,"
ENDRUN = 3


class ModelCase(DemoCase):
    program = None  # Built once, for all tests.
    group = "elm_inparm"

    def run_model(self, settings, folder="run", ranks=1, status=0):
        """Returns the log."""
        folder = self.scratch / folder
        folder.mkdir(exist_ok=True)
        (folder / "lnd_in").write_text(f"&{self.group} {settings} /\n")
        return self.run_command([MPIEXEC, "-n", ranks, self.program], folder, status).stdout

    def assert_refused(self, settings, pattern, **options):
        log = self.run_model(settings, status=ENDRUN, **options)
        self.assertRegex(log, f"(?s)landio: error: .*{pattern}")
        self.assertRegex(log, f"(?s)ENDRUN: landio: .*{pattern}")

    def own_keys(self, keys):
        (self.scratch / "run").mkdir(exist_ok=True)
        (self.scratch / "run/landio.yaml").write_text(keys)

    def read(self, name):
        return read_variables(self.scratch / "run" / name)

    def assert_tape(self, tape, last_steps, dtype="f8", names=NAMES, first=0, **options):
        files = [self.read(name) for name in names_in(self.scratch / "run", f"*.h{tape}.*")]
        assert_array_equal(np.concatenate([file["nstep"] for file in files]), last_steps)
        for name in names:
            written = np.concatenate([file[name] for file in files])
            expected = [stand_in.record(name, steps, **options)
                        for steps in intervals(last_steps, first)]
            self.assertEqual(written.dtype, dtype)
            assert_array_equal(written.ravel(), np.ravel(expected).astype(dtype), name)
