# Files of many records, so that the size of their headers hardly counts.
caseid: planned
restart_option: nmonths
restart_n: 5
restart_keep: 2
hist_nhtfrq: [1, 3 hours, 2, 1 year]
hist_mfilt: [9000, 3000, 5000, 1]
hist_ndens: [1, 2]
hist_fincl2: [TSA, "TSA:STD", "SNO_*", PFTS_WTGCELL]
hist_dov2xy(2): false
hist_fincl3: ["TSOI:I"]
hist_sites(3): towers.csv
hist_fincl4: [TBOT]
hist_region(4): {lat: [-50, 10], lon: [340, 80]}
