"""The shell script of azure/import-acr against stubs, and its Bicep module as compiled."""

import json
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from harness import KIT, Result, blocks, clean_environment, run

BLOCK = KIT / "azure/buildingblocks/import-acr"
SCRIPT = BLOCK / "buildingblock/import-image.sh"
BICEP = BLOCK / "bicep"

SETTINGS = {
    "REGISTRY_SUBSCRIPTION_ID": "22222222-2222-2222-2222-222222222222",
    "REGISTRY_RESOURCE_GROUP": "images",
    "REGISTRY_NAME": "shop01",
    "SOURCE_IMAGE": "registry.example.com/a/app:1",
    "TARGET_IMAGE": "a/app:1",
    "OVERWRITE": "false",
    "ATTEMPTS": "3",
    "RETRY_SECONDS": "10",
    "INITIAL_DELAY_SECONDS": "0",
}

SUCCESS = ""
FORBIDDEN = "ERROR: (AuthorizationFailed) The client may not import images."
TAG_EXISTS = "ERROR: (Conflict) Tag a/app:1 already exists in target registry."

# Stands in for both az and sleep. Each import takes the next answer; an empty one is a success.
STUB = """\
import json, pathlib, sys

stub = pathlib.Path(sys.argv[0])
record = stub.with_name("record.json")
state = json.loads(record.read_text())
call = [stub.name, *sys.argv[1:]]
state["calls"].append(call)
error = ""
if call[:3] == ["az", "acr", "import"]:
    error = state["answers"].pop(0)
elif call[0] == "az" and not state["target_is_visible"]:
    error = "ERROR: the specified tag does not exist."
record.write_text(json.dumps(state))
sys.exit(error or 0)
"""


@dataclass(frozen=True)
class ScriptRun:
    result: Result
    calls: list[list[str]]

    @property
    def imports(self) -> list[list[str]]:
        return [call for call in self.calls if call[:3] == ["az", "acr", "import"]]

    @property
    def steps(self) -> list[str]:
        """The imports and the waits, in order."""
        return [
            "import" if call in self.imports else " ".join(call)
            for call in self.calls
            if call in self.imports or call[0] == "sleep"
        ]


def program(name: str) -> Path:
    path = shutil.which(name)
    assert path, f"{name} is not on PATH"
    return Path(path)


def run_script(
    folder: Path, *answers: str, target_is_visible: bool = False, **settings: str
) -> ScriptRun:
    record = folder / "record.json"
    record.write_text(
        json.dumps({"calls": [], "answers": answers, "target_is_visible": target_is_visible})
    )
    for name in ("az", "sleep"):
        (folder / name).write_text(f"#!{sys.executable} -IS\n{STUB}")
        (folder / name).chmod(0o755)
    # With only the stubs on PATH, a real az is out of reach.
    env = SETTINGS | settings | {"PATH": str(folder)}
    result = run(program("bash"), SCRIPT, cwd=folder, env=env, check=False, timeout=120)
    return ScriptRun(result, json.loads(record.read_text())["calls"])


def test_script_stops_at_the_first_success(tmp_path: Path) -> None:
    script = run_script(tmp_path, SUCCESS)
    assert script.result.returncode == 0, script.result.stderr
    (call,) = script.calls
    assert " ".join(call) == (
        "az acr import --subscription 22222222-2222-2222-2222-222222222222 --name shop01"
        " --resource-group images --source registry.example.com/a/app:1 --image a/app:1"
    )


def test_script_waits_and_then_succeeds_on_a_retry(tmp_path: Path) -> None:
    script = run_script(tmp_path, FORBIDDEN, SUCCESS, INITIAL_DELAY_SECONDS="45")
    assert script.result.returncode == 0, script.result.stderr
    assert script.steps == ["sleep 45", "import", "sleep 10", "import"]


