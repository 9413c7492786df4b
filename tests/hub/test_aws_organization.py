"""The organization module, with the real AWS provider against moto."""

import boto3
from harness import MOTO_PROVIDER, Moto, Sandbox


def test_the_organization_applies_settles_and_is_destroyed(sandbox: Sandbox, moto: Moto) -> None:
    keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
    api = boto3.client("organizations", "us-east-1", endpoint_url=moto.url, **keys)
    api.create_organization(FeatureSet="ALL")
    (root,) = api.list_roots()["Roots"]
    if not root["PolicyTypes"]:
        api.enable_policy_type(RootId=root["Id"], PolicyType="SERVICE_CONTROL_POLICY")
    api.enable_aws_service_access(ServicePrincipal="cloudtrail.amazonaws.com")
    module = sandbox.module("aws/organization", env=moto.env)
    module.write("provider.tf", MOTO_PROVIDER)
    module.init()

    module.apply({"name": "prod", "allowed_regions": ["us-east-1"], "force_destroy": True})
    outputs = module.outputs()
    units = api.list_organizational_units_for_parent(ParentId=outputs["top_unit_id"])
    assert {unit["Name"]: unit["Id"] for unit in units["OrganizationalUnits"]} == outputs[
        "unit_ids"
    ]
    policies = api.list_policies_for_target(
        TargetId=outputs["top_unit_id"], Filter="SERVICE_CONTROL_POLICY"
    )
    assert "prod-guardrails" in [policy["Name"] for policy in policies["Policies"]]
    assert module.changes() == []

    module.destroy()
    assert (
        api.list_organizational_units_for_parent(ParentId=root["Id"])["OrganizationalUnits"] == []
    )
