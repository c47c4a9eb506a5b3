caseid: cpp
restart_option: nhours
restart_n: 18
restart_keep: 1
restart_dated_pointers: true
hist_fields_list_file: true
hist_empty_htapes: true

hist_define:
  WARMEST: {expr: daily_max(TSA), units: K}
  HEAT: integral(TSOI, 0, 2)
  BOTH: FSH + LEAFC

hist_nhtfrq: [15, 15, 15, 15, 15, 15, 1 day, 15, 1]
hist_mfilt: [4, 4, 4, 4, 4, 4, 2, 4, 50]
hist_ndens: [1, 1, 1, 1, 1, 1, 1, 2, 1]

hist_fincl1: [TSA, "TSA:I", "TSA:X", "TSA:STD", "TSA:L43200", SNO_T, FROST, WARMEST, HEAT, BOTH]

hist_fincl2: [FSH, TSOI, PFTS_WTGCELL]
hist_dov2xy(2): false

hist_fincl3: [TSA, TSOI]
hist_reduce(3): total

hist_fincl4: [TSA, TG_veg]
hist_reduce(4): mean

hist_fincl5: [FSH]
hist_by_type(5): column

hist_fincl6: [TSA]
hist_map(6): map.nc

hist_fincl7: [TBOT]
hist_diurnal(7): 6 hours
hist_sites(7): towers.csv

hist_fincl8: [RAIN, HTOP]
hist_split(8): true

hist_fincl9: [SOILC, THAW, SNO_LIQ, TSOI]
hist_deflate(9): 4
hist_keepbits(9): 4
