"""New axes: LSI, PCA, LDA and FastMap. Each is a linear map, which one recipe step applies."""
