"""Makes new axes by LSI, PCA, LDA and FastMap, each a linear map that one recipe step applies."""
