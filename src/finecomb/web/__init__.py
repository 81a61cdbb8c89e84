"""The review app: a thin layer over the Python API, served to a browser on this machine."""
