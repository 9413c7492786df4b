"""As much of Cloud Storage as the `gcs` backend uses. Only the token `writer` may write.

Prints its port, and ends with its input.
"""

import email
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

OBJECTS = {}


class Storage(BaseHTTPRequestHandler):
    def answer(self, status, body):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def refuse(self, status):
        self.answer(status, {"error": {"code": status, "message": "refused"}})

    def may_write(self):
        return self.headers["Authorization"] == "Bearer writer"

    def do_GET(self):
        url = urlsplit(self.path)
        if url.path.endswith("/b/state/o"):
            prefix = parse_qs(url.query).get("prefix", [""])[0]
            names = [name for name in OBJECTS if name.startswith(prefix)]
            return self.answer(200, {"items": [{"name": name} for name in names]})
        _, is_described, name = unquote(url.path).rpartition("/b/state/o/")
        name = name.removeprefix("/state/")
        if name not in OBJECTS:
            return self.refuse(404)
        return self.answer(200, {"name": name} if is_described else OBJECTS[name])

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        while self.headers["Transfer-Encoding"] and (size := int(self.rfile.readline(), 16)):
            body += self.rfile.read(size + 2)[:-2]
        if not self.may_write():
            return self.refuse(403)
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        about, contents = email.message_from_bytes(head + body).get_payload()
        name = json.loads(about.get_payload())["name"]
        OBJECTS[name] = contents.get_payload(decode=True)
        return self.answer(200, {"name": name, "generation": "1"})

    def do_DELETE(self):
        if not self.may_write():
            return self.refuse(403)
        del OBJECTS[unquote(urlsplit(self.path).path).rpartition("/b/state/o/")[2]]
        return self.answer(204, b"")

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Storage)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
sys.stdin.read()
