caseid: initial
finidat: cpp.elm.r.2000-02-29-43200.nc
overwrite: true
pio_netcdf_format: 64bit_offset
hist_all_fields: true
hist_fexcl1: ["TG_*", "SNO_?", SNO_LIQ, THAW]
hist_nhtfrq: 2
