#!/usr/bin/python3
"""Stores the outputs of a release's jobs, made with that release as installed, and seals them."""
import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from release import Release, files_in

COMPILERS = {".cpp": (["mpicxx", "-std=c++20"], "landio"),
             ".c": (["mpicc", "-std=c99"], "landio"),
             ".f90": (["mpifort"], "landio-fortran")}


def build(source, prefix, scratch):
    compiler, package = COMPILERS[source.suffix]
    search = {"PKG_CONFIG_PATH": str(next(prefix.glob("lib*/**/pkgconfig")))}
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", package],
                                    env=os.environ | search, text=True).split()
    program = scratch / f"{source.name}.exe"
    subprocess.run([*compiler, "-Wall", "-ffp-contract=off", source, "-o", program, *flags],
                   cwd=scratch, check=True)
    return program


def store_outputs(release, job, program, folder):
    release.run(job, program, folder)
    given = release.given(job)
    for name, path in files_in(folder).items():
        if name not in given or given[name].read_bytes() != path.read_bytes():
            stored = release.outputs(job.name) / name
            stored.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, stored)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Release, help="the folder, named for the version")
    parser.add_argument("prefix", type=Path, help="where that version is installed")
    arguments = parser.parse_args()
    release, prefix = arguments.release, arguments.prefix.resolve()
    if release.seal.exists():
        sys.exit(f"{release.version} is frozen already")
    programs = {"landio": prefix / "bin/landio"}
    version = subprocess.check_output([programs["landio"], "--version"], text=True).split()[-1]
    if version != release.version:
        sys.exit(f"{prefix} holds landio {version}, not {release.version}")

    shutil.rmtree(release.folder / "outputs", ignore_errors=True)
    (release.folder / "include/landio").mkdir(parents=True, exist_ok=True)
    shutil.copy(prefix / "include/landio/landio.h", release.folder / "include/landio")
    with tempfile.TemporaryDirectory() as scratch:
        for name, source in files_in(release.folder / "hosts").items():
            programs[name] = build(source, prefix, Path(scratch))
        for job in release.jobs:
            store_outputs(release, job, programs[job.program], Path(scratch, job.name))
    release.seal.write_text(release.checksums())


if __name__ == "__main__":
    main()
