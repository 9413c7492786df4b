"""Each AWS backplane grants what its block calls on moto, and says why it grants anything else.

A block needs one file, `recorded/BLOCK.tf`. It calls the block with the provider alias of its
tenant template, and makes whatever else that takes with the default provider, which is not judged.
`local.backplane` has the backplane's outputs. `var.updated` turns true after the first apply.

With RECORDINGS set to a folder, the test also writes each block's actions there.
"""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from authorization import ACCOUNT, Account
from harness import KIT, MOTO_PROVIDER, Module, Moto, Sandbox, blocks
from iam import Request, Statement, allows, granted_actions, listed, matches, without
from providers import Relays
from recorder import Call, Recorder, record
from test_aws_account import new_organization

BLOCKS = sorted(folder.name for folder in KIT.glob("aws/buildingblocks/*"))
ROOTS = Path(__file__).with_name("recorded")
READING = re.compile(r"\w+:(Describe|Get|List|View).*")

PRINCIPALS = {
    "principal_ids": [f"arn:aws:iam::{ACCOUNT}:role/automation"],
    "plan_principal_ids": [f"arn:aws:iam::{ACCOUNT}:role/plan"],
}

SHARED_CODE = """
variable "updated" {
  type = bool
}

locals {
  backplane = jsondecode(file("backplane.json"))
  tags      = var.updated ? { second = "yes" } : { first = "yes" }
}
"""


@dataclass(frozen=True)
class Backplane:
    outputs: dict[str, Any]
    # By the name of the resource: deploy, plan and boundary.
    policies: dict[str, list[Statement]]


@pytest.fixture
def recorder(moto: Moto, relays: Relays) -> Iterator[Recorder]:
    with record(moto) as recorder, relays.by_name["aws"].configurable(recorder.moto.env):
        yield recorder


@pytest.mark.parametrize("block", BLOCKS)
def test_the_backplane_suffices(
    sandbox: Sandbox, moto: Moto, recorder: Recorder, block: str
) -> None:
    backplane = deploy_backplane(sandbox, moto, block)
    live(tenant(sandbox, recorder, block, backplane), recorder)

    account = Account()
    judged = [(call, request) for call in recorder.calls for request in account.requests(call)]
    judged = [(call, request) for call, request in judged if call.role]
    save(block, judged)
    planning = [request for call, request in judged if call.phase.endswith("plan")]
    applying = [request for call, request in judged if not call.phase.endswith("plan")]

    assert {(call.phase.endswith("plan"), call.role) for call, _ in judged} == {
        (True, backplane.outputs["plan_role_arn"]),
        (False, backplane.outputs["deploy_role_arn"]),
    }
    deploy, plan = backplane.policies["deploy"], backplane.policies["plan"]
    assert denied(deploy, applying + planning) == set()
    assert denied(plan, planning) == set()
    assert denied(backplane.policies.get("boundary", []), handed_on(recorder.calls)) == set()

    # The account backplane's own test shows that the role which it may assume only reads.
    writing = {action for action in granted_actions(plan) if not READING.fullmatch(action)}
    assert writing == ({"sts:AssumeRole"} if block == "account" else set())

    if session_policy := backplane.outputs.get("session_policy"):
        assert denied(json.loads(session_policy)["Statement"], applying + planning) == set()
        assert denied(plan_role_in_a_tenants_account(), planning) == set()

    check_each_grant(block, deploy, applying + planning)


def check_each_grant(block: str, policy: list[Statement], requests: list[Request]) -> None:
    code = (KIT / "aws/buildingblocks" / block / "backplane/permissions.tf").read_text()
    commented = re.findall(r"^([^#\n]+)# \w", code, re.MULTILINE)
    explained = {action for line in commented for action in re.findall(r'"(\w+:[\w*]+)"', line)}
    unused = set()
    for action in granted_actions(policy):
        if using := [request for request in requests if matches(action, request.action)]:
            assert denied(without(policy, action), using), f"another grant covers {action}"
        else:
            unused.add(action)
    assert sorted(unused - explained) == [], "remove these, or end their lines with the reason"


def denied(policy: list[Statement], requests: list[Request]) -> set[str]:
    return {f"{own.action} on {own.resource}" for own in requests if not allows(policy, own)}


def handed_on(calls: list[Call]) -> list[Request]:
    """What the block grants to roles of its own, which the boundary would otherwise cut short."""
    return [
        Request(action, resource)
        for call in calls
        if call.role and call.operation == "PutRolePolicy"
        for statement in json.loads(call.parameters["PolicyDocument"])["Statement"]
        for action in listed(statement["Action"])
        for resource in listed(statement["Resource"])
    ]


def plan_role_in_a_tenants_account() -> list[Statement]:
    code = (KIT / "aws/buildingblocks/account/backplane/member_role.tf").read_text()
    actions = re.findall(r'"(.+)"', code.split("member_read_actions = [")[1].split("]")[0])
    assert all(READING.fullmatch(action) for action in actions)
    return [{"Effect": "Allow", "Action": actions, "Resource": "*"}]


def deploy_backplane(sandbox: Sandbox, moto: Moto, block: str) -> Backplane:
    inputs: dict[str, Any] = dict(PRINCIPALS)
    if block == "account":
        organization = new_organization(moto)
        inputs |= {
            "existing_permission_sets": organization["identity_center"]["permission_set_arns"],
            "tenant_parent_ids": [organization["parent_id"]],
            "allow_close": True,
        }
    module = sandbox.module(f"aws/buildingblocks/{block}/backplane", env=moto.env)
    module.write("provider.tf", MOTO_PROVIDER)
    module.init()
    module.apply(inputs)
    state = module.state()
    return Backplane(
        {name: output["value"] for name, output in state["outputs"].items()},
        {
            resource["name"]: json.loads(instance["attributes"]["policy"])["Statement"]
            for resource in state["resources"]
            if resource["type"] in ("aws_iam_policy", "aws_iam_role_policy")
            for instance in resource["instances"]
        },
    )


def tenant(sandbox: Sandbox, recorder: Recorder, block: str, backplane: Backplane) -> Module:
    root = sandbox.new_module("tenant", env=recorder.moto.env)
    template = KIT / "aws/buildingblocks" / block / "template/tenant/providers.tf"
    root.write("main.tf", (ROOTS / f"{block}.tf").read_text() + SHARED_CODE)
    root.write("providers.tf", MOTO_PROVIDER + template.read_text())
    root.write("backplane.json", json.dumps(backplane.outputs))
    settings = [variable.labels[0] for variable in blocks("variable", template)]
    root.set_variables({name: backplane.outputs[name[len(block) + 1 :]] for name in settings})
    root.init()
    return root


def live(root: Module, recorder: Recorder) -> None:
    """Applies only saved plans, as a pipeline does."""
    for phase, arguments in {
        "create": ["-var=updated=false"],
        "update": ["-var=updated=true"],
        "destroy": ["-var=updated=true", "-destroy"],
    }.items():
        recorder.phase = f"{phase} plan"
        root.tofu("plan", "-input=false", "-out=saved", *arguments)
        recorder.phase = phase
        root.tofu("apply", "-input=false", "-parallelism=40", "saved")
    assert root.state()["resources"] == []


def save(block: str, judged: list[tuple[Call, Request]]) -> None:
    if folder := os.environ.get("RECORDINGS"):
        actions = sorted({(call.phase, request.action) for call, request in judged})
        rows = [{"block": f"aws/{block}", "phase": phase, "action": own} for phase, own in actions]
        Path(folder, f"{block}.json").write_text(json.dumps(rows, indent=1))
