caseid: cpp
conventions: ctsm
component: elm
restart_option: nhours
restart_n: 18
restart_keep: 1
hist_fields_list_file: true
hist_empty_htapes: true

hist_nhtfrq: [-24, 15]
hist_mfilt: [3, 5]
hist_fincl1: [TSA, FSH, TSOI, SNO_T]
hist_fincl2: [FSH, "TSOI:X"]
hist_dov2xy(2): false
