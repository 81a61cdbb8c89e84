import ast
import re
import shutil
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def links(page):
    for link in re.findall(r"\]\(([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def imported_modules():
    for path in ROOT.glob("src/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in links(page):
        assert path.is_file()
        assert not anchor or anchor in anchors(path)


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {path for path, _ in links(PAGES[0])}


def test_the_examples_of_the_api_page_run(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples" / "data-room", tmp_path / "examples" / "data-room")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
    printed = capsys.readouterr().out
    assert "{'read': 4}" in printed and "Halden supply agreement.pdf found" in printed
    assert (tmp_path / "report.docx").is_file()


def test_the_declared_dependencies_are_those_that_the_source_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = project["dependencies"] + project["optional-dependencies"]["cluster"]
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in requirements}
    packages = {module.partition(".")[0] for module in imported_modules()}
    # The Punkt splitter asks for its package when it is used.
    packages -= {*sys.stdlib_module_names, "finecomb", "nupunkt"}
    providers = packages_distributions()
    imported = {providers[package][0].lower().replace("_", "-") for package in packages}
    assert declared == imported | {"rapidocr"}
