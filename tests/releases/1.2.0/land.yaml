caseid: cpp
restart_option: nhours
restart_n: 18
restart_keep: 1
hist_fields_list_file: true
hist_empty_htapes: true

hist_groups:
  low: {pft: [1-2]}
  mixed: {column: [1], landunit: [1, 2]}
hist_define:
  LOW: {expr: "only(FSH, low)", scalar: {type: low}, attributes: {comment: of low plants}}
  COVER: 100 * share(mixed) * landfrac
  AMOUNT: if_missing(SOILC * share(SOILC), 0)
  WARMEST: {expr: daily_max(TSA), scalar: {height: {value: 2, units: m}}}
  SOIL: {expr: TSOI, axis: depth}

hist_nhtfrq: [15, 15, 15, 15, daily, 1]
hist_mfilt: [4, 4, 4, 4, 3, 20]
hist_ndens: [1, 1, 1, 1, 1, 2]

hist_fincl1: [LOW, COVER, AMOUNT, WARMEST, SOIL]
hist_fill_value(1): 1e20

hist_fincl2: [FSH, TSOI]
hist_by_type(2): [low, mixed]

hist_fincl3: [LOW, AMOUNT, WARMEST]
hist_reduce(3): total

hist_fincl4: [FSH]
hist_dov2xy(4): false

hist_fincl5: [TSA, WARMEST]
hist_utc_offset(5): -5

hist_fincl6: [SOIL]
hist_split(6): true
hist_keepbits(6): 4
hist_deflate(6): 1
hist_attributes(6): {variable_id: "{field}", tracking_id: "{uuid}"}
hist_file_name(6): "cpp.final.{tape}.{field}.{first:%Y%m%d%H%M}-{last:%Y%m%d%H%M}.nc"
