"""A proxy in front of moto, which notes each call to AWS and the role that made it."""

import http.client
import json
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from harness import Moto

# What AWS would answer to the calls that moto lacks, as far as the provider needs to go on.
STAND_INS = {
    "budgets:DescribeSubscribersForNotification": {
        "Subscribers": [{"SubscriptionType": "EMAIL", "Address": "team@example.com"}]
    },
    "budgets:ListTagsForResource": {"ResourceTags": []},
    "budgets:TagResource": {},
    "budgets:UntagResource": {},
    "budgets:UpdateBudget": {},
    "iam:AddClientIDToOpenIDConnectProvider": {},
    "iam:RemoveClientIDFromOpenIDConnectProvider": {},
}


@dataclass(frozen=True)
class Call:
    phase: str
    # The ARN of an assumed role, or None for the test's own key.
    role: str | None
    service: str
    region: str
    # For S3, the method and the subresource, as in `GET policy`.
    operation: str
    # Nested names are joined with dots, as the query protocol does.
    parameters: dict[str, str]
    answer: str


class Recorder(ThreadingHTTPServer):
    """Set `phase` before a command, and read `calls` afterwards."""

    request_queue_size = 128

    def __init__(self, moto: Moto) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = urlsplit(moto.url).netloc
        self.moto = Moto(f"http://127.0.0.1:{self.server_port}")
        self.phase = ""
        self.calls: list[Call] = []
        self.roles_by_key: dict[str, str] = {}


@contextmanager
def record(moto: Moto) -> Iterator[Recorder]:
    with Recorder(moto) as recorder:
        threading.Thread(target=recorder.serve_forever, daemon=True).start()
        try:
            yield recorder
        finally:
            recorder.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Recorder

    def relay(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        signature = re.search(r"=(\w+)/\d+/([\w-]+)/([\w-]+)/", self.headers["Authorization"] or "")
        # Only the exchange of an OIDC token is unsigned.
        assert signature or b"Action=AssumeRoleWithWebIdentity" in body, self.headers
        key, region, service = signature.groups() if signature else ("", "", "sts")
        operation, parameters = self.decode(service, body)

        if (stand_in := STAND_INS.get(f"{service}:{operation}")) is not None:
            status, headers, answer = 200, [], json.dumps(stand_in).encode()
        else:
            status, headers, answer = self.ask_moto(body)
        text = answer.decode(errors="replace")
        if operation.startswith("AssumeRole"):
            for new_key in re.findall(r"<AccessKeyId>(\w+)", text):
                self.server.roles_by_key[new_key] = parameters["RoleArn"]
        role = self.server.roles_by_key.get(key)
        self.server.calls.append(
            Call(self.server.phase, role, service, region, operation, parameters, text)
        )

        self.send_response_only(status)
        for name, value in headers:
            if name.lower() not in ("connection", "content-length", "transfer-encoding"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    do_DELETE = do_GET = do_HEAD = do_POST = do_PUT = relay

    def ask_moto(self, body: bytes) -> tuple[int, list[tuple[str, str]], bytes]:
        with closing(http.client.HTTPConnection(self.server.upstream, timeout=300)) as moto:
            moto.request(self.command, self.path, body, dict(self.headers))
            response = moto.getresponse()
            # moto answers 500 to a call that it lacks, which the provider would retry for an hour.
            status = 400 if response.status == 500 else response.status
            return status, response.getheaders(), response.read()

    def decode(self, service: str, body: bytes) -> tuple[str, dict[str, str]]:
        if target := self.headers["X-Amz-Target"]:
            return target.rpartition(".")[2], dict(_flattened(json.loads(body)))
        if service != "s3":
            parameters = dict(parse_qsl(body.decode()))
            return parameters.pop("Action"), parameters
        url = urlsplit(self.path)
        if tagged := re.fullmatch(r"/v20180820/tags/arn:aws:s3:::(.+)", unquote(url.path)):
            return f"{self.command} tags", {"Path": tagged[1]}
        subresource = [name for name, value in parse_qsl(url.query, True) if not value]
        parameters = {"Path": url.path.strip("/"), "Body": body.decode(errors="replace")}
        return " ".join([self.command, *subresource]), parameters


def _flattened(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, list):
        value = dict(enumerate(value, 1))
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(inner, f"{name}.{key}".lstrip("."))
    else:
        yield name, str(value)
