"""One ordered, bounded map over local threads, local processes or a Dask cluster."""
