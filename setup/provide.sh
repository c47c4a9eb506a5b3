# shellcheck shell=bash
# Chooses where compilers and libraries come from, and sets the environment that CMake reads.

# shellcheck source=setup/apt.sh
source "$(dirname "${BASH_SOURCE[0]}")/apt.sh"
# shellcheck source=setup/conda.sh
source "$(dirname "${BASH_SOURCE[0]}")/conda.sh"

has() {
  command -v "$1" >/dev/null
}

# Prints the MPI wrappers for C, C++ and Fortran, if there are any.
mpi_wrappers() {
  if [[ -n ${CRAYPE_VERSION:-} ]]; then
    echo cc CC ftn
  elif [[ ${MPILIB:-} == mpi-serial ]]; then
    return
  elif has mpiicpx && has icpx; then
    echo mpiicx mpiicpx mpiifx
  elif has mpicxx; then
    echo mpicc mpicxx mpif90
  fi
}

# package_source DEBIAN_PACKAGES...: prints apt, site or conda.
package_source() {
  local wrappers
  wrappers=$(mpi_wrappers)
  if [[ -n ${NETCDF_PATH:-}${NETCDF_C_PATH:-}${PNETCDF_PATH:-} ]] ||
    [[ -n $wrappers && -n ${LOADEDMODULES:-} ]]; then
    echo site
  elif [[ -z $(apt_missing "$@") ]] || apt_is_open; then
    echo apt
  elif [[ -n $wrappers ]] && has nc-config && has pnetcdf-config; then
    echo site
  else
    echo conda
  fi
}

# The wrappers know which compilers the loaded modules mean, which `cc` on the path need not be.
compile_with_wrappers() {
  local c cxx fortran
  read -r c cxx fortran <<<"$(mpi_wrappers)"
  [[ -n $c ]] || return 0
  export CC=${CC:-$c} CXX=${CXX:-$cxx}
  if has "$fortran"; then export FC=${FC:-$fortran}; fi
}

# provide_cmake FOLDER: links the two programs alone, so that no other of conda's hides the site's.
provide_cmake() {
  local version
  version=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p') || true
  if has ninja && printf '3.20\n%s\n' "$version" | sort -C -V; then return; fi
  conda_create "$1" cmake ninja
  mkdir -p "$1/alone"
  ln -sf ../bin/{cmake,ctest,ninja} "$1/alone"
  PATH=$1/alone:$PATH
}

# provide_stack FOLDER: what a site's modules would give. The MPI is the one that CI tests.
provide_stack() {
  if [[ ${MPILIB:-} == mpi-serial ]]; then
    conda_create "$1" gcc=13 gxx=13 gfortran=13 'libnetcdf=*=nompi*' cmake ninja pkg-config
    export PATH=$1/bin:$PATH CC=$1/bin/gcc CXX=$1/bin/g++ FC=$1/bin/gfortran NETCDF_C_PATH=$1
    return
  fi
  conda_create "$1" gcc=13 gxx=13 gfortran=13 openmpi=4.1 'libpnetcdf=*=mpi_openmpi*' \
    'libnetcdf=*=nompi*' cmake ninja pkg-config
  PATH=$1/bin:$PATH
  export CC=$1/bin/mpicc CXX=$1/bin/mpicxx FC=$1/bin/mpif90 NETCDF_C_PATH=$1 PNETCDF_PATH=$1
  # Open MPI will not start without a remote shell, even on one machine.
  has ssh || export OMPI_MCA_plm_rsh_agent=false
}

# provide_readers FOLDER: the programs with which tests read landio's files. Nothing links to these.
provide_readers() {
  local modules='import cftime, matplotlib, netCDF4, xarray, yaml'
  if has cdo && has ncks && has ncdump && has h5diff && has pkg-config &&
    /usr/bin/python3 -c "$modules" 2>/dev/null; then return; fi
  conda_create "$1" python xarray netcdf4 cftime matplotlib-base pyyaml cdo nco 'hdf5=*=nompi*' \
    pkg-config
  PATH=$PATH:$1/bin
  export LANDIO_PYTHON=$1/bin/python3
}

# provide build|test FOLDER: conda's environments go into FOLDER.
provide() {
  local purpose=$1 folder=$2 packages=("${build_packages[@]}") from
  [[ $purpose == build ]] || packages+=("${test_packages[@]}")
  from=${LANDIO_PACKAGES:-$(package_source "${packages[@]}")}
  case $from in
    none) return ;;
    apt) apt_install "${packages[@]}"; return ;;
    site) compile_with_wrappers; provide_cmake "$folder/cmake" ;;
    conda) provide_stack "$folder/stack" ;;
    *) echo "LANDIO_PACKAGES is '$from'; it must be apt, site, conda or none" >&2 && exit 2 ;;
  esac
  conda_create_libraries "$folder/libraries"
  export CMAKE_PREFIX_PATH=$folder/libraries${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  [[ $purpose == build ]] || provide_readers "$folder/readers"
}
