# Finished CMIP6 files of three tables, a decade each. Copy cmip.yaml and cmip-experiment.json too.
hist_define: cmip.yaml
hist_fincl2: [gpp, npp, nbp, lai, cVeg, cLitter, mrso, mrsos, tsl, mrro, treeFrac, grassFrac, cropFrac]
hist_fincl3: [tas, tasmax, tasmin]
hist_fincl4: [fracLut, gppLut]
hist_by_type(4): [primary_and_secondary_land, pastures, crops, urban]
hist_fexcl4: [group_fraction]
hist_nhtfrq(2): 1 month
hist_mfilt(2): 10 years
hist_nhtfrq(3): 1 month
hist_mfilt(3): 10 years
hist_nhtfrq(4): 1 month
hist_mfilt(4): 10 years
hist_split: [false, true, true, true]
hist_deflate: [0, 1, 1, 1]
hist_fill_value: [1e36, 1e20, 1e20, 1e20]
hist_attributes(2): [cmip-experiment.json, {table_id: Lmon, realm: land}]
hist_attributes(3): [cmip-experiment.json, {table_id: Amon, realm: atmos}]
hist_attributes(4): [cmip-experiment.json, {table_id: Emon, realm: land}]
hist_file_name(2): &name "{mip_era}/{activity_id}/{institution_id}/{source_id}/{experiment_id}/\
  {variant_label}/{table_id}/{field}/{grid_label}/v20261231/{field}_{table_id}_{source_id}_\
  {experiment_id}_{variant_label}_{grid_label}_{first:%Y%m}-{last:%Y%m}.nc"
hist_file_name(3): *name
hist_file_name(4): *name