def test_script_fails_after_the_last_attempt(tmp_path: Path) -> None:
    script = run_script(tmp_path, FORBIDDEN, FORBIDDEN, FORBIDDEN, RETRY_SECONDS="7")
    assert script.result.returncode == 1
    assert script.steps == ["import", "sleep 7", "import", "sleep 7", "import"]
    assert f"Attempt 3 of 3 failed: {FORBIDDEN}" in script.result.stderr
    assert "Imported" not in script.result.stdout


@pytest.mark.parametrize(
    ("answer", "target_is_visible"),
    [
        pytest.param(TAG_EXISTS, False, id="behind a firewall"),
        pytest.param("ERROR: (InvalidParameters) manifest unknown", True, id="source has gone"),
    ],
)
def test_script_accepts_a_tag_that_is_already_there(
    tmp_path: Path, answer: str, target_is_visible: bool
) -> None:
    script = run_script(tmp_path, answer, target_is_visible=target_is_visible)
    assert script.result.returncode == 0, script.result.stderr
    assert script.steps == ["import"]
    assert "a/app:1 is already in shop01" in script.result.stdout


def test_script_does_not_settle_for_the_old_tag_when_overwriting(tmp_path: Path) -> None:
    script = run_script(
        tmp_path, TAG_EXISTS, target_is_visible=True, OVERWRITE="true", ATTEMPTS="1"
    )
    assert script.result.returncode == 1
    assert script.steps == ["import"]
    assert script.imports[0][-1] == "--force"


@pytest.mark.parametrize("name", ["REGISTRY_RESOURCE_GROUP", "SOURCE_IMAGE", "TARGET_IMAGE"])
def test_script_passes_text_as_text(tmp_path: Path, name: str) -> None:
    text = "two words * 'single' \"double\" $PATH $(echo x)\nline"
    script = run_script(tmp_path, SUCCESS, target_is_visible=False, **{name: text})
    assert text in script.imports[0]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SOURCE_IMAGE", ""),
        ("ATTEMPTS", "0"),
        ("ATTEMPTS", "1+1"),
        ("RETRY_SECONDS", "-1"),
        ("INITIAL_DELAY_SECONDS", "08"),
        ("OVERWRITE", "True"),
    ],
)
def test_script_refuses_a_bad_setting(tmp_path: Path, name: str, value: str) -> None:
    script = run_script(tmp_path, target_is_visible=False, **{name: value})
    assert script.result.returncode != 0
    assert name in script.result.stderr
    assert script.calls == []


@dataclass(frozen=True)
class Bicep:
    """A copy of the Bicep module, and the compiler."""

    folder: Path
    env: dict[str, str]

    def run(self, command: str, *arguments: str, check: bool = True) -> Result:
        return run(
            "bicep", command, "--no-restore", *arguments, cwd=self.folder, env=self.env, check=check
        )

    def build(self, file: str) -> dict[str, Any]:
        """Builds and lints. A misspelt property is only a warning, so any diagnostic fails."""
        result = self.run("build", "--stdout", file)
        assert result.stderr == ""
        template: dict[str, Any] = json.loads(result.stdout)
        return template


@pytest.fixture
def bicep(tmp_path: Path) -> Bicep:
    shutil.copytree(BLOCK, tmp_path / "block")
    # conda-forge's launcher expects an activated environment.
    prefix = program("bicep").parents[1]
    env = clean_environment(tmp_path) | {
        "CONDA_PREFIX": str(prefix),
        "DOTNET_ROOT": str(prefix / "lib/dotnet"),
        "DOTNET_ROLL_FORWARD": "Major",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    }
    return Bicep(tmp_path / "block/bicep", env)


@pytest.fixture
def template() -> dict[str, Any]:
    """The committed main.json, which one test shows to be what the source compiles to."""
    committed: dict[str, Any] = json.loads((BICEP / "main.json").read_text())
    return committed


