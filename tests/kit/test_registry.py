"""Loading plugins, and what is said of those that cannot be loaded."""

import pytest

from skygram import InputError
from skygram.engine.registry import Registry

HEAD = "from skygram.engine.api import *\n"


def offering(hook, *items):
    return f"@hookimpl\ndef register_{hook}(register):\n" + "".join(f"    register({item})\n" for item in items)


GOOD = offering("sensors", "Sensor('sonar', None)")
FAULTY = {
    "syntax": ("def (", "faulty.py:2:1: "),
    "import": ("import not_installed_anywhere", "not_installed_anywhere"),
    "raises": (offering("scorers", "1 / 0"), "faulty.py:4:1: "),
    "misspelt hook": (offering("scorer", "Scorer('s', None)"), "Did you mean 'register_scorers'?"),
    "unmarked hook": ("def register_scorers(register): pass", "@hookimpl"),
    "misnamed argument": ("@hookimpl\ndef register_scorers(add): pass", "add"),
    "wrong kind": (offering("scorers", "Sensor('s', None)"), "Sensor"),
    "wrong scope": (offering("functions", "Function('f', 'factor', None)"), "scope 'factor'"),
    "text for a path": (offering("grammars", "'g.sky'"), "takes Path, not str"),
    "taken name": (offering("kinematics", "Kinematic('turn', None, None)"), "'turn', which plugin 'kinematics'"),
    "name twice": (offering("scorers", *["Scorer('twin', None)"] * 2), "scorer 'twin'"),
}


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a distribution with one plugin on the path."""

    def install(name, source):
        module, metadata = f"{name}_{tmp_path.name}", tmp_path / f"{name}-1.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text(f"[skygram]\n{name} = {module}\n")
        (tmp_path / f"{module}.py").write_text(HEAD + source)
        monkeypatch.syspath_prepend(tmp_path)

    return install


@pytest.mark.parametrize(("source", "words"), FAULTY.values(), ids=FAULTY)
def test_a_faulty_file_is_refused_by_name(cli, tmp_path, source, words):
    (tmp_path / "faulty.py").write_text(HEAD + source)
    result = cli("plugins", "--plugin", tmp_path / "faulty.py")
    assert result.status == 2
    assert "faulty.py" in result.err
    assert words in result.err


def test_a_missing_file_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match=r"absent\.py' cannot be loaded"):
        Registry([tmp_path / "absent.py"])


def test_a_clash_between_two_files_names_both(tmp_path):
    for name in ("one.py", "other.py"):
        (tmp_path / name).write_text(HEAD + GOOD)
    with pytest.raises(InputError, match=r"other\.py' registers the sensor 'sonar', which plugin '.*one\.py'"):
        Registry([tmp_path / "one.py", tmp_path / "other.py"])


def test_an_installed_plugin_is_found_by_its_entry_point(install):
    install("navy", GOOD)
    assert Registry().sensors.providers["sonar"] == "navy"


@pytest.mark.parametrize("fault", ["raises", "taken name"])
def test_a_faulty_installed_plugin_is_left_out_whole_and_the_rest_work(cli, install, fault):
    install("a_rogue", GOOD + FAULTY[fault][0])
    result = cli("plugins")
    assert (result.status, "sonar" in result.out, "radar" in result.out) == (0, False, True)
    checked = cli("check", "air")
    assert checked.status == 0
    assert (result.err.count("plugin 'a_rogue'"), checked.err.count("plugin 'a_rogue'")) == (1, 1)


def test_registries_share_nothing(tmp_path):
    (tmp_path / "navy.py").write_text(HEAD + GOOD)
    assert "sonar" in Registry([tmp_path / "navy.py"]).sensors
    assert "sonar" not in Registry().sensors


def test_scopes_have_names_of_their_own(tmp_path):
    (tmp_path / "both.py").write_text(
        HEAD + offering("functions", *(f"Function('x', '{s}', None)" for s in ("link", "signal")))
    )
    functions = Registry([tmp_path / "both.py"]).functions
    assert [scope for scope, shelf in functions.items() if "x" in shelf] == ["link", "signal"]
