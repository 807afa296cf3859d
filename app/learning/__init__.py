"""Learning a commander's standard from labelled missions, and judging new missions by it."""

from skygram.learning.assessment import assess, verdict_of
from skygram.learning.lessons import example_of, read_lesson
from skygram.learning.models import Learned, learn, read_model, write_model
from skygram.learning.standards import Standard, learn_spec
from skygram.learning.validation import Validation, cross_validate

__all__ = [
    "Learned",
    "Standard",
    "Validation",
    "assess",
    "cross_validate",
    "example_of",
    "learn",
    "learn_spec",
    "read_lesson",
    "read_model",
    "verdict_of",
    "write_model",
]
