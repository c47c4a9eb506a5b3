#!/usr/bin/env bash
# Runs landio-bench on both grids, and prints the table of results.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=${LANDIO_BUILD_DIR:-$here/../build}
data=${LANDIO_DATA_DIR:-}
repeats=
all_rows=(write split sample computed restart interpolate memory async scale sites tower map
  compress)
rows=()

usage() {
  cat <<TEXT
Usage: bench/run.sh [--build DIR] [--data DIR] [--repeats N] [ROW...]

  --build DIR   Holds bin/landio-bench (\$LANDIO_BUILD_DIR, or build/)
  --data DIR    Holds domain-96x144.nc, domain-360x720.nc and elm-fields.yaml
                (\$LANDIO_DATA_DIR; without it, workloads are generated)
  --repeats N   Timed runs of each contender (3 to 21, by the length of the job)
  ROW           ${all_rows[*]} (all)

Results and scratch files go to bench-results/ in the build folder. Rows that are not run keep
their earlier results there.
TEXT
}

wrong_call() {
  echo "bench/run.sh: $1" >&2
  usage >&2
  exit 2
}

while (($#)); do
  case $1:$# in
    --help:* | -h:*) usage && exit ;;
    --build:1 | --data:1 | --repeats:1) wrong_call "$1 needs a value" ;;
    --build:*) build=$2 && shift ;;
    --data:*) data=$2 && shift ;;
    --repeats:*) repeats=$2 && shift ;;
    *)
      [[ $1 != *" "* && " ${all_rows[*]} " == *" $1 "* ]] || wrong_call "unknown row '$1'"
      rows+=("$1")
      ;;
  esac
  shift
done
((${#rows[@]})) || rows=("${all_rows[@]}")
[[ -x $build/bin/landio-bench ]] || wrong_call "$build/bin/landio-bench is missing; build it first"

# The launcher of the MPI that this build uses.
mpiexec=$(sed -n 's/^MPIEXEC_EXECUTABLE:[A-Z]*=//p' "$build/CMakeCache.txt")
results=$build/bench-results
mkdir -p "$results"

# Open MPI needs leave to run as root, on few cores and in containers; other MPIs ignore these.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_btl_vader_single_copy_mechanism=${OMPI_MCA_btl_vader_single_copy_mechanism:-none}

# measure NAME RANKS SUB-COMMAND [OPTIONS...]
measure() {
  local name=$1 ranks=$2 fields=()
  shift 2
  [[ -z $data ]] || fields=(--fields "$data/elm-fields.yaml")
  echo "[${SECONDS}s] $name" >&2
  rm -f "$results/$name.json"
  "$mpiexec" -n "$ranks" env "LD_PRELOAD=${preload:-}" "$build/bin/landio-bench" "$@" "${fields[@]}" \
    --dir "${files:-$results}" --json >"$results/$name.tmp"
  mv "$results/$name.tmp" "$results/$name.json"
}

# on_grid small|large RANKS SUB-COMMAND [REPEATS]
on_grid() {
  local size=96x144 options
  [[ $1 == small ]] || size=360x720
  options=(--grid "$size")
  [[ -z $data ]] || options=(--domain "$data/domain-$size.nc")
  [[ -z ${4:-} ]] || options+=(--repeats "${repeats:-$4}")
  measure "$3${suffix:-}-$1" "$2" "$3" "${options[@]}"
}

# whole_runs ROW [OPTIONS...]: these need the real fields, which the demo and its floor then share.
whole_runs() {
  [[ -n $data ]] || return 0
  echo "[${SECONDS}s] demo-$1" >&2
  "$here/whole_runs.py" "$1" "$build/bin" --mpiexec "$mpiexec" --fields "$data/elm-fields.yaml" \
    --repeats "${repeats:-5}" "${@:2}" >"$results/demo-$1.tmp"
  mv "$results/demo-$1.tmp" "$results/demo-$1-small.json"
}

for row in "${rows[@]}"; do
  case $row in
    write)
      on_grid small 2 write 21
      on_grid large 2 write 7
      files=/dev/shm suffix=-shm on_grid small 2 write 21
      whole_runs records --domain "$data/domain-96x144.nc" --dir /dev/shm
      ;;
    split)
      on_grid small 2 split 21
      on_grid large 2 split 5
      ;;
    sample)
      on_grid small 2 sample 21
      for size in 2x2 4x4 6x8; do
        measure "sample-$size" 1 sample --grid "$size" --repeats "${repeats:-301}"
      done
      ;;
    computed) on_grid small 2 computed 21 ;;
    restart)
      on_grid small 2 restart 7
      on_grid large 2 restart 7
      ;;
    interpolate)
      grids=(--grid 360x720)
      [[ -z $data ]] ||
        grids=(--domain "$data/domain-360x720.nc" --source "$data/domain-96x144.nc")
      measure interpolate-large 2 interpolate "${grids[@]}" --repeats "${repeats:-3}"
      measure interpolate-many-ranks 8 interpolate "${grids[@]}" --repeats 1 --only landio
      ;;
    memory)
      on_grid small 2 memory
      on_grid large 2 memory
      ;;
    async)
      preload=$build/bin/slow_disk.so on_grid small 2 async 5
      ;;
    scale)
      on_grid small 2 scale 7
      measure memory-few-ranks 2 memory --grid 48x144
      measure memory-many-ranks 8 memory --grid 48x576
      ;;
    sites) on_grid large 2 sites 3 ;;
    tower)
      measure tower-small 1 tower --repeats "${repeats:-21}"
      on_grid small 2 towers 41
      whole_runs tower --dir "$results"
      ;;
    map)
      # Unbound, so that ncremap may use both cores.
      OMPI_MCA_hwloc_base_binding_policy=none on_grid small 2 map 5
      OMPI_MCA_hwloc_base_binding_policy=none on_grid large 2 map 3
      ;;
    compress) on_grid small 2 compress 3 ;;
  esac
done
echo "[${SECONDS}s] done" >&2
"$here/table.py" "$results"
