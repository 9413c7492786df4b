//! An empty AWS on loopback. moto takes seconds to start, so one test hands it on to the next.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::Mutex;

use crate::sandbox::{Ran, Sandbox, wait_until};

/// Ends the server with the last holder of its input, however the tests end.
const WATCHED: &str = "moto_server -H 127.0.0.1 -p $0 & read -r _; kill $!";

/// moto reads the service from the signature, and checks none.
const SIGNATURE: &str = "AWS4-HMAC-SHA256 Credential=test/20250101/us-east-1/s3/aws4_request";

/// The organization that a platform starts from. It prints the flags that lead into it.
pub(crate) const ORGANIZATION: &str = "
from boto3 import client as aws
aws('organizations').create_organization()
sso = aws('sso-admin')
instance = sso.list_instances()['Instances'][0]['InstanceArn']
for role in ['admin', 'user', 'reader']:
    made = sso.create_permission_set(InstanceArn=instance, Name=role)['PermissionSet']
    print(f'--set existing_permission_sets.{role}={made[\"PermissionSetArn\"]}', end=' ')
print('\\n--set parent_id=' + aws('organizations').list_roots()['Roots'][0]['Id'])
";

/// Each with its address.
static IDLE: Mutex<Vec<(String, ChildStdin)>> = Mutex::new(Vec::new());

pub(crate) struct Moto {
    pub address: String,
    input: Option<ChildStdin>,
}

#[allow(clippy::zombie_processes, reason = "it outlives the tests by a moment")]
fn start() -> (String, ChildStdin) {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut command = Command::new("sh");
    command.args(["-c", WATCHED, &address.port().to_string()]);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    wait_until("moto listens", || TcpStream::connect(address).is_ok());
    (address.to_string(), child.unwrap().stdin.take().unwrap())
}

pub(crate) fn with_moto() -> (Sandbox, Moto) {
    let idle = IDLE.lock().unwrap().pop();
    let (address, input) = idle.unwrap_or_else(start);
    let (mut sandbox, url) = (Sandbox::new(), format!("http://{address}"));
    for (name, value) in [
        ("AWS_ENDPOINT_URL", url.as_str()),
        // The provider reads bucket tags from a host of its own making, which only a proxy can answer.
        ("HTTP_PROXY", &url),
        // A call that misses the endpoint must fail here, and not reach AWS.
        ("HTTPS_PROXY", &url),
        ("AWS_ACCESS_KEY_ID", "test"),
        ("AWS_SECRET_ACCESS_KEY", "test"),
        ("AWS_REGION", "us-east-1"),
        ("AWS_DEFAULT_REGION", "us-east-1"),
        ("AWS_MAX_ATTEMPTS", "2"),
    ] {
        sandbox.set(name, value);
    }
    let moto = Moto { address, input: Some(input) };
    moto.request("POST /moto-api/reset", "");
    (sandbox, moto)
}

/// With the bucket `state`.
pub(crate) fn with_bucket() -> (Sandbox, Moto) {
    let (sandbox, moto) = with_moto();
    moto.request("PUT /state", "");
    (sandbox, moto)
}

/// What a script prints, which may use boto3.
pub(crate) fn python(sandbox: &Sandbox, script: &str) -> String {
    let output = sandbox.command("python3", ".").args(["-c", script]).output().unwrap();
    Ran::from(output).succeeds().stdout.trim().to_owned()
}

impl Moto {
    /// The body of the answer to an S3 request such as `GET /state/key`, which must succeed.
    #[track_caller]
    pub(crate) fn request(&self, line: &str, body: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), String::new());
        let headers = format!("Host: {}\r\nAuthorization: {SIGNATURE}", self.address);
        let request =
            format!("{line} HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 2"), "{line}: {answer}");
        answer.split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    /// Those of the bucket `state`.
    pub(crate) fn keys(&self) -> String {
        let listing = self.request("GET /state", "");
        let keys = listing.split("<Key>").skip(1).filter_map(|rest| rest.split('<').next());
        keys.collect::<Vec<_>>().join(" ")
    }
}

impl Drop for Moto {
    fn drop(&mut self) {
        // After a failure, an engine may still be writing to it.
        let input = self.input.take().filter(|_| !std::thread::panicking());
        IDLE.lock().unwrap().extend(input.map(|input| (self.address.clone(), input)));
    }
}
