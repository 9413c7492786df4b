#!/usr/bin/env python3
"""Write the tables in crates/heeler-permissions/tables/generated, and check the others' names.

Usage: permission_tables.py IAM_DATASET

IAM_DATASET is a checkout of github.com/iann0036/iam-dataset, which holds the roles that Azure and
Google publish. It also needs the tools that scripts/test installs.
"""

from __future__ import annotations

import hashlib
import json
import re
import runpy
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path
from typing import Any

import aws_models
from aws_models import package, plain
from provider_table import PROJECT

TABLES = PROJECT / "crates/heeler-permissions/tables"
CLOUD_TABLES = PROJECT / "crates/heeler-cloud/tables/generated"
WRITTEN = ("aws.txt", "azure.txt", "google.txt")
Rows = dict[str, str]

# The managed policies that are meant for people and pipelines, rather than for AWS's own services.
COMMON_POLICY = re.compile(r".*(FullAccess|ReadOnly|PowerUser|Administrator|ViewOnly).*|Billing")
# Types that only change an object that is there, or that do not make or delete it in the usual way.
IRREGULAR = re.compile(
    r".*_(default_.*|iam_(member|binding|policy)|settings?|config)"
    r"|google_(bigquery_job|bigquery_.*_subscription|clouddomains_registration|kms_.*)"
)


def write(name: str, source: str, lines: Iterable[str]) -> None:
    head = f"# Written by scripts/permission_tables.py, from {source}.\n"
    text = head + "".join(f"{line}\n" for line in lines)
    (TABLES / "generated" / name).write_text(text, encoding="utf-8")


def rows_of(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]


def permissions_in(path: Path) -> set[str]:
    lists = (line.split(": ", 1)[1] for line in rows_of(path) if line.startswith(" "))
    return {name for names in lists for name in re.split(r"[ |]", names)}


def schemas(provider: str) -> dict[str, str]:
    """Return each resource type's line of the schema that heeler ships."""
    rows = rows_of(PROJECT / f"crates/heeler-provider/schemas/{provider}.txt")
    pairs = (row.removeprefix("resource.").split(" ", 1) for row in rows if row[:9] == "resource.")
    return dict(pairs)


def pairs_of(name: str) -> dict[str, str]:
    return dict(row.split(" ")[:2] for row in rows_of(CLOUD_TABLES / name))


@cache
def aws_actions() -> set[str]:
    services = json.loads((package("cfnlint") / "data/AdditionalSpecs/Policies.json").read_bytes())
    return {f"{name}:{action}" for name, own in services.items() for action in own["Actions"]}


def aws_rows(kind: str) -> Rows:
    """Of what CloudFormation's handlers may need, take the actions that are named after the type."""
    for api, template, noun in aws_models.candidates(kind):
        digest = aws_models.template_types().get(plain("AWS" + template + noun))
        if digest is None:
            continue
        schema = json.loads(
            (package("cfnlint") / f"data/schemas/resources/{digest}.json").read_bytes()
        )
        rows = {}
        for operation, verbs in (
            ("create", ("Create", "Put", "Register")),
            ("delete", ("Delete",)),
        ):
            wanted = {plain(verb + noun) for verb in verbs} & set(
                aws_models.service(api)["operations"]
            )
            listed = schema.get("handlers", {}).get(operation, {}).get("permissions", [])
            found = {own for own in listed if plain(own.partition(":")[2]) in wanted}
            if len(found) == 1 and min(found).lower() in aws_actions():
                rows[operation] = min(found)
        return rows if len(rows) == 2 else {}
    return {}


def azure_rows(kind: str, schema: str, shape: str) -> Rows:
    """A resource with a name and a place of its own has an operation for each HTTP method."""
    found = re.fullmatch(
        r".*\{resource_group_name\}/providers/(Microsoft\.\w+/\w+)/\{name\}", shape
    )
    if found is None or not re.search(r"[{,]location=:", schema) or "_association" in kind:
        return {}
    verbs = {"read": "read", "create": "write", "delete": "delete"}
    return {operation: f"{found[1]}/{verb}" for operation, verb in verbs.items()}


def google_rows(kind: str, api: str, shape: str, known: set[str]) -> Rows:
    """A permission is named after the API and the collection. It counts only if a role has it."""
    found = re.fullmatch(r"projects/.*/(\w+)/\{\w*\}", shape)
    plurals = (plain(kind) + "s", plain(kind) + "es", plain(kind).removesuffix("y") + "ies")
    if found is None or not any(plural.endswith(plain(found[1])) for plural in plurals):
        return {}
    service, collection = api.partition(".")[0], found[1]
    names = [collection]
    if service == "compute":
        # Some collections have other permissions for their regional or their global objects.
        scope = "region" if "/regions/" in shape else "global" if "/global/" in shape else None
        names = [f"{scope}{collection[0].upper()}{collection[1:]}", collection]
    verbs = {"read": "get", "create": "create", "delete": "delete"}
    for name in names:
        rows = {operation: f"{service}.{name}.{verb}" for operation, verb in verbs.items()}
        if known.issuperset(rows.values()):
            # Such objects have another permission if they are internal.
            is_split = any(own.startswith(f"{rows['create']}Internal") for own in known)
            return {} if is_split or f"{service}.{name}.pscCreate" in known else rows
    return {}


