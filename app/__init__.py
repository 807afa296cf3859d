"""Write a mission grammar once; simulate, recognise and score the mission with it."""

from importlib import import_module

_HOMES = {
    "InputError": "skygram.engine.errors",
    "Grammar": "skygram.grammars",
    "load_grammar": "skygram.grammars",
    "check": "skygram.grammars",
    "read": "skygram.recordings",
    "write": "skygram.recordings",
    "convert": "skygram.recordings",
    "info": "skygram.recordings",
    "simulate": "skygram.simulation",
    "parse": "skygram.parsing",
    "debrief": "skygram.debriefing",
    "learn_spec": "skygram.learning",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that a command loads only the libraries that it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'skygram' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)
