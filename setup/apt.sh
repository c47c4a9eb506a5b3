# shellcheck shell=bash
# Debian's packages, and how to install them.

# shellcheck disable=SC2034  # The scripts that source this one use the lists.
{
  small_packages=(libyaml-cpp-dev libfmt-dev libxxhash-dev libcli11-dev libdeflate-dev libisal-dev)
  build_packages=(g++ gfortran cmake ninja-build pkg-config libnetcdf-dev "${small_packages[@]}")
  [[ ${MPILIB:-} == mpi-serial ]] || build_packages+=(openmpi-bin libopenmpi-dev libpnetcdf-dev)
  gtest_packages=(libgtest-dev libgmock-dev)
  test_packages=("${gtest_packages[@]}" netcdf-bin hdf5-tools cdo nco python3-xarray
    python3-netcdf4 python3-cftime python3-matplotlib python3-yaml)
}

# apt_missing PACKAGES...: prints those that are not installed.
apt_missing() {
  local package
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      echo "$package"
    fi
  done
}

# Never tries sudo for a user who has no right to it, since sites report such attempts.
apt_is_open() {
  command -v apt-get >/dev/null || return 1
  ((EUID != 0)) || return 0
  command -v sudo >/dev/null || return 1
  [[ " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] || sudo -n -l &>/dev/null
}

# apt_install PACKAGES...
apt_install() {
  local missing as_root=()
  mapfile -t missing < <(apt_missing "$@")
  ((${#missing[@]})) || return 0
  if ! apt_is_open; then
    echo "This needs Debian's packages. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  # One unreachable source fails the update, though the others may have all that we need.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Also sets $llvm, the ending of the names of LLVM's programs.
apt_install_linters() {
  apt_install "${build_packages[@]}" "${test_packages[@]}" git clang-format shellcheck flake8 mypy
  # This version passes over the system's headers, and is several times faster than older ones.
  llvm=-22
  command -v "clang-tidy$llvm" >/dev/null || apt-cache show "clang-tidy$llvm" &>/dev/null || llvm=
  apt_install "clang$llvm" "clang-tidy$llvm"
}
