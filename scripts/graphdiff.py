"""With this folder on PYTHONPATH, `import graphdiff` gives the package in python/."""

import importlib.util
import runpy
import sys
from pathlib import Path

_spec = importlib.util.spec_from_file_location(
    "graphdiff", Path(__file__).resolve().parent / "python" / "graphdiff" / "__init__.py")
assert _spec and _spec.loader
sys.modules["graphdiff"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["graphdiff"])

if __name__ == "__main__":
    runpy.run_module("graphdiff", run_name="__main__")
