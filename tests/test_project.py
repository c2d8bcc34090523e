import ast
import re
import runpy
import shutil
import sys

import pytest

from walkerlab.paths import HOME

# Each part of the package may import only those after it.
LAYERS = [
    "cli",
    "ui",
    "notebook",
    "jobs",
    "classroom",
    "coursework",
    "bundles",
    "exchange",
    "lessons",
    "views",
    "studies",
    "training",
    "evaluation",
    "scheduling",
    "runs",
    "gait",
    "agents",
    "tasks",
    "simulation",
    "critic",
    "policy",
    "episode",
    "settings",
    "presets",
    "paths",
    "display",
    "errors",
]


def test_imports_point_down_and_only_the_ui_knows_streamlit():
    for index, layer in enumerate(LAYERS):
        package = HOME / "walkerlab"
        for file in [*package.glob(f"{layer}.py"), *package.glob(f"{layer}/**/*.py")]:
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    top, *rest = (getattr(node, "module", None) or node.names[0].name).split(".")
                    assert top != "walkerlab" or rest[0] in LAYERS[index:], file
                    assert top != "streamlit" or layer in ("cli", "ui"), file


def test_the_settings_reference_is_current():
    script = runpy.run_path(str(HOME / "docs" / "make_settings.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"]()


def test_links_in_the_docs_lead_somewhere():
    for page in [HOME / "README.md", *HOME.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)


def test_an_unsupported_python_is_told_so_and_leaves_no_venv(tmp_path, monkeypatch):
    for name in ("run.py", "pyproject.toml", "requirements.txt"):
        shutil.copy(HOME / name, tmp_path)
    set_up = runpy.run_path(str(tmp_path / "run.py"))["set_up"]
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="needs Python"):
        patch.setattr(sys, "version_info", (3, 12, 0))
        set_up("requirements.txt")
    assert not (tmp_path / ".venv").exists()
