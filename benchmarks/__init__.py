"""Measurements that the docs quote. Run each as `python -m benchmarks.NAME --data FOLDER`."""

import os

# Set before NumPy loads, and inherited by every process that a benchmark starts.
for _name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[_name] = "1"
