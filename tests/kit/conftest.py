import pytest
from kit.manual import blocks, page


@pytest.fixture(scope="session")
def reference_plugin(tmp_path_factory):
    """The plugin that the examples of the hook reference make."""
    folder, examples = tmp_path_factory.mktemp("reference"), blocks(page("plugins.md"))
    for name, wanted in (("everything.py", "python"), ("stairs.sky", "sky")):
        (folder / name).write_text("\n\n".join(text for language, text in examples if language == wanted))
    return folder / "everything.py"
