//! An identity that may only read plans a unit whose backend writes a state when first asked for one.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::{APPLY_PLAN, PLAN, entry, fleet};

const GCS_ROOT: &str = r#"
remote_state {
  backend  = "gcs"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { bucket = "state", prefix = path_relative_to_include() }
}
"#;

#[test]
fn a_new_unit_on_gcs_is_planned_without_a_write_and_applied_to_its_own_backend() {
    for engine in ["tofu", "terraform"] {
        let mut sandbox = fleet(&["a"], "label");
        let mut python = sandbox.command("python3", ".");
        let python = python.args(["-c", include_str!("storage.py")]).stdin(Stdio::piped());
        let (mut server, mut port) =
            (python.stderr(Stdio::inherit()).spawn().unwrap(), String::new());
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut port).unwrap();
        let address = format!("127.0.0.1:{}", port.trim());
        sandbox.write("root.hcl", GCS_ROOT);
        sandbox.set("TG_TF_PATH", engine);
        sandbox.set("GOOGLE_STORAGE_CUSTOM_ENDPOINT", &format!("http://{address}/storage/v1/"));
        // Keeps the client from looking for a metadata service elsewhere.
        sandbox.set("GCE_METADATA_HOST", &address);

        sandbox.set("GOOGLE_OAUTH_ACCESS_TOKEN", "reader");
        let drift = sandbox.heeler("base", "drift --format json -- -lock=false").succeeds();
        assert_eq!(entry(&drift, ".")["status"], "not-deployed");
        let planned = sandbox.heeler(".", &format!("{PLAN} -- -lock=false")).succeeds();
        assert_eq!(planned.statuses(), ["base changes", "tenants/a changes"]);

        sandbox.set("GOOGLE_OAUTH_ACCESS_TOKEN", "writer");
        let applied = sandbox.heeler(".", APPLY_PLAN).succeeds();
        assert_eq!(applied.statuses(), ["base applied", "tenants/a applied"]);
        sandbox.set("GOOGLE_OAUTH_ACCESS_TOKEN", "reader");
        sandbox.heeler(".", "plan --detailed-exitcode -- -lock=false").succeeds();
        assert_eq!(sandbox.find(".", "terraform.tfstate"), [] as [std::path::PathBuf; 0]);
        server.wait().unwrap();
    }
}
