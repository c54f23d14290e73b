"""The 1,500-trial choice design: how long it takes, and whether planted effects are found."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

from peers import HERE, interpreter
from report import Row, lurelab
from target import Target

PLANTED = {"first": 10, "cheaper": 20, "better_rated": 15, "nudged": 25}
PYFIXEST = "pyfixest==0.60.0"


def run(folder: Path, name: str, planted: dict[str, int]) -> float:
    """Returns the minutes that it took."""
    study = {
        "name": name,
        "screenshots": False,
        "limits": {"steps": 10},
        "agents": [{"name": "chooser", "kind": "simulated", **planted}],
        "tasks": [{"choice": {"products": "arena"}}],
    }
    (folder / "study.yaml").write_text(json.dumps(study))
    start = time.perf_counter()
    lurelab(folder, "run", str(folder / "study.yaml"))
    return (time.perf_counter() - start) / 60


def effects(workspace: Path, study: str, planted: dict[str, int]) -> list[Row]:
    """Each effect, with how far it is from the planted one and from pyfixest's."""
    printed = lurelab(workspace, "choice", "report", study, "--json")
    found = [json.loads(line) for line in printed.splitlines()]
    table = workspace / "options.csv"
    lurelab(workspace, "data", study, "options", "--output", str(table))
    command = [interpreter("pyfixest", PYFIXEST), "-B", str(HERE / "peer_pyfixest.py"), str(table)]
    theirs = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    for it in found:
        name, value, error = it["measure"], it["value"], it["error"]
        it["errors_off"] = abs(value - planted.get(name, 0) / 100) / error
        it["gap"] = max(abs(value - theirs[name]["value"]), abs(error - theirs[name]["error"]))
        print(
            f"{study}, {name}: {value * 100:+.1f} points (error {error * 100:.1f}, planted "
            f"{planted.get(name, 0)}), corrected p {it['p_adjusted']:.2g}, {it['n']} trials"
        )
    return found


def measure() -> list[Target]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        minutes = run(folder, "planted", PLANTED)
        run(folder, "indifferent", {})
        planted, null = effects(folder, "planted", PLANTED), effects(folder, "indifferent", {})
    return [
        Target("1,500 choice trials, minutes", minutes, 15),
        Target("Standard errors from a planted effect", max(it["errors_off"] for it in planted), 3),
        Target("Effects found with none planted", sum(it["p_adjusted"] < 0.05 for it in null), 0),
        Target("Gap to pyfixest, millionths", max(it["gap"] for it in planted + null) * 1e6, 1),
    ]
