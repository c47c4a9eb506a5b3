# `./run demo` runs this for 20 days, then for 20 more with `start_type: continue` added.
caseid: demo
output_dir: demo-output
overwrite: true
restart_option: end

# Tape 1 (files h0) holds monthly means of all default fields.
hist_nhtfrq: [0, 0, -24, 0]
hist_mfilt: [1, 1, 365, 1]

# A map for each plant type.
hist_fincl2: [GPP, TLAI]
hist_by_type(2): pft

# Daily totals over all land.
hist_fincl3: [GPP, H2OSNO]
hist_reduce(3): total

# The month's mean daily cycle in the Amazon.
hist_fincl4: [TSA, FSH]
hist_region(4): {lat: [-10, 2], lon: [-72, -52]}
hist_diurnal(4): 1 hour
