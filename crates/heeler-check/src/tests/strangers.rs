//! Repositories in which the files that are there are not all that runs.

use super::{NONE, Repository};

const USES_ZONE: &str =
    "variable \"name\" { default = \"a\" }\noutput \"zone\" { value = local.zone }\n";
const BACKEND: &str = "terraform {\n  backend \"s3\" {}\n}\n";

#[test]
fn one_undeclared_name_gives_one_finding() {
    let repository =
        Repository::with(&[("main.tf", USES_ZONE), ("more.tf", "locals { a = local.zone }")]);
    let mut checked = repository.check(".", "first-plan");
    checked.outcome.merge_by_cause(&checked.workspace.sources);
    assert_eq!(checked.findings(), ["error undeclared-reference main.tf:2"]);
    assert_eq!(checked.outcome.findings[0].other_places.len(), 1);
}

#[test]
fn a_file_that_cannot_be_read_gives_one_note_and_nothing_that_follows_from_it() {
    for (name, text) in [
        ("zone.tf", "\0GITCRYPT\0 sealed"),
        ("zone.tf", "$ANSIBLE_VAULT;1.1;AES256\n6162"),
        ("zone.tf", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n"),
        ("zone.tf", r#"{"data": "ENC[AES256_GCM,data:AA==]", "sops": {}}"#),
        ("zone.tf", "locals {\n  zone = {{ zone }}\n}\n"),
        ("zone.tf", "locals {\n  zone = <%= zone %>\n}\n"),
        ("zone.tf.j2", ""),
        ("zone.tf.enc", ""),
    ] {
        let repository = Repository::with(&[("main.tf", USES_ZONE), (name, text)]);
        assert_eq!(repository.failures("."), [format!("note incomplete-code {name}:1")], "{text}");
    }
}

#[test]
fn a_template_that_the_code_renders_hides_nothing() {
    let main = format!("{USES_ZONE}output \"text\" {{ value = file(\"child.tf.tpl\") }}\n");
    let repository = Repository::with(&[("main.tf", &main), ("child.tf.tpl", "")]);
    assert_eq!(repository.failures("."), ["error undeclared-reference main.tf:2"]);
}

#[test]
fn what_is_read_from_an_encrypted_file_is_opaque() {
    let config = "locals { secrets = try(read_terragrunt_config(\"secrets.hcl\").locals, {}) }\ninputs = { label = local.secrets.label }";
    let mut repository = Repository::with(&[
        (
            "root/main.tf",
            &format!("{BACKEND}locals {{ key = yamldecode(file(\"keys.yaml\")).key }}"),
        ),
        ("root/keys.yaml", "\0GITCRYPT\0"),
        ("unit/secrets.hcl", "\0GITCRYPT\0"),
    ]);
    repository.unit("unit", config);
    assert_eq!(
        repository.failures("."),
        ["note incomplete-code root/keys.yaml:1", "note incomplete-code unit/secrets.hcl:1"]
    );
}

#[test]
fn nothing_in_an_absent_submodule_is_missing() {
    let mut repository = Repository::with(&[
        (".gitmodules", "[submodule \"common\"]\r\n\tpath = common\r\n"),
        (
            "root/main.tf",
            "module \"a\" {\n  source = \"../common\"\n  name   = file(\"../common/name\")\n}\n",
        ),
        ("sourced/terragrunt.hcl", "terraform { source = \"../common//app\" }"),
        (
            "including/terragrunt.hcl",
            "include { path = find_in_parent_folders(\"common/root.hcl\") }",
        ),
    ]);
    repository.unit("dependant", "dependency \"a\" { config_path = \"../common/unit\" }");
    assert_eq!(repository.failures("."), ["note incomplete-code common:1"]);
    repository.write("common/README.md", "");
    assert_eq!(
        repository.check(".", "first-plan,units").outcome.count(heeler_syntax::Severity::Error),
        4
    );
}

#[test]
fn what_a_build_makes_is_not_missing() {
    let main = format!(
        "{BACKEND}module \"a\" {{ source = \"./vendor/a\" }}\nlocals {{ b = file(\"users.json\") }}\n"
    );
    let mut repository = Repository::with(&[("main.tf", &main)]);
    assert_eq!(
        repository.failures("."),
        ["error invalid-module-call main.tf:4", "error invalid-expression main.tf:5"]
    );
    repository.write(".gitignore", "vendor/\n");
    repository.write(".github/workflows/plan.yml", "run: ./list-users > users.json\n");
    assert_eq!(repository.failures("."), NONE);
}

#[test]
fn a_folder_that_something_completes_gives_a_note() {
    for (name, text) in [
        ("Makefile", "plan:\n\tcp shared/*.tf app/\n"),
        (".gitignore", "generated.tf\n"),
        ("app/zone.tf.example", ""),
    ] {
        let repository = Repository::with(&[("app/main.tf", USES_ZONE), (name, text)]);
        assert_eq!(repository.failures("."), ["note incomplete-code app/main.tf:2"], "{name}");
    }
    let ordinary = [
        ("app/main.tf", USES_ZONE),
        (".gitignore", "override.tf\n*_override.tf\n"),
        ("Makefile", "plan:\n\ttofu plan\n"),
    ];
    assert_eq!(
        Repository::with(&ordinary).failures("."),
        ["error undeclared-reference app/main.tf:2"]
    );
}

#[test]
fn a_default_is_doubted_where_something_passes_values() {
    let main = format!(
        "{BACKEND}variable \"sizes\" {{ default = {{}} }}\nlocals {{ size = var.sizes.prod }}\n"
    );
    assert_eq!(
        Repository::with(&[("main.tf", &main)]).failures("."),
        ["error invalid-expression main.tf:5"]
    );
    for (name, text) in [
        ("plan.sh", "tofu plan -var-file=\"$SECRETS\""),
        (".gitlab-ci.yml", "variables:\n  TF_VAR_sizes: $SIZES\n"),
        ("terraform.tfvars.example", ""),
    ] {
        let mut repository = Repository::with(&[("main.tf", &main), (name, text)]);
        assert_eq!(repository.failures("."), ["note invalid-expression main.tf:5"], "{name}");
        repository.edit("main.tf", "default = {}", "default = { dev = 1 }");
        assert_eq!(repository.failures("."), ["warning invalid-expression main.tf:5"], "{name}");
    }
}

#[test]
fn a_published_module_is_not_planned_with_its_placeholders() {
    let module = "variable \"name\" { default = null }\noutput \"queue\" { value = \"${var.name}-queue\" }\n";
    let repository = Repository::with(&[("main.tf", module), ("README.md", "module \"queue\" {}")]);
    assert_eq!(repository.failures("."), ["note invalid-expression main.tf:2"]);
}

#[test]
fn a_file_that_units_include_is_no_unit() {
    let mut repository = Repository::with(&[
        (
            "live/terragrunt.hcl",
            "terraform { source = \"${get_repo_root()}/modules//${basename(get_terragrunt_dir())}\" }",
        ),
        ("live/app/terragrunt.hcl", "include { path = find_in_parent_folders() }"),
        ("modules/app/main.tf", ""),
    ]);
    let checked = repository.check(".", "units");
    assert_eq!((checked.findings().len(), checked.outcome.units), (0, 1));
    repository.files.remove("live/app/terragrunt.hcl");
    assert_eq!(repository.failures("."), ["error invalid-unit live/terragrunt.hcl:1"]);
}

#[test]
fn a_unit_that_heeler_would_refuse_is_a_finding_and_is_still_checked() {
    let mut repository = Repository::default();
    let secret =
        "locals { all = deep_merge({}, {}) }\ninputs = { label = local.all.label, lable = 1 }\n";
    repository.unit("a", secret);
    repository.unit("b", &secret.replace(", lable = 1", ""));
    repository.unit("c", "engine { source = \"a\" }");
    repository.unit("d", "skip = false");
    repository.unit("e", "terragrunt_version_constraint = \"< 0.50\"");
    repository.unit(
        "f",
        "terraform {\n  after_hook \"a\" {\n    commands = [\"apply\"]\n    execute  = []\n  }\n}",
    );
    repository.unit("g", "");
    repository.write("g/child.tf", "module \"a\" { source = \"../a\" }");
    let mut checked = repository.check(".", "first-plan,units");
    checked.outcome.merge_by_cause(&checked.workspace.sources);
    insta::assert_snapshot!(checked.told(None));
    assert_eq!((checked.outcome.units, checked.outcome.unevaluated_units), (7, 1));
}

#[test]
fn a_unit_that_cannot_be_evaluated_is_counted() {
    let mut repository = Repository::with(&[
        ("remote/terragrunt.hcl", "terraform { source = \"git::https://example.invalid/a.git\" }"),
        ("chosen/terragrunt.hcl", "terraform { source = get_env(\"HEELER_TEST_UNSET\") }"),
        ("other/terragrunt.hcl", "terraform { source = get_env(\"HEELER_TEST_UNSET\") }"),
    ]);
    repository.unit("plain", "");
    let outcome = repository.check(".", "units").outcome;
    assert_eq!((outcome.units, outcome.unevaluated_units), (4, 3));
    assert_eq!(outcome.greatest_lack(), Some(heeler_value::Lack::EnvironmentVariable));
}

#[test]
fn an_input_that_a_pipeline_sets_is_not_missing() {
    let module = "variable \"name\" {}\nvariable \"token\" { sensitive = true }\n";
    let mut repository = Repository::with(&[("app/terragrunt.hcl", ""), ("app/main.tf", module)]);
    repository.write(".github/workflows/apply.yml", "env:\n  TF_VAR_name: shop\n");
    assert_eq!(repository.failures("."), ["note missing-input app/terragrunt.hcl:1"]);
    repository.write(".envrc", "export TF_VAR_token=$(pass token)\n");
    assert_eq!(repository.failures("."), NONE);
}

#[test]
fn the_inputs_of_a_shared_context_file_need_no_forwarding() {
    let context = "variable \"tags\" {\n  description = \"Tags.\"\n  default     = {}\n}\n";
    for (file, count) in [("context.tf", 0), ("labels.tf", 0), ("variables.tf", 1)] {
        let repository = Repository::with(&[
            ("a/main.tf", "module \"b\" { source = \"../b\" }"),
            (&format!("a/{file}"), context),
            (&format!("b/{file}"), context),
        ]);
        assert_eq!(repository.check(".", "input-not-forwarded").findings().len(), count, "{file}");
    }
}

#[test]
fn a_bicep_modules_own_tests_are_not_all_of_its_callers() {
    let mut repository = super::examples::example("existing-resource-scope", "Bad");
    let caller = "module own '../main.bicep' = {\n  name: 'a'\n  scope: resourceGroup('b')\n  params: { vaultId: 'c' }\n}\n";
    repository.write("tests/main.test.bicep", caller);
    assert_eq!(repository.check(".", "existing-resource-scope").findings().len(), 1);
    repository.files.remove("tests/main.test.bicep");
    repository.write("stack/main.bicep", caller);
    assert_eq!(repository.check(".", "existing-resource-scope").findings(), NONE);
}

#[test]
fn the_order_of_a_first_apply_is_a_note_in_a_root_that_has_had_it() {
    let mut repository = super::examples::example("missing-dependency", "Bad");
    let severity = |repository: &Repository| {
        let findings = repository.check(".", "missing-dependency").findings();
        findings[0].split(' ').next().unwrap().to_owned()
    };
    repository.write("backend.tf", "terraform {\n  backend \"s3\" { key = \"app\" }\n}\n");
    assert_eq!(severity(&repository), "warning");
    repository.write(".terraform.lock.hcl", "");
    assert_eq!(severity(&repository), "note");
    repository.write("backend.tf", BACKEND);
    assert_eq!(severity(&repository), "warning");
}

#[test]
fn an_encrypted_file_may_hold_a_firewall_rule() {
    let network = "resource \"google_compute_network\" \"n\" { name = \"n\" }\nresource \"google_compute_subnetwork\" \"s\" {\n  name = \"s\"\n  region = \"r\"\n  network = google_compute_network.n.id\n  ip_cidr_range = \"10.0.0.0/24\"\n}\n";
    let verdict = |files: &[(&str, &str)]| {
        let repository = Repository::with(files);
        let survey = |project: &heeler_project::Project<'_>, _: &_| {
            heeler_net::Model::survey(project).unwrap()
        };
        let model = repository.with_project(&repository.workspace(), ".", survey);
        let subnet = "google_compute_subnetwork.s".parse().unwrap();
        let answer =
            model.reach(&subnet, &subnet, "tcp/22".parse().unwrap(), &repository.path("."));
        answer.unwrap().verdict.name()
    };
    assert_eq!(verdict(&[("main.tf", network)]), "deny");
    assert_eq!(verdict(&[("main.tf", network), ("rules.tf", "\0GITCRYPT\0")]), "unknown");
}

#[test]
fn a_root_with_a_backend_may_build_its_archives_first() {
    let main = "locals { hash = filebase64sha256(\"function.zip\") }\n";
    let mut repository = Repository::with(&[("main.tf", main)]);
    assert_eq!(repository.failures("."), ["error invalid-expression main.tf:1"]);
    repository.write("backend.tf", BACKEND);
    assert_eq!(repository.failures("."), NONE);
}

#[test]
fn the_template_of_an_environment_is_skipped_and_a_launch_template_is_not() {
    let repository = Repository::with(&[
        ("environment-template/main.tf", USES_ZONE),
        ("launch-template/main.tf", USES_ZONE),
    ]);
    assert_eq!(repository.failures("."), ["error undeclared-reference launch-template/main.tf:2"]);
}

#[test]
fn a_unit_that_is_switched_off_has_no_unmatched_inputs() {
    let config = "include { path = \"../root.hcl\" }\nterraform { source = false ? \"../app\" : null }\ninputs = { name = 1 }\n";
    let repository = Repository::with(&[("root.hcl", ""), ("live/terragrunt.hcl", config)]);
    assert_eq!(repository.failures("."), NONE);
}
