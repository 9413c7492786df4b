//! What each kind of page says.

use serde_json::json;

use super::{BUDGET, BUDGET_PAGE, Lab, PLATFORM, Shown};

const AZURE_BLOCK: &str = "kit/azure/buildingblocks/connectivity";

#[test]
fn the_example_has_every_kind_of_page() {
    let lab = Lab::example();
    let site = Shown::of(&lab);
    site.shows("index.html", "Local budget local/budget A monthly budget")
        .shows(BUDGET_PAGE, "Records a budget, who is alerted")
        .shows(BUDGET_PAGE, "monthly_budget_amount required What may be spent in a month.")
        .shows(BUDGET_PAGE, "Type number Default 80")
        .shows(BUDGET_PAGE, "budget_id The id of the budget.")
        .shows(BUDGET_PAGE, "webshop demo/local budget")
        .shows("block.local.spoke-network.html", "hub from the backplane")
        .shows("block.local.spoke-network.html", "Permissions hub/peer networks/*")
        .shows("module.local.bootstrap.html", "Deployed by demo/local/bootstrap")
        .shows("foundation.html", "1 Platform 10 Units 2 Tenants")
        .shows(
            "unit.demo.platforms.local.buildingblocks.budget.backplane.html",
            "analytics webshop",
        )
        .shows("tenants.html", "By block and version Block Version Tenants local/budget")
        .shows("tenant.demo.local.webshop.html", "10.1.0.0/24")
        .shows("network.html", "spokes 0.4% used")
        .shows("control.baseline.cost-control.html", "Contacts are alerted before");
    insta::assert_snapshot!(site.0.keys().cloned().collect::<Vec<_>>().join("\n"));
}

#[test]
fn the_whole_hub_has_a_site() {
    let lab = Lab::new();
    lab.scaffold(heeler_scaffold::init);
    for kind in ["aws", "azure", "gcp", "local"] {
        lab.import(kind);
    }
    let site = Shown::of(&lab);
    let blocks = lab.repository().blocks().len();
    assert_eq!(site.0["index.html"].matches("<img class=\"icon\"").count(), blocks);
    site.shows("block.aws.budget-alert.html", "budgets:ModifyBudget")
        .shows("foundation.html", "has no foundation yet")
        .shows("network.html", "kit/aws/buildingblocks/consul-cluster");
}

#[test]
fn an_input_that_a_plan_must_know_is_marked() {
    let lab = Lab::example();
    let code = "variable \"teams\" { type = set(string) }\n\
                resource \"terraform_data\" \"team\" { for_each = var.teams }\n";
    lab.write(&format!("{BUDGET}/teams.tf"), code);
    let site = Shown::of(&lab);
    site.shows(BUDGET_PAGE, "teams required needed at plan time");
    assert_eq!(site.text(BUDGET_PAGE).matches("needed at plan time").count(), 1);
}

#[test]
fn like_tenants_are_folded_and_unlike_ones_are_not() {
    let lab = Lab::example();
    for number in 0..30 {
        for file in ["main.tf", "variables.tf", "terragrunt.hcl"] {
            let text = lab.read(&format!("{PLATFORM}/tenants/webshop/{file}"));
            lab.write(&format!("{PLATFORM}/tenants/shop-{number}/{file}"), &text);
        }
    }
    let site = Shown::of(&lab);
    site.shows("foundation.html", "31 tenants budget, spoke-network, tenant shop-0")
        .shows("foundation.html", "analytics budget, tenant")
        .shows("tenant.demo.local.shop-29.html", "local/spoke-network");
    assert_eq!(site.0["foundation.html"].matches("data-node=").count(), 6);
}

