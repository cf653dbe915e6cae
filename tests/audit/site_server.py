"""A dev server with one page for each thing that can go wrong. It writes into its folder, as real ones do."""

import os
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

LOG, OUTSIDE = sys.argv[1:]
PAGES = {
    "/": "<a href='/item/7'>Seven</a>",
    "/item/7": "Seven",
    "/crash": """Fine<script>setTimeout(() => {
        for (const end = Date.now() + 1000; Date.now() < end; );
        setTimeout(() => (document.body.innerText = "Application error: a client-side exception"), 100);
    }, 400)</script>""",
    "/next-crash": "<html id=__next_error__><h1>This page could not load</h1>",
    "/login": "<input type=password>",
    "/script": f"Wait<script>location = '{OUTSIDE}'</script>",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        redirects = {"/hop": "/away", "/away": OUTSIDE, "/private": "/login"}
        pages = dict(PAGES)
        if "session=s3cret-cookie" in self.headers.get("Cookie", ""):
            del redirects["/private"]
            pages["/private"] = "Hello<script>console.error(document.cookie, localStorage.token)</script>"
        status = 302 if self.path in redirects else 200 if self.path in pages else 404
        self.server.spoilt |= self.path == "/uncompiled"  # as in Next, all later pages share its error
        self.send_response(500 if self.server.spoilt else status)
        self.send_header("Location", redirects.get(self.path, ""))
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(pages.get(self.path, "").encode())


Path("calc.py").write_text("rewritten")
with open(LOG, "a") as log:
    print(os.getpid(), file=log)
server = ThreadingHTTPServer((os.environ["HOST"], int(os.environ["PORT"])), Handler)
server.spoilt = False
server.serve_forever()
