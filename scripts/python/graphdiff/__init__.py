"""Compare printed torch.fx graphs as programs, by running graphdiff(1). See graphdiff-python(7).

    pytest --graphdiff
    python -m graphdiff test_export.py -k foo
    graphdiff.compare(before, after)
    class ModelTests(graphdiff.Mixin, TestCase): ...

EXPECTTEST_ACCEPT=1 rewrites the goldens that differ.

PYTEST_DONT_REWRITE: pytest would warn where this package was imported before it started.
"""

from ._call import remember_running_sources as _remember_running_sources
from ._compare import Comparison, Edit, compare
from ._goldens import assert_expected, assert_expected_inline
from ._mixin import Mixin
from ._program import VERSION as _VERSION, Error

__all__ = ["Comparison", "Edit", "Error", "Mixin", "assert_expected", "assert_expected_inline",
           "compare"]
__version__ = _VERSION

_remember_running_sources()
