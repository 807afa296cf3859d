"""Many runs or many sorties at once: in parallel, resumable, and stopped by no single failure."""

from skygram.batches.sorties import Index, debrief_each
from skygram.batches.studies import Study, montecarlo

__all__ = ["Index", "Study", "debrief_each", "montecarlo"]
