#!/usr/bin/env bash
# Builds landio's Fortran with flang, over Debian's Open MPI, and runs the tests that use it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${LANDIO_BUILD_DIR:-$root/build/flang}
flang=${FLANG:-flang-22}

# Debian's modules are gfortran's. So this stack has a module mpi made of mpif.h, and no mpi_f08.
modules=$build/mpi-module
mkdir -p "$modules"
read -ra includes <<<"$(mpifort --showme:compile)"
printf "module mpi\n  include 'mpif.h'\nend module\n" >"$modules/mpi.f90"
"$flang" -fsyntax-only "${includes[@]}" -module-dir "$modules" "$modules/mpi.f90"
export OMPI_FC=$modules/flang
printf '#!/usr/bin/env bash\nexec %q -I%q "$@"\n' "$flang" "$modules" >"$OMPI_FC"
chmod +x "$OMPI_FC"

cmake -S "$root" -B "$build" -G Ninja -DCMAKE_Fortran_COMPILER="$OMPI_FC" -DCMAKE_UNITY_BUILD=ON "$@"
cmake --build "$build" --target landio_tool landio-demo landio-coupled fortran_checks \
  --parallel "${LANDIO_JOBS:-$(getconf _NPROCESSORS_ONLN)}"
ctest --test-dir "$build" --output-on-failure --no-tests=error \
  -R '^(embed\.(fortran|coupled)|elm|install|tools\.elm_setup)$'
