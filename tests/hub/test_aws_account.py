"""The account block and the tenant example, with the real AWS provider against moto."""

import http.client
import json
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

import pytest
from harness import MOTO_PROVIDER, Moto, Sandbox

MANAGEMENT_ACCOUNT = "123456789012"
API_PREFIXES = {"organizations": "AWSOrganizationsV20161128", "sso": "SWBExternalService"}
TAGS = {"owner": "shop-team", "cost-center": "4711", "environment": "prod"}
LEADS, BACKEND, FRONTEND, AUDITORS = (f"aaaaaaaa-0000-4000-8000-00000000000{n}" for n in range(4))


def call(moto: Moto, service: str, action: str, **request: Any) -> dict[str, Any]:
    """Calls a JSON API. moto reads the service and region from the signature, and checks none."""
    scope = f"test/20250101/us-east-1/{service}/aws4_request"
    headers = {
        "Authorization": f"AWS4-HMAC-SHA256 Credential={scope}, SignedHeaders=host, Signature=0",
        "Content-Type": "application/x-amz-json-1.1",
        "X-Amz-Target": f"{API_PREFIXES[service]}.{action}",
    }
    with closing(http.client.HTTPConnection(urlsplit(moto.url).netloc, timeout=120)) as server:
        server.request("POST", "/", json.dumps(request), headers)
        response = server.getresponse()
        body = response.read()
    assert response.status == 200, body
    return json.loads(body)


@pytest.fixture
def organization(moto: Moto) -> dict[str, Any]:
    return new_organization(moto)


def new_organization(moto: Moto) -> dict[str, Any]:
    """The inputs that lead into it. The backplane cannot make permission sets on moto."""
    call(moto, "organizations", "CreateOrganization", FeatureSet="ALL")
    root = call(moto, "organizations", "ListRoots")["Roots"][0]["Id"]
    unit = call(moto, "organizations", "CreateOrganizationalUnit", ParentId=root, Name="Tenants")
    instance = call(moto, "sso", "ListInstances")["Instances"][0]["InstanceArn"]
    permission_sets = {
        role: call(moto, "sso", "CreatePermissionSet", InstanceArn=instance, Name=role)
        for role in ("admin", "user", "reader")
    }
    return {
        "parent_id": unit["OrganizationalUnit"]["Id"],
        "identity_center": {
            "instance_arn": instance,
            "permission_set_arns": {
                role: answer["PermissionSet"]["PermissionSetArn"]
                for role, answer in permission_sets.items()
            },
        },
    }


def groups_by_role(moto: Moto, identity_center: dict[str, Any], account: str) -> dict[str, set]:
    return {
        role: {
            assignment["PrincipalId"]
            for assignment in call(
                moto,
                "sso",
                "ListAccountAssignments",
                InstanceArn=identity_center["instance_arn"],
                AccountId=account,
                PermissionSetArn=permission_set,
            )["AccountAssignments"]
        }
        for role, permission_set in identity_center["permission_set_arns"].items()
    }


def test_an_account_applies_settles_and_is_destroyed(
    sandbox: Sandbox, moto: Moto, organization: dict[str, Any]
) -> None:
    block = sandbox.module("aws/buildingblocks/account/buildingblock", env=moto.env)
    block.write("provider.tf", MOTO_PROVIDER)
    block.init()
    inputs = organization | {
        "account_name": "Web shop",
        "email": "aws+shop@example.com",
        "admins": {"leads": LEADS},
        "users": {"backend": BACKEND, "frontend": FRONTEND},
        "readers": {"auditors": AUDITORS},
        "tags": TAGS,
    }

    # `tofu test` can expect a failure, but cannot read its message.
    block.set_variables(inputs | {"tags": {"owner": "shop-team", "environment": " "}})
    refusal = block.tofu("plan", "-input=false", check=False)
    assert refusal.returncode == 1
    assert "Give a value to these tags: cost-center, environment." in refusal.stderr

    block.set_variables(inputs | {"parent_id": "ou-none-00000000"})
    refusal = block.tofu("apply", "-input=false", "-auto-approve", check=False)
    assert "for parent (ou-none-00000000)" in refusal.stderr
    assert len(call(moto, "organizations", "ListAccounts")["Accounts"]) == 1

    block.apply(inputs)
    outputs = block.outputs()
    account = outputs["account_id"]
    parents = call(moto, "organizations", "ListParents", ChildId=account)["Parents"]
    tags = call(moto, "organizations", "ListTagsForResource", ResourceId=account)["Tags"]
    assert [parent["Id"] for parent in parents] == [organization["parent_id"]]
    assert {tag["Key"]: tag["Value"] for tag in tags} == TAGS
    assert outputs["access_role_arn"].endswith(f"::{account}:role/OrganizationAccountAccessRole")
    assert groups_by_role(moto, organization["identity_center"], account) == {
        "admin": {LEADS},
        "user": {BACKEND, FRONTEND},
        "reader": {AUDITORS},
    }

    assert block.changes() == []

    # Only the removed entry goes. A new role name neither replaces the account nor is reported.
    plan = block.plan(inputs | {"users": {"frontend": FRONTEND}, "access_role_name": "Renamed"})
    actions = {entry["address"]: entry["change"]["actions"] for entry in plan["resource_changes"]}
    assert {address: action for address, action in actions.items() if action != ["no-op"]} == {
        'aws_ssoadmin_account_assignment.this["user/backend"]': ["delete"]
    }
    assert plan["output_changes"]["access_role_arn"]["actions"] == ["no-op"]

    block.destroy()
    accounts = call(moto, "organizations", "ListAccounts")["Accounts"]
    assert [remaining["Id"] for remaining in accounts] == [MANAGEMENT_ACCOUNT]
    assert not any(groups_by_role(moto, organization["identity_center"], account).values())


def test_the_tenant_example_plans_before_its_account_exists(
    sandbox: Sandbox, moto: Moto, organization: dict[str, Any]
) -> None:
    tenant = sandbox.module("aws/examples/tenant", env=moto.env)
    tenant.init()
    roles = f"arn:aws:iam::{MANAGEMENT_ACCOUNT}:role"
    changes = tenant.changes(
        organization
        | {
            "region": "us-east-1",
            "deploy_role_arns": {"account": f"{roles}/account", "budget_alert": f"{roles}/budget"},
            "group_ids": {"leads": LEADS, "developers": BACKEND, "auditors": AUDITORS},
        }
    )
    assert {change["address"] for change in changes} == {
        "module.account.aws_organizations_account.this",
        'module.account.aws_ssoadmin_account_assignment.this["admin/leads"]',
        'module.account.aws_ssoadmin_account_assignment.this["user/developers"]',
        'module.account.aws_ssoadmin_account_assignment.this["reader/auditors"]',
        "module.budget_alert.aws_budgets_budget.this",
        "module.budget_alert.time_static.start",
    }
