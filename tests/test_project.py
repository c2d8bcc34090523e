import ast
import re
import runpy

from walkerlab.paths import HOME

# Each part of the package may import only those after it.
LAYERS = [
    "cli",
    "ui",
    "jobs",
    "classroom",
    "bundles",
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
    "policy",
    "episode",
    "settings",
    "presets",
    "paths",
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
