"""The three jobs that run on Dask.

Each keeps its state in the library's own resumable file, on the driver. A task needs nothing but
its arguments, and the library ignores a result that it has already, so a task may be repeated.
"""
