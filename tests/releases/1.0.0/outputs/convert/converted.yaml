hist_nhtfrq: [0, -24]
hist_mfilt: [12, 12]
hist_fincl2: ["TSA", "TSA:X", "TSOI", "FSH"]
hist_dov2xy(2): false
