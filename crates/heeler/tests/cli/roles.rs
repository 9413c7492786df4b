//! `iam_role`, with the real `aws` and the real S3 backend, against moto on loopback.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use crate::moto::{Moto, with_bucket, with_moto};
use crate::sandbox::{APPLY, APPLY_ALL, Sandbox};

const BACKEND: &str = r#"
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", key = basename(get_terragrunt_dir()), region = "us-east-1", use_path_style = true }
}
"#;

fn role_in(account: &str) -> String {
    format!("iam_role = \"arn:aws:iam::{}:role/deploy\"\n", account.repeat(12))
}

/// All that is sent to S3, which it passes on to moto.
struct Wiretap(Arc<Mutex<Vec<String>>>);

impl Wiretap {
    fn before(moto: &Moto, sandbox: &mut Sandbox) -> Self {
        let (listener, sent) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::default());
        sandbox.set("AWS_ENDPOINT_URL_S3", &format!("http://{}", listener.local_addr().unwrap()));
        let (address, tap) = (moto.address.clone(), Self(Arc::clone(&sent)));
        std::thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                let (mut server, sent) = (TcpStream::connect(&address).unwrap(), Arc::clone(&sent));
                let (mut from, mut to) = (server.try_clone().unwrap(), client.try_clone().unwrap());
                std::thread::spawn(move || {
                    _ = std::io::copy(&mut from, &mut to);
                    _ = to.shutdown(Shutdown::Both);
                });
                std::thread::spawn(move || {
                    let mut bytes = [0; 1 << 16];
                    while let Ok(length @ 1..) = client.read(&mut bytes) {
                        sent.lock().unwrap().push(String::from_utf8_lossy(&bytes[..length]).into());
                        _ = server.write_all(&bytes[..length]);
                    }
                });
            }
        });
        tap
    }

    /// The id of the key that signed each request which starts like this, since the last look.
    fn signers(&self, start: &str) -> Vec<String> {
        let mut sent = self.0.lock().unwrap();
        let requests = sent.extract_if(.., |request| request.starts_with(start));
        let key = |request: String| {
            request.split_once("Credential=").unwrap().1.split('/').next().unwrap().to_owned()
        };
        let mut signers: Vec<String> = requests.map(key).collect();
        signers.dedup();
        signers
    }
}

#[test]
fn each_unit_and_its_outputs_are_reached_as_its_own_role() {
    let (mut sandbox, moto) = with_bucket();
    let tap = Wiretap::before(&moto, &mut sandbox);
    let hook = r#"terraform {
      before_hook "who" {
        commands = ["apply"]
        execute  = ["sh", "-c", "echo $AWS_ACCESS_KEY_ID >${get_terragrunt_dir()}/key; echo token=$AWS_SESSION_TOKEN"]
      }
    }
    "#;
    sandbox.unit("base", &format!("{}{BACKEND}{hook}", role_in("1")));
    let app = "iam_assume_role_session_name = \"pipeline\"\n\
        dependency \"base\" { config_path = \"../base\" }\ninputs = { label = dependency.base.outputs.id }\n";
    sandbox.unit("app", &format!("{}{BACKEND}{hook}{app}", role_in("2")));
    let who = "resource \"terraform_data\" \"who\" {\n\
        provisioner \"local-exec\" { command = \"aws sts get-caller-identity\" }\n}\n";
    sandbox.write("app/who.tf", who);
    sandbox.unit("plain", BACKEND);
    sandbox.spy_on("aws");
    ["check", "graph"]
        .iter()
        .for_each(|looking| _ = sandbox.heeler(".", looking).never_says("role"));
    assert_eq!(sandbox.calls("aws"), [""; 0]);

    sandbox
        .heeler(".", APPLY_ALL)
        .succeeds()
        .says("arn:aws:sts::222222222222:assumed-role/deploy/pipeline")
        .says("token=(sensitive value)");
    // One for each role, and the provisioner's.
    assert_eq!(sandbox.calls("aws").len(), 3);
    for unit in ["base", "app"] {
        let key = sandbox.read(format!("{unit}/key"));
        assert!(key.starts_with("ASIA"), "{key}");
        for method in ["GET", "PUT"] {
            assert_eq!(tap.signers(&format!("{method} /state/{unit}")), [key.trim()]);
        }
    }
    assert_eq!(tap.signers("PUT /state/plain"), ["test"]);

    // The flag outranks each unit's own role.
    let flags =
        "--iam-assume-role arn:aws:iam::333333333333:role/other --iam-assume-role-session-name one";
    sandbox.heeler("app", &format!("run {flags} -- output")).succeeds();
    assert_eq!(tap.signers("GET /state/base"), tap.signers("GET /state/app"));
}

