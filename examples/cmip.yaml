# Monthly land variables with CMIP6's names, units and signs (table Lmon), from ELM's fields:
#
#   hist_define: cmip.yaml
#   hist_nhtfrq(2): 1 month
#   hist_fincl2: [gpp, npp, nbp, lai, cVeg, mrso, tsl]
#
# The files are not ready for publication: their names, global attributes, grid and averaging
# areas remain ELM's. The formulas are those of e3sm_to_cmip, which has none for npp.

# Carbon fluxes. Production and nbp are positive into the land, respiration out of it.
gpp:
  expr: GPP / 1000
  units: kg m-2 s-1
  long_name: gross primary production
  standard_name: gross_primary_productivity_of_biomass_expressed_as_carbon
npp:
  expr: NPP / 1000
  units: kg m-2 s-1
  long_name: net primary production
  standard_name: net_primary_productivity_of_biomass_expressed_as_carbon
nbp:
  expr: NBP / 1000
  units: kg m-2 s-1
  long_name: net biome production
  standard_name: surface_net_downward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_all_land_processes
ra:
  expr: AR / 1000
  units: kg m-2 s-1
  long_name: autotrophic respiration
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_plant_respiration
rGrowth:
  expr: (AR - MR) / 1000
  units: kg m-2 s-1
  long_name: growth respiration
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_plant_respiration_for_biomass_growth
rMaint:
  expr: MR / 1000
  units: kg m-2 s-1
  long_name: maintenance respiration
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_plant_respiration_for_biomass_maintenance
rh:
  expr: HR / 1000
  units: kg m-2 s-1
  long_name: heterotrophic respiration
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_heterotrophic_respiration

# Leaves and carbon stocks.
lai:
  expr: LAISUN + LAISHA
  units: "1"
  long_name: leaf area index
  standard_name: leaf_area_index
cVeg:
  expr: TOTVEGC / 1000
  units: kg m-2
  long_name: carbon in vegetation
  standard_name: vegetation_carbon_content
cLeaf:
  expr: LEAFC / 1000
  units: kg m-2
  long_name: carbon in leaves
  standard_name: leaf_mass_content_of_carbon
cRoot:
  expr: (FROOTC + LIVECROOTC + DEADCROOTC) / 1000
  units: kg m-2
  long_name: carbon in fine and coarse roots
  standard_name: root_mass_content_of_carbon
cLitter:  # This includes cCwd, so do not add the two.
  expr: (TOTLITC + CWDC) / 1000
  units: kg m-2
  long_name: carbon in litter and coarse woody debris
  standard_name: litter_mass_content_of_carbon
cCwd:
  expr: CWDC / 1000
  units: kg m-2
  long_name: carbon in coarse woody debris
  standard_name: wood_debris_mass_content_of_carbon

# The soil. Here the cap of 5000 holds at each step; e3sm_to_cmip caps the monthly mean.
mrso:
  expr: min(sum(SOILLIQ + SOILICE), 5000)
  units: kg m-2
  long_name: liquid and frozen water in the soil
  standard_name: mass_content_of_water_in_soil
mrfso:
  expr: min(sum(SOILICE), 5000)
  units: kg m-2
  long_name: frozen water in the soil
  standard_name: soil_frozen_water_content
mrsos:
  expr: SOILWATER_10CM
  units: kg m-2
  long_name: water in the top 10 cm of soil
  standard_name: mass_content_of_water_in_soil_layer
tsl:
  expr: TSOI
  units: K
  long_name: soil temperature
  standard_name: soil_temperature

# Water fluxes. A millimetre is a kilogram on a square metre. Evaporation is positive upwards.
mrro:
  expr: QRUNOFF
  units: kg m-2 s-1
  long_name: total runoff
  standard_name: runoff_flux
mrros:
  expr: QOVER
  units: kg m-2 s-1
  long_name: surface runoff
  standard_name: surface_runoff_flux
prveg:
  expr: QINTR
  units: kg m-2 s-1
  long_name: precipitation that the canopy intercepts
  standard_name: precipitation_flux_onto_canopy
evspsblsoi:
  expr: QSOIL
  units: kg m-2 s-1
  long_name: evaporation from the ground
  standard_name: water_evaporation_flux_from_soil
evspsblveg:
  expr: QVEGE
  units: kg m-2 s-1
  long_name: evaporation from the canopy
  standard_name: water_evaporation_flux_from_canopy
tran:
  expr: QVEGT
  units: kg m-2 s-1
  long_name: transpiration
  standard_name: transpiration_flux
