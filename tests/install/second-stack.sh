#!/usr/bin/env bash
# Builds and tests landio with MPICH, PnetCDF and GCC from conda-forge.
# The Python tests still use the system's interpreter and packages, as in `./run test`.
set -euo pipefail

if (($# == 0)) || [[ $1 == -* ]]; then
  echo "Usage: $0 FOLDER [CTEST ARGUMENTS]" >&2
  echo "Makes a conda environment in FOLDER, unless it holds one. Needs micromamba." >&2
  exit 2
fi
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
stack=$(realpath -m -- "$1")
shift
build=${LANDIO_BUILD_DIR:-$root/build/second-stack}
jobs=${LANDIO_JOBS:-$(getconf _NPROCESSORS_ONLN)}

if [[ ! -d $stack/conda-meta ]]; then
  micromamba create --yes --prefix "$stack" --override-channels --channel conda-forge \
    mpich 'libpnetcdf=*=mpi_mpich*' libnetcdf yaml-cpp fmt xxhash cli11 nlohmann_json gtest gmock \
    libdeflate c-compiler cxx-compiler fortran-compiler cmake ninja pkg-config
fi

in_stack() {
  micromamba run --prefix "$stack" "$@"
}

in_stack cmake -S "$root" -B "$build" -G Ninja -DCMAKE_PREFIX_PATH="$stack" -DLANDIO_FORTRAN=ON \
  -DCMAKE_UNITY_BUILD=ON
in_stack cmake --build "$build" --parallel "$jobs"
# One test at a time: MPICH's ranks spin while they wait.
in_stack ctest --test-dir "$build" --output-on-failure --no-tests=error "$@"
