"""Times Lurelab and its peers in turns, so that a drift in the machine's speed reaches them all."""

import json
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from target import Target

HERE = Path(__file__).resolve().parent
ENVIRONMENTS = HERE.parent / "target" / "tools" / "bench"
REQUIREMENTS = {
    "floor": "websockets==17.4",
    "playwright": "playwright==1.66.1",
    "browser-use": "browser-use==0.13.14",
    "browsergym": "browsergym-core==0.14.3",
}


@dataclass
class Runner:
    peer: str
    variant: str
    episodes: int  # timed in each round, after one warm-up
    size: int = 1
    seconds: list[float] = field(default_factory=list)
    observation_chars: int = 0
    trace_bytes: int = 0
    version: str = ""

    def run(self) -> None:
        script = HERE / f"peer_{self.peer.replace('-', '_')}.py"
        options = [
            f"--variant={self.variant}",
            f"--episodes={self.episodes}",
            f"--size={self.size}",
        ]
        python = interpreter(self.peer, REQUIREMENTS.get(self.peer))
        command = [python, "-B", str(script), *options]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=ENVIRONMENTS)
        result = json.loads(output.stdout.splitlines()[-1])
        self.seconds += result["seconds"]
        self.observation_chars, self.trace_bytes = (
            result["observation_chars"],
            result["trace_bytes"],
        )
        self.version = result["version"]

    @property
    def time(self) -> float:
        return median(self.seconds)

    def __str__(self) -> str:
        name = f"{self.peer} {self.variant}" + (f", {self.size}x page" if self.size > 1 else "")
        stored = f", {self.trace_bytes:,} bytes" if self.trace_bytes else ""
        return (
            f"{name:<34}{self.time:>7.3f} s ({min(self.seconds):.3f} to {max(self.seconds):.3f}, "
            f"n={len(self.seconds)}), {self.observation_chars:,} characters{stored}; {self.version}"
        )


def interpreter(peer: str, requirement: str | None) -> str:
    """Return the Python of the peer's venv, making the venv if it is missing or out of date."""
    ENVIRONMENTS.mkdir(parents=True, exist_ok=True)
    if requirement is None:
        return sys.executable
    venv = ENVIRONMENTS / peer
    python, stamp = venv / "bin/python", venv / "installed.txt"
    if not (python.exists() and stamp.exists() and stamp.read_text() == requirement):
        print(f"Installing {requirement} in {venv}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", requirement], check=True, stdout=2)
        stamp.write_text(requirement)
    return str(python)


def compare(parts: list[str], rounds: int) -> list[Target]:
    ours, ours_blind = Runner("lurelab", "screenshot", 10), Runner("lurelab", "no-screenshot", 20)
    floor, floor_blind = Runner("floor", "screenshot", 10), Runner("floor", "no-screenshot", 20)
    playwright = Runner("playwright", "tracing", 5)
    browser_use, gym = Runner("browser-use", "default", 1), Runner("browsergym", "default", 1)
    large = Runner("lurelab", "no-screenshot", 5, size=10)
    runners_of = {
        "floor": [floor, ours, floor_blind, ours_blind],
        "playwright": [playwright, ours],
        "browser-use": [browser_use, ours],
        "browsergym": [gym, ours],
        "size": [large, ours_blind],
    }
    runners = list({id(r): r for part in parts for r in runners_of.get(part, [])}.values())
    for runner in runners:
        interpreter(runner.peer, REQUIREMENTS.get(runner.peer))
    for runner in runners * rounds:
        runner.run()
    print(*runners, sep="\n")

    def faster(name: str, peer: Runner, bound: float) -> Target:
        return Target(f"Times faster than {name}", peer.time / ours.time, bound, at_least=True)

    targets = []
    if "floor" in parts:
        targets += [
            Target("Time / bare CDP's, a screenshot a step", ours.time / floor.time, 1.35),
            Target("Time / bare CDP's, no screenshots", ours_blind.time / floor_blind.time, 2.5),
        ]
    if "playwright" in parts:
        length = ours.observation_chars / playwright.observation_chars
        targets += [
            faster("Playwright with tracing", playwright, 1.5),
            Target("Bytes / Playwright's trace", ours.trace_bytes / playwright.trace_bytes, 0.5),
            Target("Observation / Playwright's aria snapshot", length, 1),
        ]
    if "browser-use" in parts:
        targets.append(faster("browser-use", browser_use, 8))
    if "browsergym" in parts:
        targets.append(faster("BrowserGym", gym, 20))
    if "size" in parts:
        targets.append(Target("Time on a 10x page / on the page", large.time / ours_blind.time, 10))
    return targets