#[test]
fn a_command_that_outlasts_the_session_saves_its_state_with_new_keys() {
    let (mut sandbox, moto) = with_bucket();
    let tap = Wiretap::before(&moto, &mut sandbox);
    // AWS grants no session this short. Each key is named after the number of its call.
    let reply =
        r#"{"Credentials": {"AccessKeyId": "KEY%s", "SecretAccessKey": "s", "SessionToken": "t"}}"#;
    let log = sandbox.outside("aws.log").display().to_string();
    sandbox.stand_in("aws", &format!("printf '{reply}' $(wc -l <{log})"));
    sandbox.unit("app", &format!("{}iam_assume_role_duration = 2\n{BACKEND}", role_in("1")));
    let wait = format!(
        "n=$(wc -l <{log}); echo $n >{log}.before; \
         for i in $(seq 600); do [ $(wc -l <{log}) = $n ] || break; sleep 0.2; done; sleep 2"
    );
    let slow = format!(
        "resource \"terraform_data\" \"slow\" {{\nprovisioner \"local-exec\" {{ command = \"{wait}\" }}\n}}\n"
    );
    sandbox.write("app/slow.tf", &slow);
    sandbox.heeler("app", APPLY).succeeds();
    let before: usize = sandbox.read(format!("{log}.before")).trim().parse().unwrap();
    let last: usize = tap.signers("PUT /state/app").pop().unwrap()[3..].parse().unwrap();
    assert!(last > before, "key {last} is from before the wait");
}

#[test]
fn identity_functions_ask_as_the_role_where_terragrunts_do() {
    let (mut sandbox, _moto) = with_moto();
    sandbox.write("root.hcl", "inputs = { included = get_aws_account_id() }\n");
    let role =
        "iam_role = \"arn:aws:iam::${replace(local.account, \"12\", \"99\")}:role/deploy\"\n";
    let own = "include { path = \"../root.hcl\" }\nlocals { account = get_aws_account_id() }\n\
        inputs = { own = local.account }\n";
    sandbox.write("app/terragrunt.hcl", &format!("{role}{own}"));
    let compare = |sandbox: &Sandbox, account: &str| {
        let ours = sandbox.eval("app", "inputs").succeeds().json();
        assert_eq!(ours, sandbox.terragrunt("app", "render --json").succeeds().json()["inputs"]);
        assert_eq!(ours["own"], account);
    };
    compare(&sandbox, "123456789012");
    sandbox.write("keys", "[default]\naws_access_key_id = test\naws_secret_access_key = test\n");
    sandbox.set("AWS_SHARED_CREDENTIALS_FILE", sandbox.path("keys").to_str().unwrap());
    ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].iter().for_each(|name| sandbox.set(name, ""));
    compare(&sandbox, "993456789099");
}

#[test]
fn terragrunts_commands_take_the_role_of_the_unit_or_of_a_flag() {
    let mut sandbox = Sandbox::new().without_engine();
    // The key is named after the role and the session.
    let reply = r#"{"Credentials": {"AccessKeyId": "%s", "SecretAccessKey": "secret", "SessionToken": "token"}}"#;
    sandbox.stand_in("aws", &format!("printf '{reply}' \"${{3#*=}} ${{4#*=}} ${{5#*=}}\""));
    let role = "iam_role = \"own\"\niam_assume_role_session_name = \"unit\"\n";
    sandbox.unit("app", role);
    sandbox.set("AWS_ACCESS_KEY_ID", "caller");
    for (flags, arn, rest) in [
        ("", "own", "unit 3600"),
        ("--terragrunt-iam-role other --iam-assume-role-duration 900", "other", "unit 900"),
    ] {
        let ran = sandbox
            .heeler("app", &format!("terragrunt exec {flags} -- printenv AWS_ACCESS_KEY_ID"));
        assert_eq!(ran.succeeds().stdout, format!("{arn} {rest}\n"));
        let info = sandbox.heeler("app", &format!("terragrunt info print {flags}")).succeeds();
        assert_eq!(info.json()["iam_role"], arn);
    }
    sandbox.calls("aws");
    sandbox.unit("app", &format!("{role}iam_web_identity_token = \"a.b.c\""));
    sandbox.heeler("app", "terragrunt hcl validate").succeeds();
    sandbox.heeler("app", "render").succeeds().says("\"own\"").never_says("a.b.c");
    sandbox.heeler("app", "terragrunt render --json").succeeds().says("a.b.c");
    assert_eq!(sandbox.calls("aws"), [""; 0]);
}

#[test]
fn a_unit_whose_role_is_refused_never_runs_as_the_caller() {
    let mut sandbox = Sandbox::new();
    sandbox.stand_in("aws", "echo 'An error occurred (AccessDenied) when calling' >&2; exit 254");
    sandbox.unit("app", &role_in("1"));
    sandbox.heeler("app", APPLY).exits(1).says("cannot assume the role").says("AccessDenied");
    assert!(sandbox.find(".", "terraform.tfstate").is_empty());
    sandbox.heeler("app", "terragrunt exec -- echo started").exits(1).never_says("started");
}
