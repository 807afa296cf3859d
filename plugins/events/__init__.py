"""Built-in event inference. Its thresholds are the grammar parameters of `library/sensing.sky`."""

from collections.abc import Callable

from skygram.engine.api import Inference, hookimpl
from skygram.plugins.events.losses import loss_events
from skygram.plugins.events.runways import runway_events
from skygram.plugins.events.weapons import weapon_events


@hookimpl
def register_inferences(register: Callable[[Inference], None]) -> None:
    register(Inference("losses", loss_events))
    register(Inference("runways", runway_events))
    register(Inference("weapons", weapon_events))
