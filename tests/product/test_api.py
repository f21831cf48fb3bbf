"""The public names, and the page that lists them."""

import ast
import pkgutil
from pathlib import Path

import hsproof
from tools import api_reference

LISTED = [name for names in api_reference.NAMES.values() for name in names]


def test_the_reference_is_current():
    current = api_reference.PAGE.read_text("utf-8") == api_reference.page()
    assert current, "run `python -m tools.api_reference`"


def test_the_reference_has_every_public_name():
    public = [f"hsproof.{name}" for name in hsproof.__all__]
    public += [f"hsproof.learning.{name}" for name in hsproof.learning.__all__]
    assert set(public) <= set(LISTED)
    assert all(pkgutil.resolve_name(name).__doc__ for name in LISTED)


def test_type_checkers_see_the_names_that_load_lazily():
    tree = ast.parse(Path(hsproof.__file__).read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    declared = {
        x.asname: f"{node.module}:{x.name}" for node in imports for x in node.names if x.asname
    }
    assert sorted(declared) == dir(hsproof)
    assert all(getattr(hsproof, name) is pkgutil.resolve_name(x) for name, x in declared.items())
