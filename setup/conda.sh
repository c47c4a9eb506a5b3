# shellcheck shell=bash
# Environments from conda-forge, made by the user's micromamba, mamba or conda.

# The variables are those of their shell hooks, which need not put the programs on the path.
conda_program() {
  local name
  for name in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    type -P -- "$name" && return
  done
  return 1
}

# conda_create FOLDER [OPTIONS] PACKAGES...
# Makes the environment anew, unless an earlier call finished with the same arguments.
conda_create() {
  local folder=$1 program
  shift
  [[ $(cat "$folder/.landio" 2>/dev/null) != "$*" ]] || return 0
  if ! program=$(conda_program); then
    cat >&2 <<TEXT
landio needs these from conda-forge: ${*/--no-deps/only}
Install Miniforge or micromamba, which need no root, or load your site's module for conda. Then run
this again. docs/embedding.md tells what to give CMake if you have the packages from elsewhere.
TEXT
    exit 1
  fi
  echo "Installing from conda-forge into $folder: ${*/--no-deps/only}"
  rm -rf "$folder"
  "$program" create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
  echo "$*" >"$folder/.landio"
}

# conda_create_libraries FOLDER
# Without the packages that they depend on, which would hide the compiler's own run-time libraries.
conda_create_libraries() {
  local packages
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - //p' \
    "$(dirname "${BASH_SOURCE[0]}")/../environment.yml")
  conda_create "$1" --no-deps "${packages[@]}"
}
