"""One module of benchmarks for each topic."""
