//! The cloud platforms, by heeler's commands alone: AWS against moto, the others under `validate`.

use super::DEPLOY;
use crate::moto::{ORGANIZATION, python, with_moto};
use crate::sandbox::Sandbox;

const GUID: &str = "11111111-2222-3333-4444-555555555555";
const TAGS: &str = "--set tags.owner=shop --set tags.cost-center=1 --set tags.environment=dev";
const BUDGET: &str = "--set monthly_budget_amount=500 --set contact_emails=shop@example.com";
const GOOGLE: &str = "--type gcp --organization 123 --project my-foundation --region europe-west1 --billing-account 012345-6789AB-CDEF01 --folder folders/456";
const SHOP: &str = "foundations/prod/platforms/cloud/tenants/shop";

fn start(sandbox: &Sandbox, platform: &str) {
    std::fs::remove_dir_all(sandbox.path(".git")).unwrap();
    sandbox.all(&[
        "init",
        "foundation new prod",
        &format!("platform new cloud {platform}"),
        "tenant new shop",
    ]);
}

/// Demands that a file of the tenant has `code`, however that is spaced.
#[track_caller]
fn holds(sandbox: &Sandbox, file: &str, code: &str) {
    let text = sandbox.read(format!("{SHOP}/{file}"));
    let words: Vec<&str> = text.split_whitespace().collect();
    assert!(words.join(" ").contains(code), "no {code} in\n{text}");
}

fn has_no_finding(sandbox: &Sandbox) {
    sandbox.heeler(".", "check").succeeds().says("no findings");
}

/// `call` is Python in which `aws` makes a client.
fn ask_moto(sandbox: &Sandbox, call: &str) -> String {
    python(sandbox, &format!("from boto3 import client as aws; print({call})"))
}

#[test]
fn an_empty_folder_becomes_a_tenant_on_aws() {
    let (sandbox, _moto) = with_moto();
    start(&sandbox, "--type aws --account-id 123456789012 --region us-east-1");
    // Not the budget, which moto cannot apply. The network and the image are moto's own.
    let network = "'--set vpc_id={VpcId} --set subnet_ids={SubnetId}'.format(**aws('ec2').describe_subnets()['Subnets'][0])";
    let inputs = format!(
        "{} --set cluster_name=shop --set ami_id=ami-12c6146b --set instance_type=t3.small",
        ask_moto(&sandbox, network)
    );
    let warning = "the organization's management account, 123456789012";
    sandbox
        .heeler(".", &format!("tenant add shop aws/consul-cluster {inputs}"))
        .succeeds()
        .says(warning);

    sandbox
        .heeler(".", "foundation deploy --bootstrap --auto-approve")
        .succeeds()
        .says("is in its new backend");
    sandbox.heeler(".", DEPLOY).succeeds().says("2 units: 2 succeeded");
    let keys = "*[item['Key'] for item in aws('s3').list_objects_v2(Bucket='prod-cloud-tfstate-123456789012')['Contents']]";
    let clusters = "[group['MinSize'] for group in aws('autoscaling').describe_auto_scaling_groups()['AutoScalingGroups']]";
    assert_eq!(
        ask_moto(&sandbox, &format!("{keys}, {clusters}")),
        "bootstrap.tfstate buildingblocks/consul-cluster/backplane.tfstate tenants/shop.tfstate [3]"
    );
    sandbox.heeler(".", "check").succeeds().says(warning).says(": 1 warning.");

    let state = sandbox.terragrunt(SHOP, "run -- state list").succeeds().stdout;
    let mut deployed: Vec<&str> = state.lines().filter(|line| !line.contains(".data.")).collect();
    let report = sandbox
        .heeler(".", "tenant remove shop aws/consul-cluster --format json")
        .succeeds()
        .json();
    let doomed = report["destroys"].as_array().unwrap().iter();
    let mut announced: Vec<&str> = doomed.map(|own| own["address"].as_str().unwrap()).collect();
    announced.sort_unstable();
    deployed.sort_unstable();
    assert_eq!(announced, deployed);
    sandbox
        .heeler(".", "tenant remove shop aws/consul-cluster --purge")
        .exits(2)
        .says("still has `module.consul_cluster.");
    sandbox.heeler(SHOP, "run -- validate").succeeds();
}

