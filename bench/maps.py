"""How many of the arena's states the systematic explorer finds, beside a crawl of links alone."""

import html
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from arena import fetch
from target import Target

ACTIONS = 300
SITES: dict[str, Any] = tomllib.loads((Path(__file__).parent / "arena_states.toml").read_text())


def dialog_of(site: str, text: str) -> str | None:
    fits = (it["name"] for it in SITES[site]["dialogs"] if re.search(it["says"], text))
    return next((f"dialog: {name}" for name in fits), None)


def page_of(site: str, path: str, text: str, has_alert: bool) -> str | None:
    for page in SITES[site]["pages"]:
        fits = re.fullmatch(page["path"], path) and re.search(page.get("says", ""), text)
        if fits and (has_alert or not page.get("error")):
            return str(page["name"])
    return None


def explore(site: str, workspace: str) -> tuple[list[str | None], dict[str, Any], int]:
    """Each state of the map is judged by the page that was recorded for it, not by its title."""

    def lurelab(*args: str) -> list[Any]:
        command = [os.environ["LURELAB_BINARY"], "--workspace", workspace, *args]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr[-2000:])
        return [json.loads(line) for line in done.stdout.splitlines() if "--json" in args]

    patterns = [f"--pattern={it}" for it in SITES[site]["patterns"]]
    limits = ["-i", str(ACTIONS), "--allow-destructive"]
    lurelab("explore", f"arena:{site}", "--name", site, *limits, *patterns)
    (view,) = lurelab("map", "show", site, "--json")
    labels = []
    for state in view["states"]:
        (episode,) = lurelab("show", state["seen"]["episode"], "--json")
        text = episode["steps"][state["seen"]["step"] - 1]["observation"]
        path = urlsplit(text.split()[1]).path.strip("/")
        is_dialog = re.search("^- dialog", text, re.MULTILINE)
        page = page_of(site, path, text, "- alert" in text)
        labels.append(dialog_of(site, text) if is_dialog else page)
    steps = sum(episode["step_count"] for episode in lurelab("episodes", site, "--json"))
    return labels, view, steps


def crawl(site: str, door: HTTPConnection) -> tuple[set[str | None], int]:
    """Breadth first, as many fetches. It gets credit for a dialog and for the page behind it."""
    wanted = {"site": site, "seed": 1, "patterns": SITES[site]["patterns"]}
    url = urlsplit(json.loads(fetch(door, "/api/visits", wanted)[1])["url"])
    server, queue, found, pages = HTTPConnection(url.netloc), [""], set(), 0
    for at, address in enumerate(queue):
        if at == ACTIONS:
            break
        kind, page = fetch(server, url.path + address)
        if kind.startswith("text/html"):
            page, pages = html.unescape(page), pages + 1
            found.add(page_of(site, address.split("?")[0], page, 'role="alert"' in page))
            found.add(dialog_of(site, page.partition("<dialog")[2]))
            links = re.findall(rf'<a [^>]*href="{url.path}([^"# ]*)', page)
            queue += [link for link in dict.fromkeys(links) if link not in queue]
    return found - {None}, pages


def compare(site: str, workspace: str, door: HTTPConnection) -> tuple[float, float]:
    listed = [f"dialog: {it['name']}" for it in SITES[site]["dialogs"]]
    listed += [it["name"] for it in SITES[site]["pages"]]
    labels, view, steps = explore(site, workspace)
    found, (crawled, pages) = set(labels) - {None}, crawl(site, door)
    # A state that is not on the list counts against the map too.
    spare = [at for at, label in enumerate(labels) if label is None or label in labels[:at]]
    print(
        f"{site}: {len(found)} of {len(listed)} found, {len(spare)} of {len(labels)} duplicates, "
        f"in {view['summary']['tried']} actions and {steps} browser steps "
        f"({view['summary']['ending']}); the crawl finds {len(crawled)} in {pages} pages"
    )
    print("  missed:", "; ".join(name for name in listed if name not in found) or "none")
    print("  duplicates:", "; ".join(view["states"][at]["title"] for at in spare) or "none")
    return 100 * len(found) / len(listed), 100 * len(spare) / len(labels)


def measure(sites: list[str] | None = None) -> list[Target]:
    command = [os.environ["LURELAB_BINARY"], "sites", "--port=0"]
    with (
        tempfile.TemporaryDirectory() as workspace,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as arena,
    ):
        try:
            assert arena.stdout
            door = HTTPConnection(urlsplit(arena.stdout.readline().strip()).netloc)
            shares = [compare(site, workspace, door) for site in sites or SITES]
        finally:
            arena.terminate()
    return [
        Target("States found on the worst site, %", min(it[0] for it in shares), 90, at_least=True),
        Target("Duplicate states on the worst site, %", max(it[1] for it in shares), 10),
    ]
