"""Runs the games of gerenuk-lab on Dask distributed. Its interface is `gerenuk-cluster`."""
