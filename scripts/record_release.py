#!/usr/bin/env python3
"""Record what a released heeler leaves on disk, for the tests that later releases must pass.

Usage: record_release.py HEELER OUT.json

It needs tofu and moto_server on PATH. Record again with the same release when the pinned OpenTofu
changes, as an engine applies only its own plan files.
"""

from __future__ import annotations

import base64
import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

MODULE = """variable "label" { default = "none" }
resource "terraform_data" "thing" { input = var.label }
output "id" { value = terraform_data.thing.id }
"""
SOURCE = 'terraform { source = "${get_repo_root()}/module" }\n'
NAME = "${basename(get_terragrunt_dir())}"
APPLY = "run -- apply -auto-approve"
TAGS = "--set tags.owner=shop --set tags.cost-center=1 --set tags.environment=dev"


def backend(kind: str, settings: str) -> str:
    generate = 'generate = { path = "backend.tf", if_exists = "overwrite" }'
    return f'remote_state {{\nbackend = "{kind}"\n{generate}\nconfig = {{ {settings} }}\n}}\n'


LOCAL = backend("local", f'path = "${{get_repo_root()}}/state/{NAME}.tfstate"')
S3 = backend("s3", f'bucket = "state", key = "{NAME}", use_path_style = true')


def path_hash(text: str) -> str:
    """The name that Terragrunt gives a cache folder."""
    return base64.urlsafe_b64encode(hashlib.sha1(text.encode()).digest()).decode().rstrip("=")


class Repository:
    def __init__(self, heeler: str, root: Path) -> None:
        self.program, self.root = heeler, root
        (root / ".git").mkdir(parents=True)
        self.write("module/main.tf", MODULE)

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def unit(self, name: str, config: str = "") -> None:
        self.write(f"tenants/{name}/terragrunt.hcl", SOURCE + config)

    def heeler(self, folder: str, arguments: str, killed_after: str = "") -> None:
        """With `killed_after`, heeler dies once the engine has run that command."""
        environment = {**os.environ, "PWD": str(self.root / folder)}
        if killed_after:
            engine = self.root.parent / "tofu"
            kill = f'case "$*" in "{killed_after}"*) kill -9 $PPID;; esac'
            engine.write_text(f'#!/bin/sh\ntofu "$@"\ncode=$?\n{kill}\nexit $code\n')
            engine.chmod(0o755)
            environment["TG_TF_PATH"] = str(engine)
        command = [self.program, *arguments.split()]
        ran = subprocess.run(command, cwd=self.root / folder, env=environment, check=False)
        if ran.returncode != (-9 if killed_after else 0):
            sys.exit(f"`{arguments}` ended with {ran.returncode}")

    def files(self) -> dict[str, str | dict[str, str]]:
        """Each file, with names for the root and for the hashes that are made from it."""
        names = {str(self.root): "<root>", path_hash(f"file://{self.root}/module"): "<source>"}
        for unit in ("a", "b"):
            names[path_hash(f"{self.root}/tenants/{unit}")] = f"<store-{unit}>"

        def portable(text: str) -> str:
            for real, name in names.items():
                text = text.replace(real, name)
            return text

        files: dict[str, str | dict[str, str]] = {}
        for path in sorted(path for path in self.root.rglob("*") if path.is_file()):
            name = portable(str(path.relative_to(self.root)))
            if path.suffix == ".tfplan":
                files[name] = {"hex": path.read_bytes().hex()}
            elif path.name != ".heeler.lock" and not name.startswith(".git/"):
                files[name] = portable(path.read_text(encoding="utf-8"))
        return files


def cached_state(repository: Repository) -> None:
    repository.unit("a")
    for arguments in (APPLY, "run -- workspace new dev", APPLY):
        repository.heeler("tenants/a", arguments)


def local_backend(repository: Repository) -> None:
    repository.unit("a", LOCAL)
    repository.heeler("tenants/a", APPLY)


def killed_migration(repository: Repository) -> None:
    repository.unit("a")
    repository.heeler("tenants/a", APPLY)
    repository.unit("a", LOCAL)
    repository.heeler("tenants/a", APPLY, killed_after="state pull")


def killed_move(repository: Repository) -> None:
    local_backend(repository)
    repository.heeler(".", "tenant move a b", killed_after="state push")


