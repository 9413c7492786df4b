"""What every module of the hub must satisfy, and what Google's test files cannot assert."""

import json
import re
import shutil
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest
from harness import KIT, Module, Sandbox, blocks, terragrunt, validate_units
from providers import CLOUD_PROVIDERS

SUBSCRIPTION = "22222222-2222-4222-8222-222222222222"


def find(*patterns: str) -> list[str]:
    """Folders of the hub, sorted so that every xdist worker collects the same tests."""
    folders = {path for pattern in patterns for path in KIT.glob(pattern) if path.is_dir()}
    return sorted(folder.relative_to(KIT).as_posix() for folder in folders)


PLATFORM_MODULES = find("*/bootstrap", "*/organization")
BUILDING_BLOCKS = find("*/buildingblocks/*")
EXAMPLES = find("*/examples/*")
BLOCK_MODULES = [f"{block}/buildingblock" for block in BUILDING_BLOCKS]
BACKPLANES = [f"{block}/backplane" for block in BUILDING_BLOCKS]
# Roots that call a block with ids that are unknown in the first plan.
CALLERS = find("*/buildingblocks/*/buildingblock/tests/*")
# One without tests of its own is validated and tested through the block that calls it.
NESTED_MODULES = [
    path.removesuffix("/tests") for path in find("*/buildingblocks/*/buildingblock/modules/*/tests")
]

# A test's state is gone when it ends, so a last run hands config_tf to a module that saves it.
SAVING_MODULE = """\
variable "text" {
  type = string
}

resource "terraform_data" "file" {
  provisioner "local-exec" {
    command     = "printenv TEXT > saved_config_tf"
    environment = { TEXT = var.text }
  }
}
"""
SAVING_RUN = """
run "save_config_tf" {
  module {
    source = "./save"
  }

  variables {
    text = run.%s.config_tf
  }
}
"""


def sources(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.tf"))


def tftest_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("tests/*.tftest.hcl"))


def cloud_providers(folder: Path) -> set[str]:
    text = "".join(file.read_text() for file in sources(folder))
    return {provider for provider in CLOUD_PROVIDERS if f'"hashicorp/{provider}"' in text}


def validate_and_test(module: Module, *arguments: str) -> None:
    # Checked first, as a real provider would go looking for credentials and for its cloud.
    for file in tftest_files(module.path):
        mocked = {mock.labels[0] for mock in blocks("mock_provider", file)}
        assert cloud_providers(module.path) <= mocked, f"{file.name} must mock every cloud provider"
        assert '"./tests/' not in file.read_text(), "a mock cannot replace a child's provider block"
    module.init("-backend=false")
    module.validate()
    module.test(*arguments)


def test_the_hub_has_modules() -> None:
    assert PLATFORM_MODULES and BUILDING_BLOCKS and EXAMPLES


@pytest.mark.parametrize(
    "path", PLATFORM_MODULES + BLOCK_MODULES + NESTED_MODULES + CALLERS + EXAMPLES
)
def test_module_is_valid_and_passes_its_tests(sandbox: Sandbox, path: str) -> None:
    validate_and_test(sandbox.module(path))


@pytest.mark.parametrize("block", BUILDING_BLOCKS)
def test_backplane_passes_its_tests_and_configures_its_block(sandbox: Sandbox, block: str) -> None:
    backplane = sandbox.module(f"{block}/backplane")
    config_test = backplane.path / "tests/config_tf.tftest.hcl"
    last_run = blocks("run", config_test)[-1].labels[0]
    config_test.write_text(config_test.read_text() + SAVING_RUN % last_run)
    backplane.write("save/main.tf", SAVING_MODULE)
    validate_and_test(backplane)

    root = sandbox.module(f"{block}/buildingblock")
    config = root.path / "config.tf"
    shutil.copy(backplane.path / "saved_config_tf", config)
    assert not re.search(r'^\s*backend\s+"', config.read_text(), re.MULTILINE)
    configured = {provider.labels[0] for provider in blocks("provider", config)}
    assert cloud_providers(root.path) <= configured

    # As in a test unit. Its inputs give config_tf's own variables, all of them subscription ids.
    own_variables = [variable.labels[0] for variable in blocks("variable", config)]
    validate_and_test(root, *(f"-var={name}={SUBSCRIPTION}" for name in own_variables))


