#!/usr/bin/env python3
"""Compare edits under `heeler lsp` with a whole `heeler check`. It needs Linux.

Usage: scripts/benchmark lsp [--tenants N] [--edits N]
"""

from __future__ import annotations

import argparse
import ctypes
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from measure import make_foundation, median_of

RUNS = 5
# One edit in this many is in the block.
BLOCK_PERIOD = 100
FAULT = "\nlocals {\n  fault = var.undeclared\n}\n"
UNIT_FAULT = "\nlocals {\n  fault = local.undeclared\n}\n"


class Editor:
    """A client that waits for the findings of each edit."""

    def __init__(self, root: Path) -> None:
        pipe = subprocess.PIPE
        self.server = subprocess.Popen(("heeler", "lsp"), cwd=root, stdin=pipe, stdout=pipe)
        self.version = 0
        self.has_error: dict[str, bool] = {}
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.server.pid, ctypes.byref(clock))
        self.clock = clock.value
        self.ask("initialize", {"rootUri": root.as_uri(), "capabilities": {}})
        self.send({"method": "initialized", "params": {}})

    def send(self, message: dict[str, Any]) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.server.stdin.flush()

    def ask(self, method: str, params: dict[str, Any] | None = None) -> None:
        """The server answers once it has checked all edits, and freed what they outdated."""
        assert self.server.stdout
        self.send({"id": 1, "method": method, "params": params})
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            self.server.stdout.readline()
            message = json.loads(self.server.stdout.read(length))
            if "id" in message:
                return
            if message["method"] != "textDocument/publishDiagnostics":
                sys.exit(str(message["params"]))
            found = message["params"]["diagnostics"]
            self.has_error[message["params"]["uri"]] = any(own["severity"] == 1 for own in found)

    def edit(self, path: Path, is_faulty: bool) -> float:
        """Adds a comment or a fault to the file. Returns the CPU seconds that the server took."""
        self.version += 1
        fault = FAULT if path.suffix == ".tf" else UNIT_FAULT
        text = path.read_text() + f"# edit {self.version}\n" + (fault if is_faulty else "")
        document = {"uri": path.as_uri(), "version": self.version}
        start = time.clock_gettime(self.clock)
        if path.as_uri() in self.has_error:
            params = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.send({"method": "textDocument/didChange", "params": params})
        else:
            opened = {**document, "languageId": "hcl", "text": text}
            self.send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        self.ask("wait")
        if self.has_error[path.as_uri()] != is_faulty:
            sys.exit(f"the findings for {path} do not fit edit {self.version}")
        return time.clock_gettime(self.clock) - start

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) * 1024 / 1e6

    def close(self) -> None:
        self.ask("shutdown")
        self.send({"method": "exit"})
        self.server.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare heeler lsp with heeler check.")
    parser.add_argument("--tenants", type=int, default=1000)
    parser.add_argument("--edits", type=int, default=1000)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        root = make_foundation(Path(scratch).resolve() / "repository", args.tenants)
        whole = median_of(RUNS, ("heeler", "check"), root).cpu_seconds
        print(f"A whole check of {args.tenants:,} tenants: {whole:.2f} CPU s", flush=True)
        files = sorted(root.glob("foundations/**/tenants/*/*"))
        block = next(root.glob("kit/**/budget/buildingblock/main.tf"))
        editor, dice, path = Editor(root), random.Random(0), files[0]
        editor.ask("wait")
        editor.edit(path, is_faulty=False)
        first = editor.megabytes()
        in_tenant: list[float] = []
        in_block: list[float] = []
        for number in range(args.edits):
            if number % BLOCK_PERIOD == BLOCK_PERIOD // 2:
                in_block.append(editor.edit(block, is_faulty=False))
                continue
            # Every other edit mends the fault that the one before has made.
            path = dice.choice(files) if len(in_tenant) % 2 == 0 else path
            in_tenant.append(editor.edit(path, is_faulty=len(in_tenant) % 2 == 0))
        last = editor.megabytes()
        editor.close()

    slow, worst = statistics.quantiles(in_tenant, n=20)[-1], max(in_block)
    print(f"An edit in one tenant: {slow:.3f} CPU s at the 95th percentile, 1/{whole / slow:.0f}")
    print(f"An edit in a block: at most {worst:.2f} CPU s, {worst / whole:.2f} times")
    print(f"Memory: {first:.0f} MB, then {last:.0f} MB after the edits, {last / first:.2f} times")


if __name__ == "__main__":
    main()
