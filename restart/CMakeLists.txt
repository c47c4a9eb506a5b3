landio_add_layer(restart USES landio_model)
