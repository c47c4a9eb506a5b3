# Monthly land variables with CMIP6's names, units, signs and coordinates, from the fields of ELM and
# CTSM. cmip-run.yaml puts them on tapes, and docs/archive.md tells how.
#
# Names and descriptions are those of the CMIP6 data request, version 01.00.33 (WCRP, CC BY 4.0).
# The soil's variables are means over the landunits that the model gives them on, as their
# attribute landunit_mask says.

# The types are those of both models without FATES. A group in the run's own hist_groups wins.
hist_groups:
  trees: {pft: [1-8]}
  shrubs: {pft: [9-11]}
  natural_grasses: {pft: [12-14]}
  bare_ground: {pft: [0], landunit: [1, 10-12]}
  residual: {landunit: [3-9]}
  # The tiles of land use. Neither model has pastures.
  primary_and_secondary_land: {pft: [0-14], landunit: [1, 10-12]}
  pastures: {pft: []}
  crops: {pft: [15-78]}
  urban: {landunit: [7-9]}

# Table Lmon: carbon fluxes. Production and nbp are positive into the land, respiration out of it.
gpp:
  expr: GPP / 1000
  units: kg m-2 s-1
  long_name: "Carbon Mass Flux out of Atmosphere Due to Gross Primary Production on Land [kgC m-2 s-1]"
  standard_name: gross_primary_productivity_of_biomass_expressed_as_carbon
  attributes: &on_land {cell_measures: "area: areacella"}
npp:
  expr: NPP / 1000
  units: kg m-2 s-1
  long_name: "Net Primary Production on Land as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: net_primary_productivity_of_biomass_expressed_as_carbon
  attributes: &downwards {cell_measures: "area: areacella", positive: down}
nbp:  # ELM's NBP and NEP are means over the soil alone, and these are over all land.
  expr: if_missing(NBP * share(NBP), 0) / 1000
  units: kg m-2 s-1
  long_name: "Carbon Mass Flux out of Atmosphere Due to Net Biospheric Production on Land [kgC m-2 s-1]"
  standard_name: surface_net_downward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_all_land_processes
  attributes: *downwards
ra:
  expr: AR / 1000
  units: kg m-2 s-1
  long_name: "Carbon Mass Flux into Atmosphere Due to Autotrophic (Plant) Respiration on Land [kgC m-2 s-1]"
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_plant_respiration
  attributes: &upwards {cell_measures: "area: areacella", positive: up}
rGrowth:  # All but maintenance, so also ELM's excess carbon and CTSM's cost of taking up nitrogen.
  expr: (AR - MR) / 1000
  units: kg m-2 s-1
  long_name: "Total Autotrophic Respiration on Land as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_plant_respiration_for_biomass_growth
  attributes: *upwards
rMaint:
  expr: MR / 1000
  units: kg m-2 s-1
  long_name: "Carbon Mass Flux into Atmosphere Due to Maintenance Autotrophic Respiration on Land [kgC m-2 s-1]"
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_plant_respiration_for_biomass_maintenance
  attributes: *upwards
rh:
  expr: HR / 1000
  units: kg m-2 s-1
  long_name: "Total Heterotrophic Respiration on Land as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_heterotrophic_respiration
  attributes: *upwards
nppLeaf:
  expr: LEAFC_ALLOC / 1000
  units: kg m-2 s-1
  long_name: "Net Primary Production Allocated to Leaves as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: net_primary_productivity_of_biomass_expressed_as_carbon_accumulated_in_leaves
  attributes: *downwards
nppRoot:
  expr: FROOTC_ALLOC / 1000
  units: kg m-2 s-1
  long_name: "Net Primary Production Allocated to Roots as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: net_primary_productivity_of_biomass_expressed_as_carbon_accumulated_in_roots
  attributes: *downwards
nppWood:
  expr: WOODC_ALLOC / 1000
  units: kg m-2 s-1
  long_name: "Net Primary Production Allocated to Wood as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: net_primary_productivity_of_biomass_expressed_as_carbon_accumulated_in_wood
  attributes: *downwards
fVegLitter:
  expr: LITFALL / 1000
  units: kg m-2 s-1
  long_name: Total Carbon Mass Flux from Vegetation to Litter
  standard_name: mass_flux_of_carbon_into_litter_from_vegetation
  attributes: *on_land

# Lmon: leaves and carbon stocks.
lai:  # LAISUN + LAISHA, which e3sm_to_cmip takes, lacks the leaves under snow.
  expr: TLAI
  units: "1"
  long_name: Leaf Area Index
  standard_name: leaf_area_index
  attributes: *on_land
