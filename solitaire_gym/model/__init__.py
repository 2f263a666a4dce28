"""The data that every layer shares. Nothing here needs Numba."""
