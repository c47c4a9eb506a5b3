#!/usr/bin/env bash
# Builds and tests landio with another toolchain, on Debian. `check.sh help` lists them.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=${here%/tests/*}
# shellcheck source=setup/provide.sh
source "$root/setup/provide.sh"

usage() {
  cat <<'TEXT'
Usage: tests/toolchains/check.sh TOOLCHAIN [CTEST ARGUMENTS]

  ifx     Intel's Fortran beside GCC's C++; only the tests that use Fortran
  flang   The same with LLVM's Fortran
  intel   icx, icpx and ifx
  gcc11   GCC 11.2 and CMake 3.20, as on a site: the small libraries come from environment.yml,
          and the system's are hidden
  mpich   MPICH, PnetCDF, NetCDF and GCC from conda-forge
  serial  The system's GCC without MPI and PnetCDF; only the tests of that build
  routes  add_subdirectory, FetchContent, an install from git and the .deb, on the committed
          sources; the arguments go to unittest

Each builds in build/TOOLCHAIN, and must write the same bits as the system's GCC.

Environment, beside that of ./run:
  LANDIO_BUILD_DIR    The build by the system's GCC (build/)
  LANDIO_TOOLCHAINS   Where conda-forge's packages go (build/toolchains/)
TEXT
}

toolchain=${1:-}
build=$root/build/$toolchain
reference=$(realpath -m -- "${LANDIO_BUILD_DIR:-$root/build}")
store=$(realpath -m -- "${LANDIO_TOOLCHAINS:-$root/build/toolchains}")
jobs=${LANDIO_JOBS:-$(nproc)}
read -ra user_options <<<"${LANDIO_CMAKE_OPTIONS:-}"
options=()
compared=(release_host fortran_checks)
targets=(all)
tests=.

# wrap NAME WORDS...: makes a compiler that runs these words, followed by its own arguments.
wrap() {
  mkdir -p "$build/compilers"
  printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "${@:2}")" >"$build/compilers/$1"
  chmod +x "$build/compilers/$1"
}

use_c_and_cxx() {
  export CC=$build/compilers/$1 CXX=$build/compilers/$2
  export OMPI_CC=$CC OMPI_CXX=$CXX
  options+=(-DCMAKE_C_FLAGS_RELEASE=-O2 -DCMAKE_CXX_FLAGS_RELEASE=-O2)
}

use_fortran() {
  export FC=$build/compilers/$1
  export OMPI_FC=$FC
  options+=(-DCMAKE_Fortran_FLAGS_RELEASE=-O2)
}

# Debian's MPI modules are gfortran's. Other compilers get a module mpi, and no mpi_f08.
use_fortran_with_own_mpi_module() {
  use_fortran "$1"
  local includes
  read -ra includes <<<"$(mpifort --showme:compile)"
  (cd "$build/compilers" && "$FC" -c "${includes[@]}" "$here/mpi.f90")
}

# intel_settings PACKAGE: in place of conda's, which name its own GCC and C library.
intel_settings() {
  conda_create "$store/$1" "$1_impl_linux-64"
  echo "-Wl,-rpath,$store/$1/lib" >"$store/$1/system.cfg"
}

use_ifx() {
  intel_settings ifx
  wrap ifx env "IFXCFG=$store/ifx/system.cfg" "$store/ifx/bin/ifx" "-I$build/compilers"
  use_fortran_with_own_mpi_module ifx
}

use_flang() {
  apt_install flang-22
  wrap flang flang-22 "-I$build/compilers"
  use_fortran_with_own_mpi_module flang
}

use_icpx() {
  intel_settings dpcpp
  wrap icx env "ICXCFG=$store/dpcpp/system.cfg" "$store/dpcpp/bin/icx"
  wrap icpx env "ICPXCFG=$store/dpcpp/system.cfg" "$store/dpcpp/bin/icpx"
  use_c_and_cxx icx icpx
}

