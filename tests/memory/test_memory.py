"""One rank's n-th allocation fails: all ranks get an error, or the job aborts with the cause.

MEMORY_STRIDE=1 tries every n.
"""

import os
import subprocess
import unittest
from collections import Counter

from demo_case import BIN, MPIEXEC, TIME_LIMIT, DemoCase

STRIDE = int(os.environ.get("MEMORY_STRIDE", 997))
HANG = 60


class Memory(DemoCase):
    def starve(self, rank):
        outcomes = Counter()
        first = STRIDE // 2
        while True:
            job = subprocess.run(
                [MPIEXEC, "-n", "2", os.environ["STARVED_HOST"], *map(str, (rank, first, STRIDE))],
                cwd=self.scratch, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                env={**os.environ, "OMPI_MCA_odls_base_sigkill_timeout": "0",
                     "MPIEXEC_TIMEOUT": str(HANG)}, timeout=TIME_LIMIT)
            trials = [int(line[6:]) for line in job.stdout.splitlines() if line[:6] == "trial "]
            outcomes["errors"] += len(trials) - 1
            if job.returncode == 0:
                break
            with self.subTest(allocation=trials[-1]):
                self.assertIn("landio: error: out of memory", job.stderr)
                self.assertNotRegex(job.stderr, "bad_alloc|terminate called|Segmentation")
            outcomes["aborts"] += 1
            first = trials[-1] + STRIDE
        print(f"rank {rank}: {dict(outcomes)}")
        self.assertGreater(outcomes.total(), 3)
        for pointer in self.scratch.glob("*/rpointer.lnd"):
            self.run_command([BIN / "landio", "verify", pointer])

    def test_the_first_rank(self):
        self.starve(0)

    def test_another_rank(self):
        self.starve(1)


if __name__ == "__main__":
    unittest.main()
