caseid: cpp
restart_option: nhours
restart_n: 18
restart_keep: 1
hist_fields_list_file: true
nsegspc: 2

hist_nhtfrq: [-24, 15, 1 day, 5 hours, -24]
hist_mfilt: [2, 4, 2, 20, 2]
hist_ndens: [1, 1, 2, 2, 1]

# Every flag and mask. At 0 E, the steps around 00:10 lie in two records; at 350 E, those around
# noon lie on either side of the restart.
hist_fincl1: [TSA, "TSA:I", "TSA:X", "TSA:M", "TSA:SUM", "TSA:STD", "TSA:L43200",
              TBOT, "TBOT:L43200", "TBOT:L00600", "TG_*"]

hist_fincl2: [TBOT, FSDS, TG_veg, SNO_T, SOILC, FSH,
              TOPO_WTGCELL, LAND_WTGCELL, COLS_WTGCELL, PFTS_WTGCELL]
hist_dov2xy(2): false

hist_fincl3: ["TSA:STD", TSOI, COLS_WTGCELL]
hist_region(3): {lat: [-50, 10], lon: [340, 80]}
hist_keepbits(3): 9

hist_fincl4: [TSA, "TSOI:I"]
hist_sites(4): towers.csv

hist_fincl5: [FSH, TSOI]
hist_dov2xy(5): false
hist_type1d_pertape(5): LAND
hist_avgflag_pertape(5): X
