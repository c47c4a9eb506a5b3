#!/usr/bin/python3
"""Fault tests that are too long for CI. After each fault, the run must continue to the same files.

    tests/faults/soak.py build --kills 500
    tests/faults/soak.py build --sweep
"""
import argparse
import dataclasses
import itertools
import os
import random
import sys
import tempfile
from pathlib import Path

from trials import Trials

LAYERS = ["ompio", "romio321"]
STARTS = [0, 7]  # Afresh, or by continuing a run that went three steps past its checkpoint.
KILLS_PER_ROUND = 20


def random_kills(count, seed):
    """Yields a layer, the options of Trials, and how to choose their faults."""
    chance = random.Random(seed)
    for done in range(0, count, KILLS_PER_ROUND):
        def choose(trials, kills=min(KILLS_PER_ROUND, count - done)):
            return [dataclasses.replace(fault, on_all_ranks=chance.random() < 0.5,
                                        amount=chance.choice([0, chance.randrange(2000)]))
                    for fault in chance.sample(trials.every_call("kill"), kills)]

        yield chance.choice(LAYERS), {"ranks": chance.choice([1, 2, 2, 3]),
                                      "after": chance.choice(STARTS),
                                      "pio_async": chance.random() < 0.3}, choose


def sweep():
    for layer, after, effect, everyone in itertools.product(
            LAYERS, STARTS, ["once", "full", "limit", "kill"], [False, True]):
        def choose(trials):
            return trials.every_call(effect, on_all_ranks=everyone,
                                     amount=5000 if effect == "limit" else 0)

        yield layer, {"ranks": 2, "after": after}, choose


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path, help="a build folder with the tests built")
    parser.add_argument("--kills", type=int, default=500, help="how many random kills")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sweep", action="store_true", help="every fault at every call instead")
    options = parser.parse_args()
    os.environ["FAULT_HOST"] = str(options.build.resolve() / "tests/fault_host")
    for name, value in {"LANDIO_MPIEXEC": "mpiexec", "OMPI_MCA_rmaps_base_oversubscribe": "1",
                        "OMPI_MCA_mpi_yield_when_idle": "1"}.items():
        os.environ.setdefault(name, value)

    struck = harmful = 0
    rounds = sweep() if options.sweep else random_kills(options.kills, options.seed)
    for layer, settings, choose in rounds:
        os.environ["OMPI_MCA_io"] = layer
        with tempfile.TemporaryDirectory() as folder:
            trials = Trials(Path(folder), **settings)
            runs, harm = trials.survive(choose(trials))
        struck += sum(run.struck for run in runs)
        harmful += len(harm)
        print(*harm, f"{layer} {settings}: {struck} faults so far, {harmful} findings", sep="\n",
              flush=True)
    return 1 if harmful else 0


if __name__ == "__main__":
    sys.exit(main())