cVeg:
  expr: TOTVEGC / 1000
  units: kg m-2
  long_name: Carbon Mass in Vegetation
  standard_name: vegetation_carbon_content
  attributes: *on_land
cLeaf:
  expr: LEAFC / 1000
  units: kg m-2
  long_name: Carbon Mass in Leaves
  standard_name: leaf_mass_content_of_carbon
  attributes: *on_land
cRoot:
  expr: (FROOTC + LIVECROOTC + DEADCROOTC) / 1000
  units: kg m-2
  long_name: Carbon Mass in Roots
  standard_name: root_mass_content_of_carbon
  attributes: *on_land
cLitter:
  expr: TOTLITC / 1000
  units: kg m-2
  long_name: Carbon Mass in Litter Pool
  standard_name: litter_mass_content_of_carbon
  attributes: *on_land
cCwd:  # In CTSM, write CWD_C.
  expr: CWDC / 1000
  units: kg m-2
  long_name: Carbon Mass in Coarse Woody Debris
  standard_name: wood_debris_mass_content_of_carbon
  attributes: *on_land

# Lmon: the soil. Here the cap of 5000 holds at each step; e3sm_to_cmip caps the monthly mean.
mrso:
  expr: min(sum(SOILLIQ + SOILICE), 5000)
  units: kg m-2
  long_name: Total Soil Moisture Content
  standard_name: mass_content_of_water_in_soil
  attributes: &in_soil
    cell_measures: "area: areacella"
    cell_methods: "area: mean where land time: mean"
mrfso:
  expr: min(sum(SOILICE), 5000)
  units: kg m-2
  long_name: Soil Frozen Water Content
  standard_name: soil_frozen_water_content
  attributes: *in_soil
mrsos:
  expr: SOILWATER_10CM
  units: kg m-2
  long_name: Moisture in Upper Portion of Soil Column
  standard_name: mass_content_of_water_in_soil_layer
  attributes: *in_soil
  scalar: {depth: {value: 0.05, bounds: [0, 0.1], units: m}}
tsl:
  expr: TSOI
  units: K
  long_name: Temperature of Soil
  standard_name: soil_temperature
  attributes: *in_soil
  axis: depth

# Lmon: water fluxes. A millimetre is a kilogram on a square metre. Evaporation is positive upwards.
mrro:
  expr: QRUNOFF
  units: kg m-2 s-1
  long_name: Total Runoff
  standard_name: runoff_flux
  attributes: *on_land
mrros:  # In ELM, add QH2OSFC, the outflow of ponded water. CTSM's QOVER has it.
  expr: QOVER
  units: kg m-2 s-1
  long_name: Surface Runoff
  standard_name: surface_runoff_flux
  attributes: *on_land
prveg:
  expr: QINTR
  units: kg m-2 s-1
  long_name: Precipitation onto Canopy
  standard_name: precipitation_flux_onto_canopy
  attributes: *on_land
evspsblsoi:
  expr: QSOIL
  units: kg m-2 s-1
  long_name: Water Evaporation from Soil
  standard_name: water_evaporation_flux_from_soil
  attributes: *on_land
evspsblveg:
  expr: QVEGE
  units: kg m-2 s-1
  long_name: Evaporation from Canopy
  standard_name: water_evaporation_flux_from_canopy
  attributes: *on_land
tran:
  expr: QVEGT
  units: kg m-2 s-1
  long_name: Transpiration
  standard_name: transpiration_flux
  attributes: *upwards

# Lmon: cover, in per cent of the whole cell. landCoverFrac needs a tape with hist_by_type: pft.
treeFrac:
  expr: 100 * share(trees) * landfrac
  units: "%"
  long_name: Tree Cover Percentage
  standard_name: area_fraction
  attributes: &of_cell
    cell_measures: "area: areacella"
    cell_methods: "area: mean where land over all_area_types time: mean"
  scalar: {type: {value: trees, long_name: Tree area type, standard_name: area_type}}
shrubFrac:
  expr: 100 * share(shrubs) * landfrac
  units: "%"
  long_name: Percentage Cover by Shrub
  standard_name: area_fraction
  attributes: *of_cell
  scalar: {type: {value: shrubs, long_name: Shrub area type, standard_name: area_type}}
grassFrac:
  expr: 100 * share(natural_grasses) * landfrac
  units: "%"
  long_name: Natural Grass Area Percentage
  standard_name: area_fraction
  attributes: *of_cell
  scalar: {type: {value: natural_grasses, long_name: Natural grass area type, standard_name: area_type}}
