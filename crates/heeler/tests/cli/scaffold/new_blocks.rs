//! What `block new` writes for a cloud works as it is. tests/hub applies the one for AWS.

use crate::sandbox::Sandbox;

const GUID: &str = "11111111-2222-3333-4444-555555555555";

#[test]
fn a_new_block_on_each_cloud_passes_its_tests_and_can_be_ordered() {
    for (cloud, platform, order) in [
        ("aws", "--account-id 123456789012 --region us-east-1".to_owned(), String::new()),
        (
            "azure",
            format!("--tenant-id {GUID} --subscription-id {GUID} --region westeurope"),
            format!("--set subscription_id={GUID}"),
        ),
        (
            "gcp",
            "--organization 123 --project my-foundation --region europe-west1 --billing-account 012345-6789AB-CDEF01 --folder 456".to_owned(),
            "--set project_id=shop-prod".to_owned(),
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.all(&[
            "init",
            "foundation new prod",
            &format!("platform new cloud --type {cloud} {platform}"),
            &format!("block new {cloud}/audit-feed"),
            &format!("tenant add --create shop {cloud}/audit-feed {order}"),
        ]);
        // On AWS, a tenant without an account of its own is warned of that.
        sandbox.heeler(".", "check --ignore block-outside-tenant").succeeds().says("no findings");
        sandbox.run("tofu", "kit", "fmt -check -diff -recursive").succeeds();
        for half in ["backplane", "buildingblock"] {
            let folder = format!("kit/{cloud}/buildingblocks/audit-feed/{half}");
            sandbox.run("tofu", &folder, "init").succeeds();
            sandbox.run("tofu", &folder, "test").succeeds().says(" 0 failed");
        }
    }
}
