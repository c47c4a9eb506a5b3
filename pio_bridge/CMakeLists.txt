landio_add_layer(pio_bridge USES landio_decomp
                 PRIVATE PnetCDF::PnetCDF NetCDF::NetCDF Deflate::Deflate)