@pytest.mark.parametrize("block", BUILDING_BLOCKS)
def test_block_is_valid_in_a_tenant(sandbox: Sandbox, block: str) -> None:
    """Calls the block as `heeler tenant add` does, with the providers of its template."""
    name = Path(block).name.replace("-", "_")
    folder = KIT / block / "buildingblock"
    template = KIT / block / "template/tenant/providers.tf"
    tenant = sandbox.new_module("tenant")
    arguments = [f'source = "../kit/{block}/buildingblock"']

    if cloud_providers(folder) or template.exists():
        assert not blocks("terraform", template)
        for variable in blocks("variable", template):
            assert variable.labels[0].startswith(f"{name}_")
            assert variable.attribute("type") and variable.attribute("description"), variable
        shutil.copy(template, tenant.path / f"{name}_providers.tf")
        arguments.append(f"providers = {{ {', '.join(provider_mappings(name, template))} }}")

    required = [
        variable.labels[0]
        for variable in blocks("variable", *sources(folder))
        if variable.attribute("default") is None
    ]
    arguments += [f"{variable} = var.given_{variable}" for variable in required]
    declarations = [f'variable "given_{variable}" {{}}' for variable in required]
    tenant.write("main.tf", "\n".join([*declarations, f'module "{name}" {{', *arguments, "}\n"]))
    tenant.init("-backend=false")
    tenant.validate()


@pytest.mark.parametrize("folder", find("*/buildingblocks/*/template/inside"))
def test_block_is_valid_inside_a_tenants_account(sandbox: Sandbox, folder: str) -> None:
    root = sandbox.module(folder.replace("template/inside", "buildingblock"))
    shutil.copy(KIT / folder / "providers.tf", root.path / "inside_providers.tf")
    root.init("-backend=false")
    root.validate()


def provider_mappings(block_name: str, template: Path) -> list[str]:
    mappings = []
    for provider in blocks("provider", template):
        kind = provider.labels[0]
        alias = re.fullmatch(rf'"({block_name}(?:_(\w+))?)"', provider.attribute("alias") or "")
        assert alias, f"the alias of {kind} must be {block_name} or {block_name}_ALIAS"
        inside_block = f"{kind}.{alias[2]}" if alias[2] else kind
        mappings.append(f"{inside_block} = {kind}.{alias[1]}")
    return mappings


@pytest.mark.parametrize("path", PLATFORM_MODULES + BACKPLANES + BLOCK_MODULES + EXAMPLES)
def test_module_is_documented(path: str) -> None:
    readme = (KIT / path / "README.md").read_text()
    front_matter = re.match(r"---\n(.*?\n)---\n", readme, re.DOTALL)
    assert front_matter, "the README must start with front matter"
    assert {"name", "summary"} <= set(re.findall(r"^(\w+):", front_matter[1], re.MULTILINE))
    assert re.search(r"<!-- BEGIN_TF_DOCS -->.*<!-- END_TF_DOCS -->\n\Z", readme, re.DOTALL)
    assert path not in BLOCK_MODULES or re.search(r"^placement: ", front_matter[1], re.MULTILINE)
    for variable in blocks("variable", *sources(KIT / path)):
        assert variable.attribute("type") and variable.attribute("description"), variable
    for output in blocks("output", *sources(KIT / path)):
        assert output.attribute("description"), output


@pytest.mark.parametrize("block", BUILDING_BLOCKS)
def test_block_keeps_the_contract(block: str) -> None:
    folder = KIT / block
    files = [*folder.glob("buildingblock/*.tf"), *folder.glob("buildingblock/modules/*/*.tf")]
    assert not blocks("provider", *files)
    for file in files:
        assert not re.search(r'^\s*(backend|provisioner) "', file.read_text(), re.MULTILINE), file
    for call in blocks("module", *files):
        assert (call.attribute("source") or "").startswith('"./'), call

    backplane = sources(folder / "backplane")
    assert {("name",), ("principal_ids",)} <= {v.labels for v in blocks("variable", *backplane)}
    outputs = {output.labels[0]: output for output in blocks("output", *backplane)}
    assert outputs["config_tf"].attribute("sensitive") == "true"

    icon = ElementTree.parse(folder / "buildingblock/icon.svg").getroot()
    assert icon.tag == "{http://www.w3.org/2000/svg}svg"
    assert (folder / "backplane/template/platform-module/terragrunt.hcl").is_file()
    assert (folder / "template/test/terragrunt.hcl").is_file()


def test_the_hub_holds_no_working_files() -> None:
    assert [*KIT.rglob(".terra*"), *KIT.rglob("*.tfstate*")] == []


GOOGLE_FRONT_MATTER = """\
---
name: Google
type: gcp
gcp:
  organization: "42"
  project: seed-project
  region: europe-west1
  billingAccount: 012345-6789AB-CDEF01
  folder: "123"
---
"""


