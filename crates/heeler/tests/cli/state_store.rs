//! Creating the store of an `s3` backend, with the real `aws`, against moto on loopback.

use crate::moto::with_moto;
use crate::sandbox::{APPLY, Sandbox};

fn unit_with(sandbox: &Sandbox, name: &str, settings: &str, more: &str) {
    let backend = format!(
        "remote_state {{\nbackend = \"s3\"\ngenerate = {{ path = \"backend.tf\", if_exists = \"overwrite\" }}\n\
         config = {{\nbucket = \"state\"\nkey = \"{name}\"\nuse_path_style = true\n{settings}\n}}\n}}\n{more}\n"
    );
    sandbox.unit(name, &backend);
}

#[test]
fn a_store_is_created_only_when_asked_and_then_holds_and_locks_the_state() {
    let (mut sandbox, moto) = with_moto();
    let settings = "region = \"eu-west-1\"\ndynamodb_table = \"locks\"\nmax_retries = 1\n\
        s3_bucket_tags = { owner = \"a, \\\"b\\\"\" }\nskip_bucket_root_access = true";
    unit_with(&sandbox, "base", settings, "");
    let needs_base = "dependency \"base\" { config_path = \"../base\" }\n\
        inputs = { label = dependency.base.outputs.id }";
    unit_with(&sandbox, "app", settings, needs_base);
    sandbox.spy_on("aws");
    sandbox.heeler("base", APPLY).exits(1).says("NoSuchBucket");
    assert_eq!(sandbox.calls("aws"), [""; 0]);

    sandbox
        .heeler(".", "run --all --non-interactive --create-backend -- apply")
        .succeeds()
        .says("created the S3 bucket `state`")
        .says("created the DynamoDB table `locks`");
    assert_eq!(moto.keys(), "app base");
    for (part, expected) in [
        ("location", "eu-west-1"),
        ("versioning", "Enabled"),
        ("encryption", "aws:kms"),
        ("publicAccessBlock", "<RestrictPublicBuckets>true"),
        ("tagging", "owner"),
    ] {
        let answer = moto.request(&format!("GET /state?{part}"), "");
        assert!(answer.contains(expected), "{answer}");
    }
    sandbox.heeler(".", "backend create --all").succeeds().never_says("created").never_says("gave");
}

#[test]
fn terragrunts_command_line_creates_a_store_as_the_given_role() {
    let (mut sandbox, moto) = with_moto();
    let settings = "region = \"us-east-1\"\nuse_lockfile = true\nskip_bucket_ssencryption = true\n\
        skip_bucket_public_access_blocking = true\nskip_bucket_versioning = true";
    unit_with(&sandbox, "app", settings, "");
    let strict = "terragrunt init --backend-bootstrap --backend-require-bootstrap";
    sandbox.heeler("app", strict).exits(1).says("`state` does not exist");

    sandbox.set("TG_IAM_ASSUME_ROLE", "arn:aws:iam::111111111111:role/deploy");
    sandbox.heeler(".", "terragrunt backend bootstrap --all").succeeds().says("created the S3");
    assert!(moto.request("GET /state?policy", "").contains("111111111111:root"));

    sandbox.edit("app/terragrunt.hcl", "skip_bucket_versioning = true", "");
    let apply = "terragrunt apply -auto-approve --backend-bootstrap";
    sandbox.heeler("app", apply).succeeds().says("gave the S3 bucket `state` versioning");
    assert_eq!(moto.keys(), "app");
}

#[test]
fn a_new_bucket_has_what_terragrunt_would_give_it() {
    let (mut sandbox, moto) = with_moto();
    // An endpoint in a file hides from heeler that moto has no TLS.
    sandbox.write("aws-config", &format!("[default]\nendpoint_url = http://{}\n", moto.address));
    sandbox.set("AWS_CONFIG_FILE", sandbox.path("aws-config").to_str().unwrap());
    sandbox.set("AWS_ENDPOINT_URL", "");
    let settings = "region = \"us-east-1\"\nbucket_sse_algorithm = \"AES256\"\n\
        accesslogging_bucket_name = \"logs\"\nskip_accesslogging_bucket_enforced_tls = true\n\
        assume_role = { role_arn = \"arn:aws:iam::123456789012:role/state\" }";
    unit_with(&sandbox, "app", settings, "");
    sandbox.heeler("app", "backend create").succeeds().says("nothing locks the states");
    assert!(sandbox.find(".", ".terragrunt-cache").is_empty());
    let policy = moto.request("GET /state?policy", "");
    assert!(policy.contains("aws:SecureTransport") && policy.contains("123456789012:root"));
    assert!(moto.request("GET /logs?policy", "").contains("logging.s3.amazonaws.com"));
    assert!(moto.request("GET /state?logging", "").contains("TFStateLogs/"));

    sandbox.set("AWS_ENDPOINT_URL", &format!("http://{}", moto.address));
    let theirs = sandbox.terragrunt("app", "backend bootstrap --non-interactive");
    theirs.succeeds().never_says("needs to be updated");
}
