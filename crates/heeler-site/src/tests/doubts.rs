//! A page never says "free", "none" or "not in use" where heeler could not tell.

use serde_json::json;

use super::{BUDGET, BUDGET_PAGE, Lab, PLATFORM, Shown};

const WEBSHOP_PAGE: &str = "tenant.demo.local.webshop.html";

#[test]
fn a_range_that_is_secret_or_has_no_value_leaves_the_pool_in_doubt() {
    Shown::of(&Lab::example())
        .shows("network.html", "The next /24 that is free: 10.1.1.0/24")
        .never_has("not known to be used");
    for range in [r#"sensitive("10.1.77.0/24")"#, "var.range"] {
        let lab = Lab::example();
        lab.edit(&format!("{PLATFORM}/tenants/webshop/main.tf"), r#""10.1.0.0/24""#, range);
        lab.write(&format!("{PLATFORM}/tenants/webshop/range.tf"), "variable \"range\" {}");
        let site = Shown::of(&lab);
        site.shows("network.html", "could not read 1 place that may take more of this pool")
            .shows("network.html", "The next /24 that is not known to be used: 10.1.0.0/24")
            .shows(WEBSHOP_PAGE, "It may take ranges that heeler could not read")
            .never_has("10.1.77.0/24</code>")
            .never_has(": free\"");
    }
}

#[test]
fn a_tenant_that_does_not_parse_may_have_any_block() {
    let lab = Lab::example();
    lab.write(&format!("{PLATFORM}/tenants/webshop/main.tf"), "module {{");
    lab.write("compliance/baseline/peering.md", "---\nname: Peering\n---\n");
    let readme = "kit/local/buildingblocks/spoke-network/buildingblock/README.md";
    lab.write(readme, "---\nname: Spoke\ncompliance:\n  - control: baseline/peering\n---\n");
    Shown::read(lab.build(None).0)
        .shows(WEBSHOP_PAGE, "Its blocks could not be read")
        .shows("tenants.html", "webshop demo/local Could not be read")
        .shows("foundation.html", "webshop could not be read")
        .shows("block.local.spoke-network.html", "they may have it")
        .shows("compliance.html", "baseline/peering Cannot tell")
        .shows("network.html", "could not read 1 place that may take more of this pool")
        .never_has("no block yet")
        .never_has("No tenant has it")
        .never_has("Not in use");
}

#[test]
fn a_claim_that_does_not_parse_may_fill_any_gap() {
    let lab = Lab::example();
    lab.write("compliance/baseline/backups.md", "---\nname: Backups\n---\n");
    lab.write("kit/local/vault/README.md", "---\ncompliance: baseline/backups\n---\n");
    Shown::read(lab.build(None).0)
        .shows("compliance.html", "baseline/backups Cannot tell")
        .never_has("No module claims");
}

#[test]
fn a_unit_that_does_not_parse_may_depend_on_any() {
    let lab = Lab::example();
    lab.write(&format!("{PLATFORM}/bootstrap/terragrunt.hcl"), "dependency {{");
    let site = Shown::read(lab.build(None).0);
    site.shows("unit.demo.platforms.local.bootstrap.html", "Depends on Its dependencies could not")
        .shows("module.local.bootstrap.html", "they may have it as their source");
}

#[test]
fn a_block_that_does_not_parse_keeps_its_card() {
    let lab = Lab::example();
    lab.write(&format!("{BUDGET}/bad.tf"), "variable {{");
    Shown::read(lab.build(None).0)
        .shows("index.html", "local/budget 2 tenants could not be read")
        .shows(BUDGET_PAGE, "cannot show its inputs");
}

#[test]
fn a_backplane_that_does_not_parse_may_grant_anything() {
    let lab = Lab::example();
    lab.write("kit/local/buildingblocks/budget/backplane/bad.tf", "resource {{");
    let text = Shown::read(lab.build(None).0).text(BUDGET_PAGE);
    assert!(text.contains("It may grant more") || text.contains("Could not be read"), "{text}");
}

#[test]
fn an_undecided_expectation_gives_the_reason_of_check() {
    let mut lab = Lab::example();
    lab.expect(
        json!({ "from": "nowhere.at_all", "to": "10.1.0.4", "port": "tcp/22", "verdict": "deny" }),
    );
    let site = Shown::of(&lab);
    site.shows("network.html", "undecided nowhere.at_all → 10.1.0.4 It cannot be decided: ");
    assert_eq!(site.text("network.html").matches("nowhere.at_all").count(), 2);
}
