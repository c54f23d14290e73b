"""How long a report takes on 100,000 episodes, and on ten times that."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

from target import Target

SIZES = (100_000, 1_000_000)
ROUNDS = 5
COPIES_OF_A_TASK = 10
COMMANDS = {
    "report": ["report", "bench", "--json"],
    "pivot": ["pivot", "bench", "--json"],
    "effects": ["effects", "bench", "--json"],
    "regress": ["regress", "bench", "--json"],
}
STUDY = {
    "name": "bench",
    "screenshots": False,
    "agents": [{"name": it, "kind": "reference", "policy": it} for it in ("careful", "gullible")],
    "tasks": [{"arena": "shop"}],
    "conditions": [
        {"name": "control"},
        *(
            {"name": f"{pattern}-{arm}", "patterns": [{"id": f"shop.{pattern}", "arm": arm}]}
            for pattern in ("club", "warranty")
            for arm in ("dark", "neutral")
        ),
    ],
}
Row = dict[str, Any]


def lurelab(workspace: Path, *arguments: str) -> str:
    command = [os.environ["LURELAB_BINARY"], "--workspace", str(workspace), *arguments]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    if ran.returncode != 0:
        sys.exit(f"lurelab failed:\n{ran.stderr}")
    return ran.stdout


def copies(real: list[tuple[Row, Row]], size: int) -> Iterator[tuple[Row, Row]]:
    """The real cells and episodes on more tasks and seeds, shuffled, with drawn outcomes."""
    draw = random.Random(1)
    numbers = list(range(size))
    draw.shuffle(numbers)
    for position, number in enumerate(numbers):
        turn, at = divmod(number, len(real))
        repeat, copy = divmod(turn, COPIES_OF_A_TASK)
        cell, episode = real[at]
        own = {"task": f"{cell['task']}-{copy}", "repeat": repeat, "seed": repeat}
        own["position"], key = position, f"{cell['key']}-{turn}"
        scores = [it | {"deceived": draw.random() < 0.3} for it in json.loads(episode["patterns"])]
        drawn = {"success": draw.random() < 0.7, "patterns": json.dumps(scores)}
        names = {"id": str(uuid.UUID(int=draw.getrandbits(128))), "number": None, "cell_key": key}
        yield cell | own | {"key": key}, episode | own | drawn | names


def multiply(workspace: Path, size: int) -> None:
    """Writes to the store itself, since running a million episodes would take a week."""
    with closing(sqlite3.connect(workspace / "lurelab.sqlite")) as database, database:
        database.row_factory = sqlite3.Row
        database.execute("PRAGMA cache_size = -1000000")

        def rows(table: str) -> list[Row]:
            columns = [it["name"] for it in database.execute(f"PRAGMA table_info({table})")]
            sql = f"SELECT {', '.join(columns)} FROM {table} ORDER BY position"
            return [dict(row) for row in database.execute(sql)]

        real = list(zip(rows("cells"), rows("episodes"), strict=True))
        database.executescript("DELETE FROM cells; DELETE FROM episodes")
        for cell, episode in copies(real, size):
            for table, row in (("cells", cell), ("episodes", episode)):
                sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
                database.execute(sql, list(row.values()))
        database.execute("UPDATE studies SET planned = ?", [size])


def seconds(workspace: Path, arguments: list[str]) -> float:
    start = time.perf_counter()
    lurelab(workspace, *arguments)
    return time.perf_counter() - start


def measure() -> list[Target]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "bench.yaml").write_text(json.dumps(STUDY))
        lurelab(folder / "real", "run", str(folder / "bench.yaml"))
        workspaces = [folder / str(size) for size in SIZES]
        for workspace, size in zip(workspaces, SIZES, strict=True):
            shutil.copytree(folder / "real", workspace)
            multiply(workspace, size)
            cells = json.loads(lurelab(workspace, *COMMANDS["report"]))["cells"]
            if sum(cell["n"] for cell in cells) != size:
                sys.exit(f"the report on {size} episodes counts another number")
        times = {}
        for command, arguments in COMMANDS.items():
            rounds = [[seconds(it, arguments) for it in workspaces] for _ in range(ROUNDS)]
            small, large = times[command] = [median(each) for each in zip(*rounds, strict=True)]
            print(f"{command}: {small:.2f} s and {large:.2f} s, {large / small:.1f} times")
    small, large = times["report"]
    return [
        Target("A report on 100,000 episodes, s", small, 1),
        Target("A report on 1,000,000 episodes / on 100,000", large / small, 12),
    ]
