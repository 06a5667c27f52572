"""Where the public corpora lie, and how to read one."""

import gzip
import json
import os
from pathlib import Path

ROOT = Path(
    os.environ.get("SKNLPSIM_DATA", Path(__file__).parents[2] / "shared" / "data")
)


def read(name):
    """Read the records of a JSON Lines file under the data folder."""
    path = ROOT / name
    if not path.exists():
        raise SystemExit(f"{path} is missing; see docs/benchmarks.md.")
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
