caseid: branch
component: clm2
start_type: branch
nrevsn: cpp.elm.r.2000-02-29-43200
pio_netcdf_format: classic
pio_stride: 2
clump_pproc: 2
hist_empty_htapes: true
hist_time_stamp: end
hist_nonfinite: abort
hist_nhtfrq: [4, 2]
hist_mfilt: [3, 3]
hist_fincl1: [FSH, LEAFC]
hist_dov2xy: false
hist_type1d_pertape: COLS
hist_sites: towers.csv
hist_fincl2: ["RAIN:I", "HTOP:I"]
