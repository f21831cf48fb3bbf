"""Every example in the manual and in the docstrings is run."""

import doctest
import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import pytest

import hsproof

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
by_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture(autouse=True)
def scratch_checkout(tmp_path, monkeypatch):
    for folder in ("examples", "certificates"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@by_page
def test_examples(page, cli):
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
            command, _, expected = example.partition("\n")
            program, *arguments = shlex.split(command, comments=True)
            outcome = cli(*arguments)
            printed = outcome.out if outcome.status != 2 else outcome.out + outcome.err
            assert program == "hsproof"
            assert expected.strip() or outcome.status == 0, command
            assert not expected.strip() or doctest.OutputChecker().check_output(
                expected.strip(), printed.strip(), FLAGS
            ), f"$ {command}\n{printed}"
    session = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(session, {"hsproof": hsproof}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


@by_page
def test_links(page):
    text = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_docstrings():
    names = [module.name for module in pkgutil.walk_packages(hsproof.__path__, "hsproof.")]
    results = [
        doctest.testmod(
            importlib.import_module(name), extraglobs={"hsproof": hsproof}, optionflags=FLAGS
        )
        for name in names
        if name != "hsproof.__main__"
    ]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
