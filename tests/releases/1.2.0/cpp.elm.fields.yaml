subgrid: {gridcell: 7, topounit: 10, landunit: 15, column: 23, pft: 35}
typed: [landunit, column, pft]
area: true
attribute_bytes: {"member": 4, "source": 12, "tuning": 8}
axes: {"levgrnd": 3, "pool": 2, "levsno": 3}
landfrac: true
types:
  landunit: {1: "", 2: "", 3: "", 4: "", 5: "", 7: "", 8: "", 10: "", 11: "", 12: ""}
  column: {1: "", 2: "", 3: ""}
  pft: {1: "", 2: "", 3: "", 4: "", 5: "", 6: "", 7: "", 8: "", 10: "", 11: "", 12: "", 13: "", 14: "", 15: "", 16: ""}
coordinates:
  "levgrnd": {values: [0.1, 0.5, 2], units: "m", long_name: "soil levels", positive: "down", bounds: [0, 0.2, 1, 3]}
fields:
  - {name: "TSA", level: pft, avgflag: A, units: "K", long_name: "2 m air", standard_name: "air_temperature"}
  - {name: "TBOT", level: gridcell, avgflag: A, default: false, units: "K"}
  - {name: "FSDS", level: topounit, avgflag: X}
  - {name: "FSH", level: pft, avgflag: A, column_scale: true, units: "W/m^2"}
  - {name: "TSOI", level: column, axis: "levgrnd", avgflag: A, units: "K"}
  - {name: "SOILC", level: column, axis: ["pool", "levgrnd"], avgflag: A, landunit_mask: "nonurb"}
  - {name: "SNO_T", level: column, axis: "levsno", avgflag: A, layers_present: true}
  - {name: "SNO_LIQ", level: column, axis: "levsno", avgflag: A, layers_present: true, absent_as_zero: true}
  - {name: "THAW", level: column, axis: "levgrnd", avgflag: A, layers_present: true}
  - {name: "RAIN", level: gridcell, type: float32, avgflag: A, units: "mm/s"}
  - {name: "FROST", level: gridcell, type: int32, avgflag: A}
  - {name: "LEAFC", level: pft, avgflag: A}
  - {name: "HTOP", level: pft, type: float32, avgflag: A}
  - {name: "TG_natveg", level: landunit, avgflag: A, default: false, landunit_mask: "natveg"}
  - {name: "TG_veg", level: landunit, avgflag: A, default: false, landunit_mask: "veg"}
  - {name: "TG_ice", level: landunit, avgflag: A, default: false, landunit_mask: "ice"}
  - {name: "TG_nonurb", level: landunit, avgflag: A, default: false, landunit_mask: "nonurb"}
  - {name: "TG_lake", level: landunit, avgflag: A, default: false, landunit_mask: "lake"}
  - {name: "TG_veg_plus_lake", level: landunit, avgflag: A, default: false, landunit_mask: "veg_plus_lake"}
  - {name: "TG_listed", level: landunit, avgflag: A, default: false, landunit_mask: "7 8 11"}
constants:
  - {name: "WATSAT", level: column, axis: "levgrnd", long_name: "porosity"}
  - {name: "BASIN", level: gridcell, type: int32}
states:
  - {name: "T_SOISNO", level: column, axis: "levgrnd", units: "K", long_name: "soil temperature"}
  - {name: "soilc", level: column, axis: ["pool", "levgrnd"]}
  - {name: "seed", level: gridcell, type: int32}
  - {name: "height", level: pft, type: float32}
  - {name: "burnt", level: pft, type: logical8}
  - {name: "co2", level: global}
  - {name: "leaf", level: pft}
  - {name: "WATER", level: gridcell, units: "mm", long_name: "stored water"}
  - {name: "cohort_count", level: column, type: int32, long_name: "items of cohort at each point"}
  - {name: "dbh", level: gridcell, item_count: 29, units: "cm"}