def scaffold_google(sandbox: Sandbox, name: str = "google") -> Path:
    """Copies the templates to their places, and adds a tenant that needs no provider."""
    platform = sandbox.scaffold("gcp", GOOGLE_FRONT_MATTER, name)
    tenant = Module(platform / "tenants/shop", sandbox.env)
    tenant.write("main.tf", 'resource "terraform_data" "shop" {}\n')
    tenant.write("terragrunt.hcl", 'include { path = find_in_parent_folders("platform.hcl") }\n')
    return platform


def render(sandbox: Sandbox, unit: Path) -> Any:
    """Evaluates a unit. One with no dependency does not start the engine, nor reach its backend."""
    return json.loads(terragrunt(sandbox, unit, "render", "--json").stdout)


def test_google_units_are_valid_before_the_bootstrap(sandbox: Sandbox) -> None:
    platform = scaffold_google(sandbox)
    validate_units(sandbox, platform)

    (working_directory,) = platform.glob("bootstrap/.terragrunt-cache/*/*/kit/gcp/bootstrap")
    config_path = render(sandbox, platform / "bootstrap")["inputs"]["config_path"]
    assert (working_directory / config_path).resolve() == platform / "tfstates-config.yml"
    assert f"{sandbox.root}/.state/" in (working_directory / "backend.tf").read_text()


def test_google_units_keep_state_only_in_the_bucket(sandbox: Sandbox) -> None:
    platform = scaffold_google(sandbox)
    tenant = platform / "tenants/shop"
    terragrunt(sandbox, tenant, "validate")
    refusal = terragrunt(sandbox, tenant, "apply", "-auto-approve", check=False)
    assert refusal.returncode != 0 and "deploy_the_bootstrap_first" in refusal.stderr
    assert not list(sandbox.root.rglob("*.tfstate"))

    (platform / "tfstates-config.yml").write_text("bucket: acme-state\n")
    for unit in ("bootstrap", "tenants/shop"):
        backend = render(sandbox, platform / unit)["generate"]["backend"]["contents"]
        assert f'backend "gcs" {{ bucket = "acme-state" prefix = "{unit}" }}' in " ".join(
            backend.split()
        )


def test_google_names_and_paths_survive_odd_folders(sandbox: Sandbox) -> None:
    prefixes = []
    for name in ("google", "a-long-name-for-europe", "a-long-name-for-asia", 'EU "${x}" %{y}'):
        bootstrap = render(sandbox, scaffold_google(sandbox, name) / "bootstrap")
        prefixes.append(bootstrap["inputs"]["name"])
    assert prefixes[0] == "prod-google" and len(set(prefixes)) == len(prefixes)
    assert all(re.fullmatch("[a-z][a-z0-9-]{0,18}[a-z0-9]", prefix) for prefix in prefixes)
    assert r"/EU \"$${x}\" %%{y}/" in bootstrap["generate"]["backend"]["contents"]


def test_google_project_names_the_missing_tags(sandbox: Sandbox) -> None:
    """`expect_failures` cannot see a message, so this lets the refusal through."""
    project = sandbox.module("gcp/buildingblocks/project/buildingblock")
    file = project.path / "tests/project.tftest.hcl"
    settings = file.read_text().split('\nrun "')[0]
    run = 'run "tags" {\nvariables { tags = { owner = "", cost-center = "a" } }\n}\n'
    file.write_text(f"{settings}\n{run}")
    project.init()
    refusal = project.tofu("test", check=False)
    assert "these required tags: owner, environment." in refusal.stderr


def test_google_outputs_wait_for_what_makes_them_usable() -> None:
    def output(block: str, name: str) -> str:
        file = KIT / "gcp/buildingblocks" / block / "buildingblock/outputs.tf"
        return next(output.body for output in blocks("output", file) if output.labels == (name,))

    assert "depends_on = [google_project_service.this]" in output("project", "project_id")
    assert "policy_rule.deny_egress," in output("restricted-network", "subnet_id")
    assert "policy_association.this," in output("restricted-network", "subnet_id")


def test_google_grants_are_additive_and_need_no_key() -> None:
    kinds = {resource.labels[0] for resource in blocks("resource", *KIT.glob("gcp/**/*.tf"))}
    assert "google_project_iam_member" in kinds
    assert not {kind for kind in kinds if kind.endswith(("_iam_binding", "_iam_policy", "_key"))}


def test_each_claim_names_a_control_that_the_hub_has() -> None:
    claim = re.compile(r"^  - control: (.*)$", re.MULTILINE)
    claimed = {name for file in KIT.rglob("README.md") for name in claim.findall(file.read_text())}
    controls = KIT.parent / "example/compliance"
    assert claimed and [name for name in claimed if not (controls / f"{name}.md").is_file()] == []
