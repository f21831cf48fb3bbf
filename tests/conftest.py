import json
from pathlib import Path
from typing import NamedTuple

import pytest

from hsproof.cli.app import run

SHARED_INPUTS = Path(__file__).resolve().parents[2] / "shared" / "inputs"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a command line in this process."""

    def invoke(*arguments):
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return invoke


@pytest.fixture
def inputs():
    """The folder of public test files, which is not part of the project."""
    if not SHARED_INPUTS.is_dir():
        pytest.skip("the public test files are absent")
    return SHARED_INPUTS


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Keep the tests out of the user's cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HSPROOF_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