#[test]
fn spokes_hang_from_their_hub_and_a_failed_expectation_shows() {
    let mut lab = Lab::example();
    lab.import("azure/connectivity");
    for verdict in ["allow", "deny"] {
        lab.expect(
            json!({ "from": "10.1.1.4", "to": "10.1.2.4", "port": "tcp/443", "verdict": verdict }),
        );
    }
    let unit = |path: &str, half: &str, rest: &str| {
        let source =
            format!("terraform {{ source = \"${{get_repo_root()}}//{AZURE_BLOCK}/{half}\" }}");
        lab.write(&format!("{PLATFORM}/{path}/terragrunt.hcl"), &format!("{source}\n{rest}"));
    };
    unit("core", "backplane", "");
    let spoke = |number: usize| {
        let config = format!(
            r#"dependency "hub" {{ config_path = "../../core" }}
            inputs = {{
              name          = "spoke-{number}"
              location      = "westeurope"
              hub_rg        = dependency.hub.outputs.hub_rg
              hub_vnet      = dependency.hub.outputs.hub_vnet
              address_space = ["10.1.{number}.0/24"]
              subnets       = {{ main = {{ address_prefix = "10.1.{number}.0/24" }} }}
            }}"#
        );
        unit(&format!("tenants/spoke-{number}"), "buildingblock", &config);
    };
    (1..=2).for_each(spoke);
    let site = Shown::of(&lab);
    site.shows("network.html", "core hub ·")
        .shows("network.html", "spoke-2 spoke · 10.1.2.0/24")
        .shows("network.html", "The whole repository 1 of 2 hold")
        .shows("network.html", "fails 10.1.1.4 → 10.1.2.4 tcp/443 allow");
    // The example's own spoke has the third.
    assert_eq!(site.0["network.html"].matches("class=\"edge\"").count(), 3);
    assert_eq!(site.0["network.html"].matches("<i class=\"used\" title").count(), 3);

    (3..=12).for_each(spoke);
    Shown::of(&lab).shows("network.html", "12 spokes with the same peers");
}

#[test]
fn a_hub_that_only_a_test_peers_with_is_no_spoke() {
    let lab = Lab::example();
    lab.write(&format!("{PLATFORM}/tenants/webshop/main.tf"), "");
    Shown::of(&lab).shows("network.html", "spoke-network network · 10.0.0.0/20");
}

#[test]
fn compliance_tells_gaps_from_claims_that_nothing_uses() {
    let lab = Lab::example();
    lab.write("compliance/baseline/backups.md", "---\nname: Backups\n---\n");
    lab.write("compliance/baseline/logging.md", "---\nname: Logging\n---\n");
    let claims = "---\nname: Logs\ncompliance:\n  - control: baseline/logging\n  - control: gone/away\n---\n";
    lab.write("kit/local/logs/README.md", claims);
    let (site, problems) = lab.build(None);
    assert_eq!(problems.summary(), "there is no control `gone/away`");
    assert_eq!(problems.0[0].severity, heeler_syntax::Severity::Warning);
    Shown::read(site)
        .shows("compliance.html", "2 Claimed and in use 1 Claimed, not in use 1 Gaps")
        .shows("compliance.html", "baseline/backups Gap")
        .shows("compliance.html", "baseline/logging Not in use local/logs")
        .shows("compliance.html", "gone/away local/logs");
}

#[test]
fn a_named_foundation_leaves_out_the_tenants_of_others() {
    let lab = Lab::example();
    lab.write("foundations/other/README.md", "---\nname: Other\n---\n");
    lab.write("foundations/other/platforms/lab/README.md", "---\nname: Lab\n---\n");
    lab.write(&heeler_repo::config_of("foundations/other/platforms/lab/tenants/trial"), "");
    Shown::of(&lab).shows("tenants.html", "trial").shows("tenants.html", "webshop");
    Shown::read(lab.build(Some("demo")).0).shows("tenants.html", "webshop").never_has("trial");
}

#[test]
fn a_block_from_another_repository_gets_a_card_and_no_address() {
    let lab = Lab::example();
    let source = "https://me:hush@example.com/hub.git//modules/aws/bucket/backplane?ref=v3";
    let unit = format!("{PLATFORM}/buildingblocks/bucket/backplane/terragrunt.hcl");
    lab.write(&unit, &format!("terraform {{ source = \"{source}\" }}"));
    let whole = "terraform { source = \"git::https://example.com/hub//modules/aws/queue\" }";
    lab.write(&format!("{PLATFORM}/buildingblocks/queue/terragrunt.hcl"), whole);
    lab.write(&format!("{PLATFORM}/logging/terragrunt.hcl"), &whole.replace("queue", "trail"));
    Shown::of(&lab)
        .shows("index.html", "queue aws/queue from another repository")
        .never_has("aws/trail")
        .shows("index.html", "bucket aws/bucket from another repository")
        .shows("block.aws.bucket.html", "demo/local/buildingblocks/bucket/backplane v3")
        .never_has("hush");
}

#[test]
fn claiming_a_control_is_no_edit_of_a_block() {
    let lab = Lab::example();
    Shown::of(&lab).never_has(">edited<").never_has("(edited)");
    lab.edit(&format!("{BUDGET}/README.md"), "Local budget", "Our budget");
    Shown::of(&lab).shows(BUDGET_PAGE, "Edited since its import");
}
