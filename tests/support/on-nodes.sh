#!/usr/bin/env bash
# An mpiexec whose ranks Open MPI takes for $NODES nodes, dealt out in turn. All run on this
# machine, and talk over its loopback interface.
set -euo pipefail

# Open MPI calls this script back in place of ssh.
if [[ $1 == node* ]]; then
  export OMPI_MCA_orte_tmpdir_base=$NODE_FOLDERS/$1
  mkdir -p "$OMPI_MCA_orte_tmpdir_base"
  shift
  exec bash -c "$*"
fi

NODE_FOLDERS=$(mktemp -d)
export NODE_FOLDERS
trap 'rm -rf "$NODE_FOLDERS"' EXIT
mpiexec --host "$(seq -s, -f 'node%g:256' "${NODES:-3}")" --map-by node --bind-to none \
  --mca plm_rsh_agent "$(realpath "$0")" --mca plm_rsh_no_tree_spawn 1 \
  --mca opal_if_do_not_resolve 1 --mca rtc ^hwloc --mca btl self,tcp \
  --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo "$@"
