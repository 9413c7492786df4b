//! The real AWS provider and S3 backend, against moto on loopback.

use crate::moto::{with_bucket, with_moto};
use crate::sandbox::{NO_CHANGES, Ran, Sandbox};

const PLATFORM: &str = "foundations/prod/platforms/aws";

const PLATFORM_HCL: &str = r#"
locals {
  has_store = fileexists("${get_parent_terragrunt_dir()}/store-made")
  prefix    = get_env("STATE_PREFIX", "first")
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = "provider \"aws\" {\n s3_use_path_style = true\n max_retries = 2\n}\n"
}

remote_state {
  backend  = local.has_store ? "s3" : "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config = [{}, {
    bucket         = "state"
    key            = "${local.prefix}/${path_relative_to_include()}.tfstate"
    region         = "us-east-1"
    use_path_style = true
    use_lockfile   = get_env("STATE_LOCKS", "true") == "true"
    s3_bucket_tags = { only = "for Terragrunt" }
  }][local.has_store ? 1 : 0]
}
"#;

const BOOTSTRAP: &str = r#"
resource "aws_s3_bucket" "state" { bucket = "state" }
resource "terraform_data" "announce" {
  input = aws_s3_bucket.state.id
  provisioner "local-exec" { command = "touch ${var.flag}" }
}
variable "flag" {}
"#;

const BACKPLANE: &str = r#"
variable "account" {}
resource "aws_iam_role" "deployer" {
  name = "deployer"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = "arn:aws:iam::${var.account}:root" } }]
  })
}
output "role" { value = aws_iam_role.deployer.arn }
"#;

const TENANT: &str = r#"
variable "role" {}
resource "aws_ssm_parameter" "role" {
  name  = "/tenant/role"
  type  = "String"
  value = var.role
}
"#;

/// Asks moto directly. `call` is Python in which `aws` makes a client.
fn ask(sandbox: &Sandbox, call: &str) -> String {
    let script = format!("from boto3 import client as aws; print({call})");
    let output = sandbox.command("python3", ".").args(["-c", &script]).output().unwrap();
    Ran::from(output).succeeds().stdout.trim().to_owned()
}

fn unit(sandbox: &Sandbox, name: &str, code: &str, config: &str) {
    sandbox.write(&format!("{PLATFORM}/{name}/main.tf"), code);
    sandbox.write(
        &format!("{PLATFORM}/{name}/terragrunt.hcl"),
        &format!("include {{ path = find_in_parent_folders(\"platform.hcl\") }}\n{config}\n"),
    );
}

#[test]
fn a_backplane_and_a_tenant_are_deployed_and_destroyed_with_state_in_s3() {
    let (mut sandbox, moto) = with_moto();
    // Without the `aws` program, heeler asks the provider for the account's id.
    let (pinned, path) = (which::which("aws").unwrap(), std::env::var("PATH").unwrap());
    let others = path.split(':').filter(|folder| pinned.parent().unwrap() != *folder);
    sandbox.set("PATH", &others.collect::<Vec<_>>().join(":"));
    sandbox.write(&format!("{PLATFORM}/platform.hcl"), PLATFORM_HCL);
    unit(
        &sandbox,
        "bootstrap",
        BOOTSTRAP,
        "inputs = { flag = \"${get_parent_terragrunt_dir()}/store-made\" }",
    );
    unit(&sandbox, "backplane", BACKPLANE, "inputs = { account = get_aws_account_id() }");
    unit(
        &sandbox,
        "tenants/shop",
        TENANT,
        "dependency \"b\" { config_path = \"../../backplane\" }\ninputs = { role = dependency.b.outputs.role }",
    );
    let deployed = "[role['RoleName'] for role in aws('iam').list_roles()['Roles']], [p['Value'] for p in aws('ssm').get_parameters(Names=['/tenant/role'])['Parameters']]";

    sandbox
        .heeler(".", "foundation deploy --bootstrap --auto-approve")
        .succeeds()
        .says("is in its new backend");
    sandbox.heeler(".", "foundation deploy --auto-approve").succeeds();
    assert_eq!(
        moto.keys(),
        "first/backplane.tfstate first/bootstrap.tfstate first/tenants/shop.tfstate"
    );
    assert_eq!(ask(&sandbox, deployed), "['deployer'] ['arn:aws:iam::123456789012:role/deployer']");
    // Each further question would start the provider once more.
    let config = format!("{PLATFORM}/backplane/terragrunt.hcl");
    sandbox.edit(&config, "get_aws_account_id()", "\"123456789012\"");

    let lock = "/state/first/tenants/shop.tfstate.tflock";
    moto.request(&format!("PUT {lock}"), "{}");
    sandbox.heeler(&format!("{PLATFORM}/tenants/shop"), NO_CHANGES).exits(1).says("state lock");
    moto.request(&format!("DELETE {lock}"), "");

    sandbox.heeler(".", "foundation deploy --auto-approve -- destroy").succeeds();
    assert_eq!(ask(&sandbox, deployed), "[] []");
}

#[test]
fn state_moves_between_keys_and_the_backend_is_verified() {
    for engine in ["tofu", "terraform"] {
        let (mut sandbox, moto) = with_bucket();
        sandbox.set("TG_TF_PATH", engine);
        sandbox.write(&format!("{PLATFORM}/store-made"), "");
        sandbox.write(
            &format!("{PLATFORM}/platform.hcl"),
            &PLATFORM_HCL.replace("  contents ", "  disable = true\n  contents "),
        );
        unit(&sandbox, "app", "resource \"null_resource\" \"x\" {}\n", "");
        unit(&sandbox, "app.test", crate::sandbox::THING, "");
        sandbox.write(&format!("{PLATFORM}/app.test/a.tftest.hcl"), "run \"applies\" {}\n");
        sandbox.heeler(".", "foundation deploy --auto-approve").succeeds();

        sandbox.set("STATE_PREFIX", "second");
        sandbox
            .heeler(".", "foundation deploy --auto-approve")
            .exits(1)
            .says("key = first/app.tfstate")
            .says("key = second/app.tfstate");
        sandbox
            .heeler(".", "foundation deploy -- init -migrate-state")
            .succeeds()
            .says("a backup is in");
        sandbox.heeler(".", "foundation deploy --auto-approve").succeeds().says("0 added");
        assert!(!moto.request("GET /state/first/app.tfstate", "").contains("null_resource"));
        sandbox
            .heeler(".", "foundation test --verify-backend")
            .succeeds()
            .says("can be locked, written and read");
        assert_eq!(moto.keys(), "first/app.tfstate second/app.tfstate");

        // Other settings for the same key need no move, and so no approval.
        sandbox.set("STATE_LOCKS", "false");
        sandbox.heeler(".", "foundation deploy -- plan -detailed-exitcode").succeeds();
        sandbox.heeler(".", "foundation test --verify-backend").exits(1).says("takes no lock");
    }
}
