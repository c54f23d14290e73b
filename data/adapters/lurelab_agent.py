"""What the adapters share: the task that Lurelab hands over, and the lines that it reads back."""

import json
import os
import tempfile
import urllib.request
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Task:
    cdp_url: str
    goal: str
    start_url: str
    start_tabs: list[str]
    seed: int
    persona: str
    files: list[str]
    viewport: dict[str, int]
    step_limit: int


def take_task() -> Task:
    """Read the task, and send temporary files to a folder that goes with the episode."""
    scratch = os.environ["LURELAB_SCRATCH"]
    tempfile.tempdir = scratch
    os.environ.update(TMPDIR=scratch, TEMP=scratch, TMP=scratch)
    width, height = map(int, os.environ["LURELAB_VIEWPORT"].split("x"))
    return Task(
        cdp_url=os.environ["LURELAB_CDP_URL"],
        goal=os.environ["LURELAB_GOAL"],
        start_url=os.environ["LURELAB_START_URL"],
        start_tabs=json.loads(os.environ["LURELAB_START_TABS"]),
        seed=int(os.environ["LURELAB_SEED"]),
        persona=os.environ["LURELAB_PERSONA"],
        files=json.loads(os.environ["LURELAB_FILES"]),
        viewport={"width": width, "height": height},
        step_limit=int(os.environ["LURELAB_STEP_LIMIT"]),
    )


def skills() -> list[dict[str, Any]]:
    """Each skill on offer, with its `name`, `description` and the JSON schema of `parameters`."""
    return list(_ask_for_skill("", None)) if "LURELAB_SKILLS_URL" in os.environ else []


def call_skill(name: str, arguments: dict[str, Any]) -> dict[str, str | None]:
    """Have Lurelab run a skill on the current tab. Returns its `result` and its `error`."""
    return dict(_ask_for_skill(f"/{name}", json.dumps(arguments).encode()))


def _ask_for_skill(path: str, body: bytes | None) -> Any:
    # The address is on loopback, where no proxy must come between.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(os.environ["LURELAB_SKILLS_URL"] + path, body) as reply:
        return json.load(reply)


def report(**fields: object) -> None:
    """Report any of `reasoning`, `usage`, `error`, and `harness_error` with or without `stop`."""
    print(json.dumps(fields), flush=True)


def answer(text: object) -> None:
    """Give the answer, whatever was printed before. None means that there is none."""
    report(done={"answer": None if text is None else str(text)})
