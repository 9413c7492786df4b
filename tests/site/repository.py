"""A scratch repository, and the heeler that `cargo build` made."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
PROGRAMS = PROJECT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"

TENANTS = "foundations/demo/platforms/local/tenants"
BUDGET = "kit/local/buildingblocks/budget/buildingblock"


class Repository:
    """Starts as the example."""

    def __init__(self, outer: Path) -> None:
        assert (PROGRAMS / "heeler").is_file(), f"{PROGRAMS} has no heeler; run scripts/test"
        self.root = outer / "repository"
        self.root.mkdir()
        self.env = {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}", "HOME": str(outer)}
        self.shell("heeler init --example")

    def attempt(self, command: str) -> subprocess.CompletedProcess[str]:
        """Runs text as if it were pasted into a terminal."""
        return subprocess.run(
            ["sh", "-c", command],
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )

    def shell(self, command: str) -> str:
        """Gives the output of a command that must succeed."""
        result = self.attempt(command)
        assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
        return result.stdout

    def report(self, command: str) -> Any:
        """What a command of heeler gives as JSON, whatever its exit code."""
        return json.loads(self.attempt(f"heeler {command} --format json").stdout)

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def read(self, path: str) -> str:
        return (self.root / path).read_text(encoding="utf-8")

    def site(self) -> Path:
        self.shell("heeler foundation docs")
        return self.root / "_site"