/// Each account of the organization, with its services and the roles that a stack set made.
const SERVICES: &str = "
from boto3 import client as aws
for account in aws('organizations').list_accounts()['Accounts']:
    role = f'arn:aws:iam::{account[\"Id\"]}:role/OrganizationAccountAccessRole'
    keys = aws('sts').assume_role(RoleArn=role, RoleSessionName='test')['Credentials']
    ecs, iam = (aws(name, aws_access_key_id=keys['AccessKeyId'], aws_secret_access_key=keys['SecretAccessKey']) for name in ['ecs', 'iam'])
    roles = [own['RoleName'] for own in iam.list_roles()['Roles'] if own['RoleName'].endswith('-plan') and account['Name'] != 'master']
    services = [ecs.list_services(cluster=own)['serviceArns'] for own in ecs.list_clusters()['clusterArns']]
    print(account['Name'], [arn.split('/')[-1] for arn in sum(services, [])], roles)
";

#[test]
fn one_deploy_makes_an_account_and_a_service_in_that_account() {
    let (sandbox, moto) = with_moto();
    let flags = python(&sandbox, ORGANIZATION);
    let (permission_sets, parent) = flags.split_once('\n').unwrap();
    start(&sandbox, "--type aws --account-id 123456789012 --region us-east-1");
    sandbox.all(&[
        // moto cannot apply permission sets.
        &format!("block enable aws/account {permission_sets}"),
        &format!("tenant add shop aws/account --set account_name=Shop --set email=shop@example.com {parent} --set admins.leads={GUID} {TAGS}"),
        "tenant add shop aws/vpc --set address_space=auto --pool 10.1.0.0/16 --prefix 22",
        "tenant add shop aws/ecs-service --set name=web --set image=nginx --set container_port=80",
        "foundation deploy --bootstrap --auto-approve",
    ]);
    sandbox.heeler(".", DEPLOY).succeeds().says("6 units: 6 succeeded");
    assert_eq!(
        python(&sandbox, SERVICES),
        "master [] []\nShop ['web'] ['prod-cloud-account-plan']"
    );
    has_no_finding(&sandbox);
    let reach = format!(
        "net reach {SHOP}/vpc//aws_subnet.private[0] {SHOP}/ecs-service//aws_security_group.service --port tcp/80"
    );
    sandbox.heeler(".", &reach).succeeds().says("tcp/80: deny");

    // A pipeline's roles cannot read this.
    moto.request("DELETE /prod-cloud-tfstate-123456789012/bootstrap.tfstate", "");
    // Not the backplanes, as moto forgets a setting of the stack set.
    sandbox
        .heeler(".", "plan prod --tenant shop --detailed-exitcode")
        .succeeds()
        .says("3 unchanged");
    sandbox.terragrunt(SHOP, "run --all --non-interactive -- plan -detailed-exitcode").succeeds();
}

#[test]
fn an_aws_account_feeds_its_budget() {
    let sandbox = Sandbox::new();
    start(&sandbox, "--type aws --account-id 012345678901 --region eu-west-1");
    sandbox
        .refuses(&format!("tenant add shop aws/budget-alert {BUDGET}"), "add `aws/account` first");
    sandbox.all(&[
        &format!("tenant add shop aws/account --set account_name=Shop --set email=shop@example.com --set parent_id=r-abcd --set admins.leads={GUID} {TAGS}"),
        &format!("tenant add shop aws/budget-alert {BUDGET} --set region=us-east-1"),
    ]);
    assert!(sandbox.read(format!("{SHOP}/main.tf")).contains("= module.account.linked_account_id"));
    holds(&sandbox, "terragrunt.hcl", "budget_alert_region = \"us-east-1\"");
    let bootstrap = "foundations/prod/platforms/cloud/bootstrap";
    assert_eq!(sandbox.eval(bootstrap, "local.aws.accountId").succeeds().json(), "012345678901");
    has_no_finding(&sandbox);
}

