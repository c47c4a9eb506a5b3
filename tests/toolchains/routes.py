"""The ways to get landio that need a build of their own. Run it through check.sh."""

import shutil
import unittest

import demo_case
import stand_in
from demo_case import MPIEXEC, SOURCE, names_in
from host_case import CMAKE, HostCase

ALL = ["C", "CXX", "Fortran"]
demo_case.TIME_LIMIT = 3600


class RoutesTest(HostCase):
    def clone(self):
        self.run_command(["git", "clone", "--quiet", SOURCE.as_uri(), "landio"])
        return self.scratch / "landio"

    def build_landio(self, *options):
        build = self.scratch / "landio-build"
        self.run_command([CMAKE, "-S", self.clone(), "-B", build, "-DLANDIO_BUILD_TESTS=OFF",
                          "-DCMAKE_UNITY_BUILD=ON", *options])
        self.run_command([CMAKE, "--build", build])
        return build

    def check_embedded(self, languages, *options):
        programs = self.build_hosts(languages, "-DCMAKE_UNITY_BUILD=ON", *options)
        self.check_hosts(programs)
        build = programs[0].parent
        targets = self.run_command([CMAKE, "--build", build, "--target", "help"]).stdout
        self.assertIn("landio_core", targets)
        self.assertNotRegex(targets, "_test|landio_tool|landio-demo")
        self.assertEqual("landio_fortran" in targets, "Fortran" in languages)

    def check_elm_setup(self, prefix):
        program = stand_in.build(self.scratch, prefix / "bin/landio")
        (self.scratch / "lnd_in").write_text("&elm_inparm hist_nhtfrq = 0, hist_mfilt = 1 /\n")
        self.run_command([MPIEXEC, "-n", 2, program])
        self.assertEqual(names_in(self.scratch, "*.h0.*"), ["case.elm.h0.2000-01.nc"])

    def test_static_install_from_a_git_url(self):
        prefix = self.scratch / "installed"
        build = self.build_landio(f"-DCMAKE_INSTALL_PREFIX={prefix}")
        self.run_command([CMAKE, "--install", build])
        for folder in build, self.scratch / "landio":
            shutil.rmtree(folder)
        self.check_hosts(self.build_hosts(ALL, f"-DCMAKE_PREFIX_PATH={prefix}"))
        self.check_elm_setup(prefix)

    def test_add_subdirectory_without_fortran(self):
        self.check_embedded(["C", "CXX"], f"-DLANDIO_SOURCE={self.clone()}")

    def test_fetch_content_from_a_git_url(self):
        head = self.run_command(["git", "rev-parse", "HEAD"], SOURCE).stdout.strip()
        self.check_embedded(ALL, f"-DLANDIO_GIT_URL={self.clone().as_uri()}",
                            f"-DLANDIO_GIT_TAG={head}")

    def test_shared_build_in_a_deb(self):
        build = self.build_landio("-DBUILD_SHARED_LIBS=ON", "-DCMAKE_INSTALL_PREFIX=/usr")
        self.run_command([CMAKE, "--build", build, "--target", "package"])
        (deb,) = build.glob("*.deb")
        self.assertIn("libpnetcdf0", self.run_command(["dpkg-deb", "-f", deb, "Depends"]).stdout)
        self.run_command(["apt-get", "install", "--simulate", deb])
        self.run_command(["dpkg-deb", "--extract", deb, "root"])
        build.rename(build.with_name("out-of-reach"))

        prefix = self.scratch / "root/usr"
        self.assertTrue(list(prefix.rglob("liblandio.so.1")))
        self.run_command([prefix / "bin/landio", "--help"])
        self.run_command([prefix / "bin/landio-demo", "--steps", 2])
        for language in ALL:
            self.check_hosts(self.build_hosts([language], f"-DCMAKE_PREFIX_PATH={prefix}"))
        self.check_elm_setup(prefix)


if __name__ == "__main__":
    unittest.main()
