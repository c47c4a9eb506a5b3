caseid: f
inst_suffix: _0001
restart_option: end
hist_nhtfrq: [-48, 4]
hist_mfilt: [3, 5]
hist_ndens: [1, 2]
hist_fincl1: [GPP]
hist_fincl2: [TSOI]
hist_deflate(2): 4
hist_keepbits(2): 12
