#!/usr/bin/python3
"""Random sequences of jobs, mistakes and kills, each in a new folder, judged by model.py.

    SEQUENCE_HOST=build/tests/sequence_host tests/sequences/explore.py --sequences 400
"""
import argparse
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "support"))
from hosts import Host  # noqa: E402
from user import User  # noqa: E402

OPERATIONS_PER_SEQUENCE = 25


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0, help="of the first sequence")
    parser.add_argument("--sequences", type=int, default=8)
    parser.add_argument("--team-share", type=float, default=0.1,
                        help="the share of jobs that run on three ranks")
    options = parser.parse_args()
    for name, value in {"LANDIO_MPIEXEC": "mpiexec", "OMPI_MCA_rmaps_base_oversubscribe": "1",
                        "OMPI_MCA_mpi_yield_when_idle": "1"}.items():
        os.environ.setdefault(name, value)

    counts, faults = Counter(), {}
    with tempfile.TemporaryDirectory() as scratch, Host(1) as lone, Host(3) as team:
        for seed in range(options.seed, options.seed + options.sequences):
            user = User(Path(scratch, str(seed)), seed, [lone, team], options.team_share)
            try:
                for _ in range(OPERATIONS_PER_SEQUENCE):
                    user.operate()
                while user.hung_case:
                    user.operate()
            except (AssertionError, OSError) as fault:
                if options.sequences == 1:
                    print(*user.diary, *sorted(user.folder.files), sep="\n")
                faults.setdefault(re.sub(r"\S*\d\S*", "", str(fault)), []).append((seed, fault))
            counts += user.counts
            shutil.rmtree(user.root)
    print(", ".join(f"{count} {what}" for what, count in counts.most_common()))
    for cases in faults.values():
        print(f"FAILED with seeds {[seed for seed, _ in cases]}: {cases[0][1]}")
    if faults:
        sys.exit("to see a sequence, repeat it with --seed N --sequences 1")


if __name__ == "__main__":
    main()
