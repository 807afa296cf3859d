"""Property-based testing of grammars and plugins. It needs Hypothesis, from the extra `testing`."""

from skygram.testing.case import Case
from skygram.testing.clauses import properties
from skygram.testing.contracts import check_plugin, conformance
from skygram.testing.laws import LAWS, BrokenError, Law
from skygram.testing.running import Outcome, Suite
from skygram.testing.strategies import cases, recordings, situations

__all__ = [
    "LAWS",
    "BrokenError",
    "Case",
    "Law",
    "Outcome",
    "Suite",
    "cases",
    "check_plugin",
    "conformance",
    "properties",
    "recordings",
    "situations",
]
