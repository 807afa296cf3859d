"""Everything that a plugin may import."""

# ruff: noqa: F403
from skygram.engine.account import *
from skygram.engine.arrays import *
from skygram.engine.distributions import *
from skygram.engine.errors import *
from skygram.engine.expressions import *
from skygram.engine.factors import *
from skygram.engine.files import *
from skygram.engine.flight import *
from skygram.engine.formats import *
from skygram.engine.functions import *
from skygram.engine.hooks import *
from skygram.engine.kinematics import *
from skygram.engine.learners import *
from skygram.engine.plan import *
from skygram.engine.plane import *
from skygram.engine.recording import *
from skygram.engine.scene import *
from skygram.engine.scoring import *
from skygram.engine.script import *
from skygram.engine.sensing import *
from skygram.engine.situation import *
from skygram.engine.spans import *
from skygram.engine.tables import *
from skygram.engine.tracks import *
from skygram.engine.units import *
