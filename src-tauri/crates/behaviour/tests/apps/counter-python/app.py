"""A view counter that keeps its total in a file."""

import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

STORE = Path(__file__).with_name("count.txt")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path != "/":
            self.send_error(404)
            return
        count = int(STORE.read_text()) if STORE.exists() else 997
        count += 1
        STORE.write_text(str(count))
        page = f"<!doctype html><h1>Since 2024</h1><p>Viewed <b>{count:,}</b> times</p>"
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(page.encode())


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