cropFrac:
  expr: 100 * share(crops) * landfrac
  units: "%"
  long_name: Percentage Crop Cover
  standard_name: area_fraction
  attributes: *of_cell
  scalar: {type: {value: crops, long_name: Crop area type, standard_name: area_type}}
baresoilFrac:
  expr: 100 * share(bare_ground) * landfrac
  units: "%"
  long_name: Bare Soil Percentage Area Coverage
  standard_name: area_fraction
  attributes: *of_cell
  scalar: {type: {value: bare_ground, long_name: surface type, standard_name: area_type}}
residualFrac:
  expr: 100 * share(residual) * landfrac
  units: "%"
  long_name: Percentage of Grid Cell That Is Land but neither Vegetation Covered nor Bare Soil
  standard_name: area_fraction
  attributes: *of_cell
  scalar: {type: {value: residual, long_name: Residual area}}
landCoverFrac:
  expr: 100 * PFTS_WTGCELL * landfrac
  units: "%"
  long_name: Percentage of Area by Vegetation or Land-Cover Category
  standard_name: area_fraction
  attributes: *of_cell
  axis: {name: type, labels: sector, long_name: Vegetation or Land Cover Type}

# Table Emon.
nep:
  expr: if_missing(NEP * share(NEP), 0) / 1000
  units: kg m-2 s-1
  long_name: "Net Carbon Mass Flux out of Atmosphere Due to Net Ecosystem Productivity on Land [kgC m-2 s-1]"
  standard_name: surface_net_downward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_all_land_processes_excluding_anthropogenic_land_use_change
  attributes: *downwards
cSoil:
  expr: TOTSOMC / 1000
  units: kg m-2
  long_name: Carbon Mass in Model Soil Pool
  standard_name: soil_mass_content_of_carbon
  attributes: *on_land
mrsol:
  expr: SOILLIQ + SOILICE
  units: kg m-2
  long_name: Total Water Content of Soil Layer
  standard_name: mass_content_of_water_in_soil_layer
  attributes: *in_soil
  axis: depth

# Emon: means over one kind of plant.
gppTree:
  expr: only(GPP, trees) / 1000
  units: kg m-2 s-1
  long_name: "Gross Primary Production on Tree Tiles as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: gross_primary_productivity_of_biomass_expressed_as_carbon
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where trees (comment: mask=treeFrac)"
gppShrub:
  expr: only(GPP, shrubs) / 1000
  units: kg m-2 s-1
  long_name: "Gross Primary Production on Shrub Tiles as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: gross_primary_productivity_of_biomass_expressed_as_carbon
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where shrubs (comment: mask=shrubFrac)"
gppGrass:
  expr: only(GPP, natural_grasses) / 1000
  units: kg m-2 s-1
  long_name: "Gross Primary Production on Grass Tiles as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: gross_primary_productivity_of_biomass_expressed_as_carbon
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where natural_grasses (comment: mask=grassFrac)"
nppTree:
  expr: only(NPP, trees) / 1000
  units: kg m-2 s-1
  long_name: "Net Primary Production on Tree Tiles as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: net_primary_productivity_of_biomass_expressed_as_carbon
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where trees (comment: mask=treeFrac)"
nppShrub:
  expr: only(NPP, shrubs) / 1000
  units: kg m-2 s-1
  long_name: "Net Primary Production on Shrub Tiles as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: net_primary_productivity_of_biomass_expressed_as_carbon
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where shrubs (comment: mask=shrubFrac)"
nppGrass:
  expr: only(NPP, natural_grasses) / 1000
  units: kg m-2 s-1
  long_name: "Net Primary Production on Grass Tiles as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: net_primary_productivity_of_biomass_expressed_as_carbon
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where natural_grasses (comment: mask=grassFrac)"
raTree:
  expr: only(AR, trees) / 1000
  units: kg m-2 s-1
  long_name: "Autotrophic Respiration on Tree Tiles as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_plant_respiration
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where trees (comment: mask=treeFrac)"
raShrub:
  expr: only(AR, shrubs) / 1000
  units: kg m-2 s-1
  long_name: "Autotrophic Respiration on Shrub Tiles as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_plant_respiration
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where shrubs (comment: mask=shrubFrac)"
raGrass:
  expr: only(AR, natural_grasses) / 1000
  units: kg m-2 s-1
  long_name: "Autotrophic Respiration on Grass Tiles as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_plant_respiration
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where natural_grasses (comment: mask=grassFrac)"
cVegTree:
  expr: only(TOTVEGC, trees) / 1000
  units: kg m-2
  long_name: Carbon Mass in Vegetation on Tree Tiles
  standard_name: vegetation_carbon_content
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where trees (comment: mask=treeFrac)"
cVegShrub:
  expr: only(TOTVEGC, shrubs) / 1000
  units: kg m-2
  long_name: Carbon Mass in Vegetation on Shrub Tiles
  standard_name: vegetation_carbon_content
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where shrubs (comment: mask=shrubFrac)"
cVegGrass:
  expr: only(TOTVEGC, natural_grasses) / 1000
  units: kg m-2
  long_name: Carbon Mass in Vegetation on Grass Tiles
  standard_name: vegetation_carbon_content
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where natural_grasses (comment: mask=grassFrac)"

