"""The AWS and Azure templates, unedited, under Terragrunt."""

import http.client
import json
import re
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

from harness import Moto, Sandbox, terragrunt, validate_units

ACCOUNT, WORKLOAD_ACCOUNT = "123456789012", "444455556666"
TEAM = f"arn:aws:iam::{ACCOUNT}:role/platform-team"
PLANNER = f"arn:aws:iam::{ACCOUNT}:role/prod-aws-plan"
BUCKET = f"prod-aws-tfstate-{ACCOUNT}"

AWS_FRONT_MATTER = f"""\
---
name: AWS
type: aws
principals: ["{TEAM}"]
aws:
  accountId: "{ACCOUNT}"
  accountAccessRole: OrganizationAccountAccessRole
  region: us-east-1
  workloadAccountId: "{WORKLOAD_ACCOUNT}"
---
"""

AZURE_FRONT_MATTER = """\
---
name: Azure
type: azure
azure:
  aadTenantId: 11111111-1111-4111-8111-111111111111
  subscriptionId: 22222222-2222-4222-8222-222222222222
  location: westeurope
---
"""

# The account backplane is missing, as moto cannot manage permission sets.
ACCOUNT_OF_BACKPLANE = {
    "budget-alert": ACCOUNT,
    "ci-identity": WORKLOAD_ACCOUNT,
    "consul-cluster": WORKLOAD_ACCOUNT,
    "ecs-service": WORKLOAD_ACCOUNT,
    "helix-core": WORKLOAD_ACCOUNT,
    "vpc": WORKLOAD_ACCOUNT,
}


def stored_state(moto: Moto, unit: str) -> Any:
    """Reads a unit's state from the bucket. moto asks for a signature, and checks none."""
    scope = "test/20250101/us-east-1/s3/aws4_request"
    signature = f"AWS4-HMAC-SHA256 Credential={scope}, SignedHeaders=host, Signature=0"
    with closing(http.client.HTTPConnection(urlsplit(moto.url).netloc, timeout=120)) as server:
        server.request("GET", f"/{BUCKET}/{unit}.tfstate", headers={"Authorization": signature})
        response = server.getresponse()
        body = response.read()
    assert response.status == 200, body
    return json.loads(body)


def test_azure_units_are_valid_before_the_bootstrap(sandbox: Sandbox) -> None:
    validate_units(sandbox, sandbox.scaffold("azure", AZURE_FRONT_MATTER))


def test_aws_units_are_valid_before_the_bootstrap(sandbox: Sandbox, moto: Moto) -> None:
    validate_units(sandbox, sandbox.scaffold("aws", AWS_FRONT_MATTER), moto.env)


def test_aws_moves_into_its_store_and_deploys_its_backplanes(sandbox: Sandbox, moto: Moto) -> None:
    platform = sandbox.scaffold("aws", AWS_FRONT_MATTER)

    def run(unit: str, *arguments: str, check: bool = True) -> str:
        result = terragrunt(
            sandbox, platform / unit, "run", "--", *arguments, env=moto.env, check=check
        )
        assert check or result.returncode != 0
        return result.stdout + result.stderr

    run("bootstrap", "apply", "-auto-approve")
    assert f'bucket: "{BUCKET}"' in (platform / "tfstates-config.yml").read_text()
    run("bootstrap", "init", "-migrate-state", "-force-copy")
    automation = stored_state(moto, "bootstrap")["outputs"]["principal_id"]["value"]
    assert automation == f"arn:aws:iam::{ACCOUNT}:role/prod-aws-automation"
    assert "prevent_destroy" in run("bootstrap", "destroy", "-auto-approve", check=False)

    for block, account in ACCOUNT_OF_BACKPLANE.items():
        unit = f"buildingblocks/{block}/backplane"
        run(unit, "apply", "-auto-approve")
        state = stored_state(moto, unit)
        roles = {
            resource["name"]: resource["instances"][0]["attributes"]
            for resource in state["resources"]
            if resource["type"] == "aws_iam_role"
        }
        role = roles["deploy"]
        (trust,) = json.loads(role["assume_role_policy"])["Statement"]
        assert role["arn"] == f"arn:aws:iam::{account}:role/prod-aws-{block}"
        assert {automation, TEAM} <= set(trust["Principal"]["AWS"])
        assert PLANNER not in trust["Principal"]["AWS"]
        assert PLANNER in roles["plan"]["assume_role_policy"]
        assert not re.search(r":(secret:|parameter/)\*", json.dumps(state))
        assert role["arn"] in state["outputs"]["config_tf"]["value"]

        assert "passed, 0 failed." in run(f"buildingblocks/{block}/test", "test")
