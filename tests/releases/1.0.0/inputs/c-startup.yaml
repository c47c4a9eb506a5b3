atmosphere: {dt: 900}
land:
  caseid: c
  output_dir: history
  rpntdir: .
  rpntfil: pointer
  restart_option: yearly
  restart_keep: 1
  restart_verify: false
  pio_hints: {nc_var_align_size: 4}
  pio_error_timeout: 30
  hist_nhtfrq: [0, 1 month]
  hist_mfilt: [1, 3]
  hist_ndens: [2, 1]
  hist_fincl2: [FLUX, TSOI]
  hist_region(2): {lat: [-30, 50], lon: [0, 200]}