def test_bicep_builds_to_the_committed_template(bicep: Bicep, template: dict[str, Any]) -> None:
    built = bicep.build("main.bicep")
    del built["metadata"]["_generator"], template["metadata"]["_generator"]
    assert built == template, "run `bicep build main.bicep` and commit main.json"


def test_bicep_test_file_builds_and_covers_the_main_uses(bicep: Bicep) -> None:
    resources = bicep.build("test/main.test.bicep")["resources"]
    calls = {
        resource["name"]: resource["properties"]["parameters"]
        for resource in resources
        if resource["type"] == "Microsoft.Resources/deployments"
    }
    assert len(calls["one-image"]["images"]["value"]) == 1
    assert len(calls["several-images"]["images"]["value"]) > 1
    assert "existingIdentityId" in calls["existing-identity"]
    assert calls["custom-delay"]["propagationDelaySeconds"]["value"] == 90


def test_bicep_makes_an_identity_only_if_none_is_given(template: dict[str, Any]) -> None:
    new, existing = (template["resources"][name] for name in ("newIdentity", "existingIdentity"))
    assert new["condition"] == "[variables('createIdentity')]"
    assert existing["condition"] == "[not(variables('createIdentity'))]"
    assert existing["existing"] is True
    assert existing["subscriptionId"] == "[variables('identitySubscriptionId')]"
    assert existing["resourceGroup"] == "[variables('identityGroupName')]"


def test_bicep_grants_the_role_on_the_registry_alone(template: dict[str, Any]) -> None:
    assignment = template["resources"]["assignment"]
    assert assignment["condition"] == "[parameters('assignRole')]"
    assert assignment["scope"] == (
        "[format('Microsoft.ContainerRegistry/registries/{0}', parameters('registryName'))]"
    )
    assert assignment["properties"]["principalType"] == "ServicePrincipal"
    assert assignment["name"].startswith("[guid(")
    for part in ("'registryName'", "'scriptIdentityId'", "'roleGuid'"):
        assert part in assignment["name"]


def test_bicep_runs_the_shared_script_after_the_grant(template: dict[str, Any]) -> None:
    scripts = template["resources"]["scripts"]
    properties = scripts["properties"]
    environment = {entry["name"]: entry["value"] for entry in properties["environmentVariables"]}

    assert SCRIPT.read_text() in template["variables"].values()
    assert "assignment" in scripts["dependsOn"]
    assert environment.keys() == SETTINGS.keys()
    assert "'propagationDelaySeconds'" in environment["INITIAL_DELAY_SECONDS"]
    assert (properties["timeout"], properties["retentionInterval"]) == ("PT30M", "P1D")
    assert scripts["copy"]["count"] == "[length(variables('checkedImages'))]"
    for part in ("uniqueString(", "'registryName'", ".source", ".target"):
        assert part in scripts["name"]

    assert "'runToken'" in properties["forceUpdateTag"]
    assert not re.search(r"utcNow|newGuid", json.dumps(template)), "every deployment would import"


def test_bicep_and_terraform_take_the_same_inputs(template: dict[str, Any]) -> None:
    terraform = {
        variable.labels[0]: json.loads(variable.attribute("default") or "null")
        for variable in blocks("variable", BLOCK / "buildingblock/variables.tf")
    }
    parameters = {
        re.sub("([A-Z])", r"_\1", name).lower(): parameter.get("defaultValue")
        for name, parameter in template["parameters"].items()
    }
    assert parameters.keys() - terraform.keys() == {"registry_name", "existing_identity_id"}
    assert terraform.keys() - parameters.keys() == {
        "registry_id",
        "registry_login_server",
        "resource_group_name",
        "existing_identity",
    }
    # Bicep can share one identity among deployments, and Terraform states cannot.
    for name in (terraform.keys() & parameters.keys()) - {"location", "identity_name"}:
        assert terraform[name] == parameters[name], name


