"""What docs/architecture.md says of imports, and the manual's links."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CORE = {
    "audio": set(),
    "mandarin": set(),
    "scoring": {"audio", "mandarin"},
    "training": {"audio", "mandarin", "scoring"},
}
WEB = ("flask", "sqlalchemy", "werkzeug")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (start + alias.name for alias in node.names)


def test_imports_point_one_way():
    for path in (ROOT / "webapp").rglob("*.py"):
        package = path.relative_to(ROOT).parts[1]
        names = list(imports(path))
        ours = {name.split(".")[1] for name in names if name.startswith("webapp.")} - {package}
        assert "training" not in ours or package == "commands", path
        if package in CORE:
            assert ours <= CORE[package] | {"messages", "paths"}, path
            assert not [name for name in names if name.startswith(WEB)], path


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_no_link_is_dead(page):
    text = page.read_text(encoding="utf-8")
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{name}#{anchor}"