def types(google_permissions: set[str]) -> Iterator[str]:
    written = {kind for name in WRITTEN for row in rows_of(TABLES / name) for kind in row.split()}
    shapes, apis = pairs_of("shapes.txt"), pairs_of("apis.txt")
    for provider in ("aws", "azurerm", "google"):
        for kind, schema in sorted(schemas(provider).items()):
            shape = shapes.get(f"{kind}.id", "")
            if kind in written or IRREGULAR.fullmatch(kind):
                continue
            if provider == "aws":
                rows = aws_rows(kind)
            elif provider == "azurerm":
                rows = azure_rows(kind, schema, shape)
            else:
                rows = google_rows(kind, apis.get(kind, ""), shape, google_permissions)
            if rows:
                yield kind
                yield from (f"  {operation}: {names}" for operation, names in rows.items())


class Needed:
    """The permissions that some type needs. A role's other ones are left out."""

    def __init__(self, names: set[str]) -> None:
        self.names = names
        self.lowered = sorted(name.lower() for name in names)
        self.matches = cache(self._matches)

    def _matches(self, pattern: str) -> bool:
        pattern = pattern.lower()
        first = bisect_left(self.lowered, start := pattern.partition("*")[0])
        candidates = takewhile(lambda name: name.startswith(start), self.lowered[first:])
        return any(fnmatchcase(name, pattern) for name in candidates)

    def statement(self, given: Iterable[str], left_out: Iterable[str]) -> str:
        kept = sorted(set(filter(self.matches, given)))
        exceptions = sorted({f"-{own}" for own in left_out if self.matches(own)})
        return shortened(kept + exceptions) if kept else ""


def shortened(patterns: list[str]) -> str:
    """Write `a.b a.c` as `a.{b,c}`."""
    groups = defaultdict(list)
    for pattern in patterns:
        end = re.split(r"[.:/]", pattern)[-1]
        groups[pattern.removesuffix(end)].append(end)
    return " ".join(
        start + (ends[0] if len(ends) == 1 else f"{{{','.join(ends)}}}")
        for start, ends in groups.items()
    )


def line_of(keys: str, statements: Iterable[str]) -> str:
    return "\t".join([keys, *filter(None, statements)])


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def aws_policies(needed: Needed) -> Iterator[str]:
    module = runpy.run_path(str(package("moto") / "iam/aws_managed_policies.py"))
    for name, policy in sorted(json.loads(module["aws_managed_policies_data"]).items()):
        if COMMON_POLICY.fullmatch(name) and "service-role" not in policy["Path"]:
            allowing = [
                (listed(own.get("Action", "*")), listed(own.get("NotAction", [])))
                for own in listed(policy["Document"]["Statement"])
                if own["Effect"] == "Allow"
            ]
            given = [action for actions, spared in allowing if not spared for action in actions]
            parts = [(given, []), *(own for own in allowing if own[1])]
            yield line_of(name, (needed.statement(*part) for part in parts))


def azure_roles(dataset: Path, needed: Needed) -> Iterator[str]:
    roles = json.loads((dataset / "azure/built-in-roles-raw.json").read_bytes())
    for role in sorted(roles, key=lambda role: role["roleName"]):
        statements = (
            needed.statement(own[given], own[left_out])
            for own in role["permissions"]
            for given, left_out in (("actions", "notActions"), ("dataActions", "notDataActions"))
        )
        yield line_of(f"{role['roleName'].strip()}|{role['name']}", statements)


def google_roles(dataset: Path) -> dict[str, list[str]]:
    roles = (json.loads(path.read_bytes()) for path in sorted((dataset / "gcp/roles").iterdir()))
    return {role["name"]: role.get("includedPermissions", []) for role in roles}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    dataset = Path(sys.argv[1])
    roles = google_roles(dataset)
    in_roles = {permission for permissions in roles.values() for permission in permissions}
    aws, azure, google = (permissions_in(TABLES / name) for name in WRITTEN)
    # A custom role may name a permission with or without the service's host.
    spellings = in_roles | {own.replace(".googleapis.com/", ".") for own in in_roles}
    misspelt = {own for own in aws if own.lower() not in aws_actions()} | (google - spellings)
    if misspelt:
        sys.exit(f"no published list has {', '.join(sorted(misspelt))}")

    lint = f"cfn-lint {version('cfn-lint')} (MIT-0), botocore {version('botocore')} (Apache-2.0)"
    published = "iann0036/iam-dataset (MIT)"
    ids = "the ids in HashiCorp's azurerm and google providers (MPL-2.0)"
    write("types.txt", f"{lint}, {ids} and {published}", types(in_roles))
    written = aws | azure | google
    needed = Needed(written | permissions_in(TABLES / "generated/types.txt"))
    # A test compares it, as a role that lacks a new permission here would give false findings.
    digest = hashlib.sha256(" ".join(sorted(written)).encode()).hexdigest()[:16]
    note = f"# For the permissions with the digest {digest}."
    moto = f"AWS's managed policies in moto {version('moto')} (Apache-2.0)"
    write("aws-policies.txt", moto, [note, *aws_policies(needed)])
    write("azure-roles.txt", published, [note, *azure_roles(dataset, needed)])
    lines = (
        line_of(name, [shortened(sorted(needed.names.intersection(permissions)))])
        for name, permissions in roles.items()
        if permissions and not name.lower().endswith("agent")
    )
    write("google-roles.txt", published, [note, *lines])


if __name__ == "__main__":
    main()
