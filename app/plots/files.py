"""Plotting from files to files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from skygram.engine.errors import InputError, Location
from skygram.engine.files import check_outputs
from skygram.grammars import GrammarLike
from skygram.parsing import PlanLike, analyse
from skygram.plots.views import VIEWS, check_views, plot
from skygram.recordings import read
from skygram.situations import read_situation

OWN_FORMATS = (b'"skygram.situation/', b'"skygram.debrief/')


def plot_files(
    inputs: Sequence[Path],
    output: Path,
    grammar: GrammarLike = None,
    *,
    plan: PlanLike = None,
    views: Sequence[str] = (),
    node: str | None = None,
    depth: int | None = None,
    times: Sequence[float] = (),
    plugins: Iterable[object] = (),
) -> list[Path]:
    """Draw one view into an `.svg` file, or each view into a folder, and give the paths that were written.

    `inputs` are the recordings of one sortie, its situation as JSON, or both. With no situation, they are parsed.
    """
    check_views(views)
    saved = next(filter(_is_situation, inputs), None)
    recordings = [path for path in inputs if path is not saved]
    paths = _outputs(output, views, "map" if recordings else "tree")
    check_outputs(paths.values(), inputs)
    if saved:
        situation, recording = read_situation(saved), read(recordings, plugins=plugins) if recordings else None
    else:
        analysis = analyse(recordings, grammar, plan=plan, trees=1, plugins=plugins)
        situation, recording = analysis.situation, analysis.scene.recording
    chosen = list(paths) if output.suffix else views
    pictures = plot(situation, recording, views=chosen, node=node, depth=depth, times=times)
    for view, picture in pictures.items():
        picture.save(paths[view])
    return [paths[view] for view in pictures]


def _outputs(output: Path, views: Sequence[str], usual: str) -> dict[str, Path]:
    if not output.suffix:
        return {view: output / f"{view}.svg" for view in views or VIEWS}
    if output.suffix.lower() != ".svg":
        raise InputError("plots are written as SVG", Location(str(output)), "End the name in .svg, or name a folder.")
    if len(views) > 1:
        raise InputError("one file holds one view", Location(str(output)), "Name a folder instead.")
    return {views[0] if views else usual: output}


def _is_situation(path: Path) -> bool:
    """Flight logs can be JSON too."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    content = path.read_bytes()
    return any(name in content for name in OWN_FORMATS)