# Emon: by land use. These need a tape with the four tiles above, in that order, in hist_by_type.
fracLut:
  expr: 100 * LAND_WTGCELL * landfrac
  units: "%"
  long_name: Percentage of Grid Cell for Each Land-Use Tile
  standard_name: area_fraction
  attributes: *of_cell
  axis: &tiles {name: landuse, labels: sector, long_name: Land use type, standard_name: area_type}
gppLut:
  expr: GPP / 1000
  units: kg m-2 s-1
  long_name: "Gross Primary Production on Land-Use Tile as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: gross_primary_productivity_of_biomass_expressed_as_carbon
  attributes: &on_tile
    cell_measures: "area: areacella"
    cell_methods: "area: time: mean where sector"
  axis: *tiles
nppLut:
  expr: NPP / 1000
  units: kg m-2 s-1
  long_name: "Net Primary Production on Land-Use Tile as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: net_primary_productivity_of_biomass_expressed_as_carbon
  attributes: *on_tile
  axis: *tiles
raLut:
  expr: AR / 1000
  units: kg m-2 s-1
  long_name: "Autotrophic Respiration on Land-Use Tile as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_plant_respiration
  attributes: *on_tile
  axis: *tiles
rhLut:
  expr: HR / 1000
  units: kg m-2 s-1
  long_name: "Heterotrophic Respiration on Land-Use Tile as Carbon Mass Flux [kgC m-2 s-1]"
  standard_name: surface_upward_mass_flux_of_carbon_dioxide_expressed_as_carbon_due_to_heterotrophic_respiration
  attributes: *on_tile
  axis: *tiles
laiLut:
  expr: TLAI
  units: "1"
  long_name: Leaf Area Index on Land-Use Tile
  standard_name: leaf_area_index
  attributes: *on_tile
  axis: *tiles

# Table LImon: snow.
snc:
  expr: 100 * FSNO * landfrac
  units: "%"
  long_name: Snow Area Percentage
  standard_name: surface_snow_area_fraction
  attributes: {cell_measures: "area: areacella", cell_methods: "area: time: mean"}
snd:
  expr: SNOWDP
  units: m
  long_name: Snow Depth
  standard_name: surface_snow_thickness
  attributes: *on_land
snw:
  expr: H2OSNO
  units: kg m-2
  long_name: Surface Snow Amount
  standard_name: surface_snow_amount
  attributes: *on_land
snm:
  expr: QSNOMELT
  units: kg m-2 s-1
  long_name: Surface Snow Melt
  standard_name: surface_snow_melt_flux
  attributes: *on_land
lwsnl:
  expr: SNOWLIQ
  units: kg m-2
  long_name: Liquid Water Content of Snow Layer
  standard_name: liquid_water_content_of_surface_snow
  attributes: *on_land

# Table Amon. A land model has these over the land alone.
tas:
  expr: TSA
  units: K
  long_name: Near-Surface Air Temperature
  standard_name: air_temperature
  attributes: {cell_measures: "area: areacella", cell_methods: "area: time: mean"}
  scalar: &screen {height: {value: 2, units: m}}
tasmax:
  expr: daily_max(TSA)
  units: K
  long_name: Daily Maximum Near-Surface Air Temperature
  standard_name: air_temperature
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: mean time: maximum within days time: mean over days"
  scalar: *screen
tasmin:
  expr: daily_min(TSA)
  units: K
  long_name: Daily Minimum Near-Surface Air Temperature
  standard_name: air_temperature
  attributes:
    cell_measures: "area: areacella"
    cell_methods: "area: mean time: minimum within days time: mean over days"
  scalar: *screen
