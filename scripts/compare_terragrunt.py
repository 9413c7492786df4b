#!/usr/bin/env python3
"""Compare `find` and `render --json` of heeler and Terragrunt on a folder of configurations.

Both work on a copy, with an empty environment and an engine that has no outputs. Terragrunt runs
commands and reaches for hosts while it evaluates, so the copy lacks each file that could make it do
so. If that file is HCL and in a subfolder, the copy lacks all of that subfolder.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

UNITS = {"terragrunt.hcl", "terragrunt.hcl.json"}
CONFIGS = UNITS | {"terragrunt.stack.hcl"}
# Terragrunt evaluates none of these.
INERT = (".tf", ".tofu", ".md", ".sh", ".terraform.lock.hcl")
EFFECTS = {
    "commands": r"run_cmd|terraform_binary",
    "hooks": r"(before|after|error)_hook",
    "sops": r"sops_decrypt_file",
    "AWS": r"get_aws_|iam_role|iam_web_identity_token",
    "engine": r"\bengine\"?\s*[{:=]",
    "addresses": r"://|\b(git|hg|s3|gcs|cas)::|\bgit@|\btfr:|\b[a-z0-9-]+\.(com|org|io|net)[/:]",
}
COMMENT = re.compile(r"^\s*(#|//)[^$%\n]*$", re.MULTILINE)
ENGINE = """#!/bin/sh
case "$1" in
  *version) echo 'OpenTofu v1.11.5' ;;
  output) echo '{}' ;;
esac
"""
QUESTIONS = {"find": ["find", "--json", "--dependencies"], "render": ["render", "--json"]}


def effect_in(file: Path) -> str | None:
    if file.name.endswith(INERT) or not file.is_file():
        return None
    text = COMMENT.sub("", file.read_text(errors="replace"))
    return next((name for name, pattern in EFFECTS.items() if re.search(pattern, text)), None)


def copy_harmless(source: Path, copy: Path) -> dict[str, int]:
    """Returns how many units were left out, for each reason."""
    left_out = dict.fromkeys(EFFECTS, 0)
    for folder, folders, names in os.walk(source):
        paths = [Path(folder, name) for name in sorted(names + folders)]
        effects = {path: effect for path in paths if (effect := effect_in(path))}
        effect = next((effects[path] for path in effects if ".hcl" in path.name), None)
        if effect and Path(folder) != source:
            left_out[effect] += sum(path.name in UNITS for path in Path(folder).rglob("*"))
            folders.clear()
            continue
        for path, effect in effects.items():
            left_out[effect] += path.name in UNITS
        folders[:] = [name for name in folders if name != ".git"]
        (copy / Path(folder).relative_to(source)).mkdir(parents=True)
        for path in set(paths) - effects.keys():
            target = copy / path.relative_to(source)
            if not path.is_symlink():
                if path.is_file():
                    shutil.copyfile(path, target)
            elif path.resolve().is_relative_to(source):
                target.symlink_to(os.path.relpath(path.resolve(), path.parent))
    return left_out


def cases(copy: Path) -> Iterator[tuple[str, Path]]:
    configs = sorted(path.relative_to(copy) for path in copy.rglob("*") if path.name in CONFIGS)
    graphs = {Path(*path.parent.parts[:depth]) for path in configs for depth in (1, 2)}
    yield from (("find", folder) for folder in sorted(graphs))
    units = {path.parent for path in configs if path.name in UNITS}
    yield from (("render", folder) for folder in sorted(units))


def ask(program: list[str], question: str, folder: Path, work: Path) -> object:
    """The parsed answer, or the text of the failure."""
    environment = {"PATH": str(work / "bin"), "HOME": str(work / "home"), "TG_TF_PATH": "tofu"}
    try:
        ran = subprocess.run(
            program + QUESTIONS[question],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        answer = json.loads(ran.stdout) if ran.returncode == 0 else f"failed: {ran.stderr}"
    except (subprocess.TimeoutExpired, json.JSONDecodeError) as error:
        return f"failed: {error}"
    if question == "find" and isinstance(answer, list):
        return {
            f"{found['type']} {found['path']}": sorted(found.get("dependencies", []))
            for found in answer
        }
    return answer


def differences(theirs: object, ours: object, path: str = "") -> Iterator[str]:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key in sorted(theirs.keys() | ours.keys()):
            yield from differences(theirs.get(key, ...), ours.get(key, ...), f"{path}.{key}")
    elif theirs != ours or isinstance(theirs, bool) != isinstance(ours, bool):
        yield f"{path}: Terragrunt {theirs!r:.200}, heeler {ours!r:.400}"


def fresh_copy(source: Path, work: Path) -> dict[str, int]:
    shutil.rmtree(work / "copy", ignore_errors=True)
    left_out = copy_harmless(source, work / "copy")
    subprocess.run(["git", "init", "--quiet", work / "copy"], check=True)
    return left_out


def program(name: str) -> str:
    return os.path.abspath(shutil.which(name) or sys.exit(f"cannot find {name}"))


def record(source: Path, work: Path) -> None:
    for folder in ("bin", "home"):
        (work / folder).mkdir(parents=True)
    (work / "bin/git").symlink_to(program("git"))
    (work / "bin/tofu").write_text(ENGINE)
    (work / "bin/tofu").chmod(0o755)
    fresh_copy(source, work)
    terragrunt = [program("terragrunt")]
    answers = [
        (question, str(folder), ask(terragrunt, question, work / "copy" / folder, work))
        for question, folder in list(cases(work / "copy"))
    ]
    (work / "answers.json").write_text(json.dumps(answers))


def compare(source: Path, work: Path, heeler: list[str]) -> bool:
    left_out = fresh_copy(source, work)
    tallies = {question: {"agree": 0, "differ": 0, "Terragrunt fails": 0} for question in QUESTIONS}
    for question, folder, theirs in json.loads((work / "answers.json").read_text()):
        if isinstance(theirs, str):
            tallies[question]["Terragrunt fails"] += 1
            continue
        found = list(differences(theirs, ask(heeler, question, work / "copy" / folder, work)))
        tallies[question]["differ" if found else "agree"] += 1
        if found:
            print(f"{question} {folder}", *found[:6], sep="\n  ")
    for title, counts in [*tallies.items(), ("units left out", left_out)]:
        print(f"{title}:", ", ".join(f"{name} {count}" for name, count in counts.items()))
    return not any(counts["differ"] for counts in tallies.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the configurations, which are only read")
    parser.add_argument("work", type=Path, help="a new folder; a later run reuses its answers")
    parser.add_argument("heeler", nargs="?", help="the binary; without it, only record")
    arguments = parser.parse_args()
    source, work = arguments.folder.resolve(), arguments.work.resolve()
    if not (work / "answers.json").exists():
        if work.exists():
            sys.exit(f"{work} exists, and holds no answers")
        record(source, work)
    if arguments.heeler is None:
        return 0
    return 0 if compare(source, work, [program(arguments.heeler), "terragrunt"]) else 1


if __name__ == "__main__":
    sys.exit(main())
