from collections import Counter, defaultdict
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from skygram.engine.recording import Recording, Track
from skygram.engine.situation import Node, Situation, Tree
from skygram.plots import derivation_plot, force_plot, map_plot, plot, temporal_plot, tree_plot
from skygram.simulation import simulate

SHAPES = {"stage": "rect", "object": "circle", "segment": "polygon"}


@pytest.fixture(scope="module")
def raid():
    return simulate("sneak_attack", seed=1)


@pytest.fixture(scope="module")
def files(raid, tmp_path_factory):
    folder = tmp_path_factory.mktemp("raid")
    raid.write(folder / "raid.acmi", truth=folder / "raid.json")
    return folder / "raid.acmi", folder / "raid.json"


def elements(picture, kind=None):
    root = ElementTree.fromstring(picture.text)
    return [element for element in root.iter() if kind in (None, element.get("class"))]


def tag(element):
    return element.tag.rpartition("}")[2]


def texts(picture):
    return [element.text for element in elements(picture) if tag(element) == "text"]


def test_the_tree_follows_the_rules_of_section_4(raid):
    picture, nodes = tree_plot(raid.truth, depth=99), list(raid.truth.root.walk())
    for kind, count in Counter(node.kind for node in nodes).items():
        assert [tag(element) for element in elements(picture, kind)] == [SHAPES[kind]] * count
    structure, continuity = elements(picture, "structure"), elements(picture, "continuity")
    assert len(structure) == len(nodes) - 1
    assert not any(link.get("stroke-dasharray") for link in structure)
    assert continuity
    assert all(link.get("stroke-dasharray") for link in continuity)
    top = min(float(square.get("y")) for square in elements(picture, "stage"))
    assert all(top < float(circle.get("cy")) for circle in elements(picture, "object"))


def shaped(children):
    names = st.text("abcdefgh", min_size=1, max_size=20)
    return st.builds(lambda name, below: Node("n", "stage", name, "", (), 0, 1, children=tuple(below)), names, children)


@given(st.recursive(shaped(st.just([])), lambda nodes: shaped(st.lists(nodes, max_size=4)), max_leaves=25))
def test_labels_in_a_row_never_overlap_or_leave_the_picture(root):
    picture, rows = tree_plot(Situation(None, (), (), (Tree(root),))), defaultdict(list)
    for label in elements(picture):
        if tag(label) == "text" and label.get("text-anchor") == "middle":
            x, half = float(label.get("x")), 0.28 * len(label.text) * float(label.get("font-size"))
            rows[label.get("y")].append((x - half, x + half))
    width = float(elements(picture)[0].get("width"))
    for row in rows.values():
        assert all(one[1] < other[0] for one, other in pairwise([(0, 0), *sorted(row), (width, width)]))


def test_the_force_view_shows_the_bombs_before_the_attack_and_not_after(raid):
    launches = [event.time for event in raid.truth.events if event.kind == "launch"]
    before, after = (force_plot(raid.truth, "beta", times=[time]) for time in (launches[0] - 1, launches[-1] + 1))
    assert len(elements(before, "store")) >= 2
    assert not elements(after, "store")
    assert sum(text.startswith("Forces at") for text in texts(force_plot(raid.truth))) == 2


def test_the_temporal_view_puts_a_teams_stages_in_order(raid):
    names = texts(temporal_plot(raid.truth, "alpha"))
    assert names.index("assemble") < names.index("feint") < names.index("recover")


def test_a_derivation_names_categories_and_combinators(raid):
    shown = texts(derivation_plot(raid.truth))
    assert "(Feint/Breakup)\\Assembly" in shown
    assert any(text and text.endswith(", <F") for text in shown)


def test_the_map_names_teams_stages_and_places(raid):
    assert {"feint", "target"} <= set(texts(map_plot(raid.recording, raid.truth)))


@pytest.mark.parametrize(
    ("positions", "geographic", "expected"),
    [
        ([[179.0, -17.0, 0], [-179.0, -16.0, 0]], True, "180°W"),
        ([[0.0, 89.5, 0], [180.0, 89.5, 0]], True, "nm"),
        ([[8.0, 47.0, np.nan]], True, " m"),
        ([[0.0, 0.0, 0], [12.0, 5.0, 0]], False, "5 m"),
    ],
)
def test_a_map_can_be_drawn_anywhere(positions, geographic, expected):
    track = Track("1", np.arange(len(positions), dtype=float), np.array(positions))
    picture = map_plot(Recording((track,), geographic=geographic))
    assert any(expected in text for text in texts(picture))
    assert "nan" not in picture.text


def test_markup_in_a_name_stays_text(raid):
    name = "<script>\x00&"
    tracks = tuple(evolve(track, name=name) for track in raid.truth.tracks)
    for picture in plot(evolve(raid.truth, tracks=tracks), evolve(raid.recording, title=name)).values():
        assert "script" not in map(tag, elements(picture))


def test_a_notebook_is_given_svg(raid):
    assert raid.truth._repr_svg_() == tree_plot(raid.truth)._repr_svg_()
    assert raid.recording._repr_svg_() == map_plot(raid.recording).text


def test_the_command_draws_every_view_that_its_inputs_allow(cli, files, tmp_path):
    recording, truth = files
    assert cli("plot", recording, truth, "-o", tmp_path / "all").status == 0
    assert {path.stem for path in (tmp_path / "all").iterdir()} == {"map", "tree", "force", "temporal", "derivation"}
    assert len(cli("plot", truth, "-o", tmp_path / "some").out.splitlines()) == 4
    assert cli("plot", recording, "--view", "tree", "-o", tmp_path / "parsed.svg").status == 0
    assert "formation" in (tmp_path / "parsed.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--view", "tre", "-o", "out"], "Did you mean 'tree'?"),
        (["--node", "fient", "-o", "out"], "Did you mean 'feint'?"),
        (["--view", "map", "-o", "out"], "needs the recording"),
        (["-o", "out.png"], "written as SVG"),
        (["--view", "tree", "--view", "force", "-o", "out.svg"], "one file holds one view"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(options, message, cli, files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli("plot", files[1], *options)
    assert (run.status, message in run.err, list(tmp_path.iterdir())) == (2, True, [])
