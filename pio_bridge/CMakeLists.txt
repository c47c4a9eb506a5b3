landio_add_layer(pio_bridge USES landio_decomp
                 PRIVATE ${landio_pnetcdf} NetCDF::NetCDF Deflate::Deflate Isal::Isal)
