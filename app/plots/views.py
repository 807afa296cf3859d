"""Choosing which pictures to make of a recording or a situation."""

from collections.abc import Sequence

from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.recording import Recording
from skygram.engine.situation import Situation
from skygram.plots.derivations import derivation_plot
from skygram.plots.maps import map_plot
from skygram.plots.svg import Svg
from skygram.plots.trees import force_plot, temporal_plot, tree_plot

VIEWS = ("map", "tree", "force", "temporal", "derivation")


def plot(
    situation: Situation,
    recording: Recording | None = None,
    *,
    views: Sequence[str] = (),
    node: str | None = None,
    depth: int | None = None,
    times: Sequence[float] = (),
) -> dict[str, Svg]:
    """The named views, or all that can be drawn. The map needs the recording, and the rest only the situation.

    `node` is the id, label or name of the node to draw from, `depth` the most rows of a tree, and `times` the
    recording's seconds at which to draw the forces.
    """
    check_views(views)
    if "map" in views and recording is None:
        raise InputError("a map needs the recording, and not only its situation")
    pictures = {
        "tree": lambda: tree_plot(situation, node, depth=depth),
        "force": lambda: force_plot(situation, node, times=times),
        "temporal": lambda: temporal_plot(situation, node, depth=depth),
        "derivation": lambda: derivation_plot(situation, node),
    }
    if recording is not None:
        pictures["map"] = lambda: map_plot(recording, situation)
    return {view: pictures[view]() for view in views or VIEWS if view in pictures}


def check_views(views: Sequence[str]) -> None:
    for view in views:
        if view not in VIEWS:
            raise InputError(f"there is no view '{view}'", hint=did_you_mean(view, VIEWS))


def sketch(result: Situation | Recording) -> str:
    """The SVG that a notebook shows for a result: a situation's tree, or a recording's map."""
    return (tree_plot(result) if isinstance(result, Situation) else map_plot(result)).text
