"""What the Azure and Google modules must satisfy together, and their test files cannot assert."""

import json
import re
from pathlib import Path

import pytest
from harness import KIT, Sandbox, blocks

BACKPLANES = sorted(
    folder.relative_to(KIT).as_posix()
    for cloud in ("azure", "gcp")
    for folder in KIT.glob(f"{cloud}/buildingblocks/*/backplane")
)

# By Google's list of each role's permissions, none of these can change anything.
GOOGLE_ROLES_THAT_READ = {
    "roles/billing.viewer",
    "roles/browser",
    "roles/compute.viewer",
    "roles/dns.reader",
    "roles/iam.serviceAccountViewer",
    "roles/iam.workloadIdentityPoolViewer",
    "roles/monitoring.notificationChannelViewer",
    "roles/serviceusage.serviceUsageConsumer",
    "roles/serviceusage.serviceUsageViewer",
}


def rights_of_planners(main: Path) -> list[str]:
    """The actions and roles of each grant that is made for `plan_principal_ids`."""
    resources = {".".join(block.labels): block for block in blocks("resource", main)}
    rights = []
    for grant in resources.values():
        if "plan" not in (grant.attribute("for_each") or ""):
            continue
        if role := grant.attribute("role_definition_id"):
            definition = resources[role.removesuffix(".role_definition_resource_id")]
            rights += re.findall(r'"(Microsoft\.[^"]*)"', definition.body)
        elif grant.attribute("role") == "each.value.role":
            (roles,) = re.findall(r"plan_roles = \[(.*?)\]", main.read_text(), re.DOTALL)
            rights += re.findall(r'"([^"]*)"', roles)
        else:
            name = grant.attribute("role") or grant.attribute("role_definition_name")
            rights.append(json.loads(name or ""))
    return rights


@pytest.mark.parametrize("backplane", BACKPLANES)
def test_the_plan_identity_reaches_each_backplane_and_only_reads(backplane: str) -> None:
    unit = (KIT / backplane / "template/platform-module/terragrunt.hcl").read_text()
    assert re.search(r"plan_principal_ids += .*bootstrap\.outputs\.plan_principal_id", unit)
    assert unit.count("outputs.plan_principal_id") == 1

    rights = rights_of_planners(KIT / backplane / "main.tf")
    assert rights
    for right in rights:
        reads = right.endswith(("/read", "/exportTemplate/action")) or right == "Reader"
        assert reads or right in GOOGLE_ROLES_THAT_READ, right


def test_a_tenants_azure_provider_registers_nothing_during_a_plan(sandbox: Sandbox) -> None:
    files = [
        *KIT.glob("azure/buildingblocks/*/template/tenant/providers.tf"),
        *KIT.glob("azure/buildingblocks/*/backplane/outputs.tf"),
    ]
    setting = re.compile(r"resource_providers_to_register += (.*)")
    (expression,) = {found for file in files for found in setting.findall(file.read_text())}

    root = sandbox.new_module("root")
    root.write("main.tf", f'output "registered" {{ value = {expression} }}\n')
    assert root.plan()["output_changes"]["registered"]["after_unknown"] is True
    root.apply(None, "harness.tfplan")
    assert root.outputs() == {"registered": ["Microsoft.Network"]}
