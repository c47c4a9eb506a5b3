# One file for the whole coupled model. Each land instance reads its own group.
atmosphere:
  note: landio does not look here

lnd_0001:
  caseid: coupled
  inst_suffix: _0001
  start_type: startup
  hist_nhtfrq: [1 day, 6 hours]
  hist_mfilt: [2, 3]
  hist_fincl2: [TSOI, "TSOI:X", WTCOL]
  hist_dov2xy(2): false

lnd_0002:
  caseid: coupled
  inst_suffix: _0002
  start_type: startup
  domain_decomp_type: simple
  hist_nhtfrq: 1 day
