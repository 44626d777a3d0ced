"""Read and write Weka's ARFF."""