use_gcc11() {
  conda_create "$store/gcc11" {gcc,gxx,gfortran}_linux-64=11.2 cmake=3.20
  local name machine quiet=()
  machine=$(gcc -print-multiarch)
  # With the system's linker and C library. Debian's NetCDF gets its later C++ library when run.
  for name in gcc g++ gfortran; do
    # This gfortran warns falsely of modules' arrays and of strings that grow.
    [[ $name != gfortran ]] || quiet=(-w)
    wrap "$name" "$store"/gcc11/bin/*-conda-linux-gnu-"$name" --sysroot=/ -B/usr/bin/ \
      "-B/usr/lib/$machine" -idirafter "/usr/include/$machine" -Wl,--allow-shlib-undefined \
      "${quiet[@]}"
  done
  use_c_and_cxx gcc g++
  use_fortran gfortran
  mkdir -p "$build/cmake"
  ln -sf "$store"/gcc11/bin/{cmake,ctest} "$build/cmake"
  PATH=$build/cmake:$PATH
}

use_mpich() {
  conda_create "$store/mpich" gcc gxx gfortran mpich 'libpnetcdf=*=mpi_mpich*' 'libnetcdf=*=nompi*'
  PATH=$store/mpich/bin:$PATH
  export NETCDF_C_PATH=$store/mpich PNETCDF_PATH=$store/mpich
  jobs_of_tests=1  # MPICH's ranks spin while they wait.
}

use_small_libraries_of_conda() {
  LANDIO_PACKAGES=site provide build "$store"
}

# Only in the mount namespace of this script.
hide_small_libraries_of_system() {
  local file
  while read -r file; do
    if [[ -f $file && ! -L $file ]]; then mount --bind /dev/null "$file"; fi
  done < <(dpkg --listfiles "${small_packages[@]}" "${gtest_packages[@]}" libfmt9 libyaml-cpp0.7 |
    grep -E '\.(h|hpp|a|cmake|pc|so[.0-9]*)$')
}

# Each symbol that they need must be in the compiler's own C++ library.
link_small_libraries_strictly() {
  echo 'int main() {}' | "$CXX" -xc++ - -xnone -o /dev/null \
    -Wl,--no-as-needed,--no-allow-shlib-undefined "$store"/libraries/lib/lib*.so
}

only_fortran() {
  targets=(landio_tool landio-demo landio-coupled "${compared[@]}")
  tests='^(embed\.(fortran|coupled)|elm.*|ctsm|install|tools\.elm_setup)$'
}

# compile FOLDER TARGETS...: a folder that is already configured keeps the user's options.
compile() {
  local folder=$1 first_time=()
  shift
  [[ -f $folder/CMakeCache.txt ]] ||
    first_time=(-G Ninja -DCMAKE_UNITY_BUILD=ON "${user_options[@]}")
  cmake -S "$root" -B "$folder" --log-level=WARNING "${first_time[@]}" -DLANDIO_BUILD_TESTS=ON \
    "${options[@]}"
  cmake --build "$folder" --parallel "$jobs" --target "$@"
}

case $toolchain in
  ifx | flang | intel | gcc11 | mpich | serial | routes) shift ;;
  help | --help | -h) usage && exit ;;
  *) usage >&2 && exit 2 ;;
esac

# Open MPI needs leave to run as root and on too few cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PYTHONPATH=$root/tests/support:$root/tests/install:$root/tests/drop_in

if [[ -z ${LANDIO_IN_NAMESPACE:-} ]]; then
  apt_install "${build_packages[@]}" "${test_packages[@]}"
  if [[ $toolchain == routes ]]; then
    apt_install git dpkg-dev file
    CMAKE_GENERATOR=Ninja exec /usr/bin/python3 -B "$here/routes.py" -v "$@"
  fi
  compile "$reference" "${compared[@]}"
  if [[ $toolchain == gcc11 ]]; then
    LANDIO_IN_NAMESPACE=1 unshare --map-root-user --mount "$0" gcc11 "$@"
    exec /usr/bin/python3 -B "$here/same_bits.py" "$reference" "$build"
  fi
fi

options=(-DLANDIO_FORTRAN=ON)
case $toolchain in
  ifx) use_ifx; only_fortran ;;
  flang) use_flang; only_fortran ;;
  intel) use_ifx; use_icpx ;;
  serial)
    # Unoptimised, since that is soonest built, and must give the same bytes all the same.
    options+=(-DLANDIO_SERIAL=ON "-DLANDIO_PARALLEL_BUILD=$reference"
      -DCMAKE_{CXX,Fortran}_FLAGS_RELEASE=-O0)
    compile "$build" all
    exec ctest --test-dir "$build" --output-on-failure --no-tests=error "$@"
    ;;
  mpich) use_mpich; use_small_libraries_of_conda ;;
  gcc11)
    use_gcc11
    use_small_libraries_of_conda
    hide_small_libraries_of_system
    link_small_libraries_strictly
    ;;
esac

compile "$build" "${targets[@]}"
ctest --test-dir "$build" --parallel "${jobs_of_tests:-$jobs}" --output-on-failure \
  --no-tests=error -R "$tests" "$@"
[[ -n ${LANDIO_IN_NAMESPACE:-} ]] || /usr/bin/python3 -B "$here/same_bits.py" "$reference" "$build"
