# `./run demo` runs this for 20 days, then for 20 more with `start_type: continue` added.
caseid: demo
output_dir: demo-output
overwrite: true
restart_option: end

# Tape 1 (files h0) holds monthly means of all default fields. Tape 2 (h1) is daily.
hist_nhtfrq: [0, -24]
hist_mfilt: [1, 365]
hist_fincl2: [TSA, "TSA:X", "TSA:M", GPP, H2OSNO]