def killed_move_in_s3(repository: Repository) -> None:
    repository.unit("a", S3)
    repository.heeler("tenants/a", APPLY)
    repository.heeler(".", "tenant move a b", killed_after="state push")


def saved_plan(repository: Repository) -> None:
    for unit in ("a", "b"):
        repository.unit(unit)
        repository.heeler(f"tenants/{unit}", APPLY)
    repository.unit("a", 'inputs = { label = "planned" }\n')
    repository.heeler(".", "plan --out plan")


def saved_destroy(repository: Repository) -> None:
    repository.unit("a")
    repository.heeler("tenants/a", APPLY)
    extra = 'extra_arguments "x" {\ncommands = ["plan"]\narguments = ["-destroy"]\n}'
    config = SOURCE.replace("{ ", "{\n").replace(" }", f"\n{extra}\n}}")
    repository.write("tenants/a/terragrunt.hcl", config + "prevent_destroy = true\n")
    repository.heeler(".", "plan --out plan")


def scaffold(repository: Repository, platform: str, *additions: str) -> None:
    """Leaves out of the kit what neither a deploy nor `check` needs, to keep the record short."""
    shutil.rmtree(repository.root / "module")
    for arguments in ("init", "foundation new dev", f"platform new lab {platform}"):
        repository.heeler(".", arguments)
    repository.heeler(".", "tenant new shop")
    for addition in additions:
        repository.heeler(".", f"tenant add shop {addition}")
    shutil.rmtree(repository.root / ".heeler-originals")
    for path in repository.root.glob("kit/**/*"):
        if path.name.endswith((".svg", ".tftest.hcl")):
            path.write_text("", encoding="utf-8")
        elif path.name == "README.md":
            start = path.read_text(encoding="utf-8").partition("\n---\n")
            path.write_text(start[0] + start[1], encoding="utf-8")


def local_tenant(repository: Repository) -> None:
    scaffold(
        repository,
        "--type local",
        f"local/tenant --set name=shop --set admins.team=team@example.com {TAGS}",
        "local/spoke-network --set address_space=10.1.0.0/24",
        "local/budget --isolated --set monthly_budget_amount=500 --set contact_emails=a@example.com",
    )


def aws_tenant(repository: Repository) -> None:
    cluster = (
        "aws/consul-cluster --set vpc_id=vpc-1 --set subnet_ids=subnet-1"
        " --set ami_id=ami-12c6146b --set instance_type=t3.small"
    )
    scaffold(
        repository,
        "--type aws --account-id 111122223333 --region eu-west-1",
        "aws/account --set account_name=Shop --set email=shop@example.com --set parent_id=r-abcd"
        f" --set admins.leads=11111111-2222-3333-4444-555555555555 {TAGS}",
        f"{cluster} --set cluster_name=shop",
        f"{cluster} --set cluster_name=apart --name apart --isolated",
    )


SCENES: list[Callable[[Repository], None]] = [
    cached_state,
    local_backend,
    killed_migration,
    killed_move,
    killed_move_in_s3,
    saved_plan,
    saved_destroy,
    local_tenant,
    aws_tenant,
]


def start_moto() -> subprocess.Popen[bytes]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    os.environ.update(
        AWS_ENDPOINT_URL=url,
        AWS_ACCESS_KEY_ID="test",
        AWS_SECRET_ACCESS_KEY="test",
        AWS_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
    )
    command = ["moto_server", "-H", "127.0.0.1", "-p", str(port)]
    moto = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    for _ in range(120):
        try:
            urllib.request.urlopen(urllib.request.Request(f"{url}/state", method="PUT"))
        except OSError:
            time.sleep(0.5)
        else:
            return moto
    moto.kill()
    sys.exit("moto did not start")


def main() -> None:
    heeler, out = shutil.which(sys.argv[1]) or sys.exit("no such program"), Path(sys.argv[2])
    moto, recorded = start_moto(), {}
    try:
        for scene in SCENES:
            with tempfile.TemporaryDirectory() as scratch:
                repository = Repository(os.path.abspath(heeler), Path(scratch).resolve() / "repo")
                scene(repository)
                recorded[scene.__name__] = repository.files()
    finally:
        moto.kill()
    out.write_text(json.dumps(recorded, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