fn validates(sandbox: &Sandbox, units: &str) {
    sandbox.heeler(".", "check --providers").succeeds().says("no findings");
    sandbox.heeler(".", "run --all -- validate").succeeds().says(units).never_says("Warning");
    sandbox.terragrunt(SHOP, "run -- validate").succeeds();
}

#[test]
fn the_same_commands_give_valid_units_on_azure() {
    let sandbox = Sandbox::new();
    start(
        &sandbox,
        &format!("--type azure --tenant-id {GUID} --subscription-id {GUID} --region westeurope"),
    );
    let spoke =
        "tenant add shop azure/connectivity --set name=shop --set address_space=10.1.0.0/24";
    let registry = format!(
        "/subscriptions/{GUID}/resourceGroups/images/providers/Microsoft.ContainerRegistry/registries/images"
    );
    sandbox.refuses(spoke, "--set target_subscription_id=");
    sandbox.all(&[
        &format!("tenant add shop azure/subscription --set subscription_name=Shop --set billing_scope_id=/providers/Microsoft.Billing/billingAccounts/1/enrollmentAccounts/2 --set admins.leads={GUID} {TAGS}"),
        &format!("tenant add shop azure/budget-alert {BUDGET}"),
        spoke,
        &format!("{spoke} --set target_subscription_id={GUID} --set location=northeurope --name second --set name=second --set address_space=10.2.0.0/24"),
        &format!("tenant add shop azure/import-acr --set registry_id={registry} --set images=[{{source=\"docker.io/library/nginx:1\"}}]"),
    ]);
    for line in [
        "platform_subscription_id = var.subscription_platform_subscription_id",
        "subscription_id = module.subscription.subscription_id",
        "azurerm.hub = azurerm.connectivity_hub azurerm.spoke = azurerm.connectivity_spoke",
        "location = \"northeurope\"",
        "role_definition_id = var.import_acr_role_definition_id",
    ] {
        holds(&sandbox, "main.tf", line);
    }
    holds(&sandbox, "terragrunt.hcl", &format!("connectivity_target_subscription_id = \"{GUID}\""));
    let wired = "target_subscription_id = dependency.tenant.outputs.subscription.subscription_id";
    holds(&sandbox, "connectivity/terragrunt.hcl", wired);
    let reach = "net reach module.second.azurerm_virtual_network.spoke 10.0.0.4 --port tcp/443";
    sandbox.heeler(".", reach).succeeds().says("tcp/443: allow");
    let alias = "alias_readers = var.subscription_alias_readers";
    holds(&sandbox, "main.tf", alias);
    validates(&sandbox, "11 units: 11 succeeded");
}

/// Applies the organization module, and gives two tenants each of `orders`, with `TENANT` for their names.
fn two_tenants_have_no_finding(sandbox: &Sandbox, cloud: &str, orders: &[&str]) {
    sandbox.write("heeler.toml", "[network.pools]\ntenants = \"10.128.0.0/16\"\n");
    sandbox.all(&[&format!("kit apply {cloud}/organization")]);
    for tenant in ["shop", "wiki"] {
        for order in orders {
            let order = order.replace("TENANT", tenant);
            sandbox.all(&[&format!("tenant add --create {tenant} {cloud}/{order}")]);
        }
    }
    sandbox.heeler(".", "check --providers").succeeds().says("no findings");
    for control in ["audit-log", "guardrails", "keyless-pipelines"] {
        assert!(sandbox.path(&format!("compliance/landing-zone/{control}.md")).is_file());
    }
}

