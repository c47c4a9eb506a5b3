#!/usr/bin/env bash
# Tries add_subdirectory, FetchContent, an installed tree and the .deb on the committed sources, in
# temporary folders. It builds landio four times, so CI leaves it out. Arguments go to unittest.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

export CMAKE_GENERATOR=Ninja PYTHONPATH=$here/../support:$here/../elm
# Open MPI needs leave to run as root and on too few cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
exec /usr/bin/python3 -B "$here/routes.py" -v "$@"
