"""Timings of every command beside its peers. Run `make bench`."""
