"""A kernel runs, whatever has become of its cache."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
from sknlpsim._core.compile import kernel

@kernel
def double(x):
    return 2 * x

{}
print(double(21))
"""
NO_ROOM = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"


def run(folder):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    command = [sys.executable, str(folder / "program.py")]
    return subprocess.run(
        command, env=environment, capture_output=True, check=True
    ).stdout


@pytest.mark.slow
def test_a_damaged_cache(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM.format(""))
    run(tmp_path)
    [index] = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert run(tmp_path).strip() == b"42"


@pytest.mark.slow
def test_a_cache_that_cannot_be_written(tmp_path):
    pytest.importorskip("resource")
    (tmp_path / "program.py").write_text(PROGRAM.format(NO_ROOM))
    assert run(tmp_path).strip() == b"42"
