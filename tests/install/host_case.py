"""Builds the project in host/ outside the checkout, and checks what its programs write."""

import os
import shutil

import netCDF4
import numpy as np

from demo_case import MPIEXEC, SOURCE, DemoCase, names_in

CMAKE = os.environ.get("CMAKE", "cmake")
PROGRAMS = {"CXX": "host_cpp", "C": "host_c", "Fortran": "host_fortran"}


def daily_means():
    """What the hosts' TSOI must be, by day, layer and cell."""
    step, depth, cell = np.ix_(np.arange(1, 49), [0.5, 1, 2], np.arange(5))
    samples = 280 + np.cumsum((cell + step) * (0.25**2 + 0.75**2) / depth, axis=0)
    return samples.reshape(2, 24, 3, 5).mean(axis=1)


class HostCase(DemoCase):
    def copy_host(self):
        return shutil.copytree(SOURCE / "tests/install/host", self.scratch / "host",
                               dirs_exist_ok=True)

    def build_hosts(self, languages, *options):
        build = self.scratch / "-".join(["build", *languages])
        self.run_command([CMAKE, "-S", self.copy_host(), "-B", build,
                          f"-DLANGUAGES={';'.join(languages)}", *options])
        self.run_command([CMAKE, "--build", build])
        return [build / PROGRAMS[language] for language in languages]

    def run_job(self, name, first, second):
        """`first` runs 30 steps on 3 ranks, and `second` continues for 30 more on 2."""
        folder = self.scratch / name
        folder.mkdir()
        for program, ranks, start_type in (first, 3, "startup"), (second, 2, "continue"):
            (folder / "land.yaml").write_text(
                f"{{hist_nhtfrq: 1 day, hist_mfilt: 2, hist_ndens: 1, start_type: {start_type}}}")
            self.run_command([MPIEXEC, "-n", ranks, program], folder)
        (history,) = names_in(folder, "*.h0.*")
        with netCDF4.Dataset(folder / history) as file:
            np.testing.assert_array_equal(file["TSOI"][:].reshape(2, 3, 6)[..., :5], daily_means())
        return folder

    def check_hosts(self, programs):
        """Each program is continued by the next, and all jobs must give the same bits."""
        folders = [self.run_job(f"job-{first.parent.name}-{first.name}", first, second)
                   for first, second in zip(programs, programs[1:] + programs[:1])]
        for folder in folders[1:]:
            self.assert_same_files(folders[0], folder, "*.nc")
