"""A kill, a full disk or a rival run leaves the old file or a whole new one."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hsproof.kernel.errors import InputError
from hsproof.support.files import read_bytes, write_bytes

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def existing(tmp_path):
    (tmp_path / "c.json").write_bytes(b"old")
    return tmp_path / "c.json"


def test_a_full_disk(existing, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_bytes(existing, b"new")
    assert [path.read_bytes() for path in existing.parent.iterdir()] == [b"old"]


def test_a_kill_in_the_middle_of_a_write(existing):
    script = (
        "import os, sys\nfrom hsproof.support.files import replacing\n"
        "with replacing(sys.argv[1]) as file:\n file.write(b'half'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, existing], cwd=ROOT).returncode == 9
    assert [path.read_bytes() for path in existing.parent.glob("*.json*")] == [b"old"]


def test_rival_writers(existing):
    contents = [bytes([byte]) * 10**6 for byte in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda data: write_bytes(existing, data), contents))
    assert existing.read_bytes() in contents
    assert list(existing.parent.iterdir()) == [existing]


def test_a_link_and_its_permissions_are_kept(existing):
    existing.chmod(0o600)
    link = existing.with_name("link.json")
    link.symlink_to(existing)
    write_bytes(link, b"new")
    assert (existing.read_bytes(), existing.stat().st_mode & 0o777) == (b"new", 0o600)


def test_compression_is_deterministic(tmp_path):
    for name in ("a.gz", "b.GZ"):
        write_bytes(tmp_path / name, b"content")
    assert (tmp_path / "a.gz").read_bytes() == (tmp_path / "b.GZ").read_bytes()
    assert read_bytes(tmp_path / "b.GZ") == b"content"


def test_bad_input_overwrites_nothing(cli, existing):
    assert cli("weight", "x1 + ", "-o", existing).status == 2
    assert cli("weight", "x1", "-o", existing.parent / "absent" / "c.json").status == 2
    assert cli("weight", "x1", "-o", existing.parent).status == 2
    assert [path.read_bytes() for path in existing.parent.iterdir()] == [b"old"]
