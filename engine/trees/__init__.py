"""From an account to a situation tree (§4), and what can be done with one."""

from skygram.engine.trees.assembly import assemble, situation_of
from skygram.engine.trees.documents import from_json, to_json

__all__ = ["assemble", "from_json", "situation_of", "to_json"]