#[test]
fn two_aws_tenants_can_have_every_block() {
    let sandbox = Sandbox::new();
    start(&sandbox, "--type aws --account-id 123456789012 --region eu-west-1");
    let secret = "arn:aws:secretsmanager:eu-west-1:123456789012:secret:helix-core/TENANT";
    two_tenants_have_no_finding(
        &sandbox,
        "aws",
        &[
            &format!(
                "account --set account_name=TENANT --set email=TENANT@example.com --set parent_id=r-abcd --set admins.leads={GUID} {TAGS}"
            ),
            &format!("budget-alert {BUDGET}"),
            "ci-identity --set subjects=repo:acme/TENANT:environment:production --set roles.deploy=arn:aws:iam::aws:policy/PowerUserAccess",
            "vpc --set address_space=auto --prefix 22",
            "consul-cluster --set cluster_name=TENANT --set ami_id=ami-12c6146b --set instance_type=t3.small",
            "ecs-service --set name=web --set image=nginx --set container_port=80",
            &format!(
                "helix-core --set name=depot --set ami_id=ami-12c6146b --set admin_secret_arns.username={secret}-name-AbCdEf --set admin_secret_arns.password={secret}-password-AbCdEf"
            ),
        ],
    );
}

#[test]
fn two_azure_tenants_can_have_every_block() {
    let sandbox = Sandbox::new();
    start(
        &sandbox,
        &format!("--type azure --tenant-id {GUID} --subscription-id {GUID} --region westeurope"),
    );
    let registry = format!(
        "/subscriptions/{GUID}/resourceGroups/images/providers/Microsoft.ContainerRegistry/registries/images"
    );
    two_tenants_have_no_finding(
        &sandbox,
        "azure",
        &[
            &format!(
                "subscription --set subscription_name=TENANT --set alias_readers.plan={GUID} --set billing_scope_id=/providers/Microsoft.Billing/billingAccounts/1/enrollmentAccounts/2 --set admins.leads={GUID} {TAGS}"
            ),
            &format!("budget-alert {BUDGET}"),
            "ci-identity --set subjects=repo:acme/TENANT:environment:production --set roles.deploy=Contributor",
            "connectivity --set name=TENANT --set address_space=auto",
            &format!(
                "import-acr --set registry_id={registry} --set images=[{{source=\"ghcr.io/acme/TENANT:1\"}}]"
            ),
        ],
    );
    holds(&sandbox, "main.tf", "allowed_roles = var.ci_identity_allowed_roles");
}

#[test]
fn two_google_tenants_can_have_every_block() {
    let sandbox = Sandbox::new();
    start(&sandbox, GOOGLE);
    two_tenants_have_no_finding(
        &sandbox,
        "gcp",
        &[
            &format!(
                "project --set project_id=TENANT-prod --set name=TENANT --set admins.leads=group:leads@example.com {TAGS}"
            ),
            &format!("budget-alert {BUDGET}"),
            "ci-identity --set subjects=repo:acme/TENANT:environment:production --set roles.deploy=roles/run.developer",
            "network --set address_space=auto --set ingress={web={ports=[443],target_tags=[\"web\"]}}",
            "restricted-network --set node_service_accounts=nodes@TENANT-prod.iam.gserviceaccount.com",
        ],
    );
    holds(&sandbox, "main.tf", "address_space = \"10.128.0.0/24\"");
    let subnet = "module.network.google_compute_subnetwork.this";
    for (port, verdict) in [("tcp/443", "tcp/443: allow"), ("tcp/22", "tcp/22: deny")] {
        let question = format!("net reach {subnet} {subnet},tag=web --port {port}");
        sandbox.heeler(SHOP, &question).succeeds().says(verdict);
    }
}

#[test]
fn the_same_commands_give_valid_units_on_google() {
    let sandbox = Sandbox::new();
    start(&sandbox, GOOGLE);
    sandbox.all(&[
        &format!("tenant add shop gcp/project --set project_id=shop-prod --set name=Shop --set admins.leads=group:leads@example.com {TAGS}"),
        &format!("tenant add shop gcp/budget-alert {BUDGET}"),
        "tenant add shop gcp/restricted-network --isolated --set node_service_accounts=nodes@shop-prod.iam.gserviceaccount.com",
    ]);
    assert!(sandbox.read(format!("{SHOP}/main.tf")).contains("= module.project.project_number"));
    holds(&sandbox, "main.tf", r#"services = ["compute.googleapis.com", "dns.googleapis.com"]"#);
    validates(&sandbox, "9 units: 9 succeeded");
}
