"""Settings for the whole suite. Libraries read them at import, and subprocesses inherit them."""

import os

# Set NUMBA_BOUNDSCHECK=0 to test the kernels exactly as users run them.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("OMP_NUM_THREADS", "1")