def test_bicep_readme_lists_every_parameter_and_output(template: dict[str, Any]) -> None:
    listed = re.findall(r"^\| `(\w+)` \|", (BICEP / "README.md").read_text(), re.MULTILINE)
    assert listed == [*template["parameters"], *template["outputs"]]


IDENTITY = (
    "/subscriptions/other/resourceGroups/identities"
    "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/importer"
)
DIGEST = "registry.example.com/app@sha256:" + "0" * 64
IDENTITY_PLACE = "[createIdentity, identitySubscriptionId, identityGroupName, identityResourceName]"

# Parameters, and what must then be true.
ACCEPTED: dict[str, tuple[dict[str, Any], str]] = {
    "newIdentity": ({}, f"take({IDENTITY_PLACE}, 3) == [true, 'own', 'images']"),
    "identityElsewhere": (
        {"existingIdentityId": IDENTITY, "assignRole": False},
        f"{IDENTITY_PLACE} == [false, 'other', 'identities', 'importer']",
    ),
    "defaultTargets": (
        {
            "images": [
                {"source": "registry.example.com/a/app:1"},
                {"source": "registry.example.com:5000/b/app"},
                {"source": DIGEST, "target": "app:pinned"},
            ]
        },
        "targets == ['a/app:1', 'b/app:latest', 'app:pinned']",
    ),
    "fullRoleId": (
        {"roleDefinitionId": "/providers/Microsoft.Authorization/roleDefinitions/ABC"},
        "roleGuid == 'abc'",
    ),
}

# Parameters, and a part of the error.
REFUSED: dict[str, tuple[dict[str, Any], str]] = {
    "noHost": ({"images": [{"source": "library/nginx:1"}]}, "with the host of its registry"),
    "digestAlone": ({"images": [{"source": DIGEST}]}, "each source that has a digest"),
    "sameTarget": (
        {"images": [{"source": "a.example.com/app"}, {"source": "b.example.com/app:latest"}]},
        "a target of its own",
    ),
    "identityName": ({"existingIdentityId": "importer"}, "the full id of a user-assigned identity"),
    "newIdentityWithoutRole": ({"assignRole": False}, "A new identity has no rights"),
}


def test_bicep_resolves_good_parameters_and_refuses_bad_ones(bicep: Bicep) -> None:
    """Runs the module's variables in Bicep's own evaluator, which has no Azure to refer to."""
    source = (bicep.folder / "main.bicep").read_text()
    logic = source[: source.index("\nresource ")]
    for call, value in {
        "subscription().subscriptionId": "'own'",
        "resourceGroup().name": "'images'",
        "resourceGroup().location": "'westeurope'",
    }.items():
        logic = logic.replace(call, value)

    tests = []
    for name, (parameters, expected) in (ACCEPTED | REFUSED).items():
        condition = expected if name in ACCEPTED else "true"
        (bicep.folder / f"{name}.bicep").write_text(
            f"{logic}\nassert expected = !empty(checkedImages) && {condition}\n"
        )
        given = {"registryName": "shop01", "images": [{"source": "a.example.com/app:1"}]}
        # JSON with single quotes is a Bicep literal.
        arguments = json.dumps(given | parameters).replace('"', "'")
        tests.append(f"test {name} '{name}.bicep' = {{ params: {arguments} }}\n")
    (bicep.folder / "cases.bicep").write_text("".join(tests))
    config = {
        "experimentalFeaturesEnabled": {"testFramework": True, "assertions": True},
        "analyzers": {"core": {"enabled": False}},
    }
    (bicep.folder / "bicepconfig.json").write_text(json.dumps(config))

    result = bicep.run("test", "cases.bicep", check=False)
    report = result.stdout + result.stderr
    for name in ACCEPTED:
        assert f"Evaluation {name} Passed!" in report, report
    for name, (_, message) in REFUSED.items():
        assert re.search(rf"Evaluation {name} Skipped!\s+Reason: .*{message}", report), report
