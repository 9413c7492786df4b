//! AWS: with the real `aws` and moto, and with a stand-in for costs and throttling, which moto lacks.

use serde_json::{Value, json};

use super::stand_in::{StandIn, calls_with};
use super::{PLATFORMS, lines, platform};
use crate::moto::{Moto, with_moto};
use crate::sandbox::Sandbox;

const FRONT_MATTER: &str = "aws:\n  accountId: 123456789012\n  accountAccessRole: Access";

const PRELUDE: &str = "import boto3
org = boto3.client('organizations')
org.create_organization()
root = org.list_roots()['Roots'][0]['Id']
def account(name, **tags):
    tags = [{'Key': key, 'Value': value} for key, value in tags.items()]
    made = org.create_account(AccountName=name, Email='a@example.com', Tags=tags)
    return made['CreateAccountStatus']['AccountId']
";

/// An organization that `script` has filled, with what that printed.
fn organization(script: &str) -> (Sandbox, Moto, String) {
    let (mut sandbox, moto) = with_moto();
    // A format for the user's own eyes must not reach heeler.
    sandbox.set("AWS_DEFAULT_OUTPUT", "table");
    sandbox.set("AWS_CLI_ERROR_FORMAT", "yaml");
    platform(&sandbox, "aws", FRONT_MATTER);
    let output =
        sandbox.command("python", ".").args(["-c", &format!("{PRELUDE}{script}")]).output();
    let printed = crate::sandbox::Ran::from(output.unwrap()).succeeds().stdout;
    (sandbox, moto, printed.trim().to_owned())
}

#[test]
fn more_accounts_than_fit_on_a_page_are_listed_below_their_units() {
    // moto's page holds 20, as AWS's does.
    let (sandbox, _moto, _) = organization(
        "for number in range(20): account(f'app-{number:02}', number=str(number))
outer = org.create_organizational_unit(ParentId=root, Name='Retail')['OrganizationalUnit']['Id']
inner = org.create_organizational_unit(ParentId=outer, Name='Web')['OrganizationalUnit']['Id']
org.move_account(AccountId=account('shop'), SourceParentId=root, DestinationParentId=inner)",
    );
    let ran = sandbox.heeler(".", "tenant tree --format json").succeeds();
    let mut expected: Vec<_> =
        (0..20).map(|number| format!("app-{number:02}|{number}|Root||")).collect();
    expected.extend(["master||Root||".into(), "shop||Root|Retail|Web".into()]);
    let places =
        "platformTenantName tags/0/tagValues/0 ancestors/0/name ancestors/1/name ancestors/2/name";
    assert_eq!(lines(&ran, places), expected);
}

#[test]
fn each_account_shows_its_own_users_and_not_the_callers() {
    let (sandbox, _moto, shop) = organization(
        "boto3.client('iam').create_user(UserName='root-admin')
shop = account('shop')
keys = boto3.client('sts').assume_role(RoleArn=f'arn:aws:iam::{shop}:role/Access', RoleSessionName='test')['Credentials']
iam = boto3.client('iam', aws_access_key_id=keys['AccessKeyId'], aws_secret_access_key=keys['SecretAccessKey'], aws_session_token=keys['SessionToken'])
text = '{\"Version\":\"2012-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Action\":\"s3:*\",\"Resource\":\"*\"}]}'
policy = iam.create_policy(PolicyName='Buckets', PolicyDocument=text)['Policy']['Arn']
iam.create_user(UserName='deploy')
iam.put_user_policy(UserName='deploy', PolicyName='Inline', PolicyDocument=text)
iam.create_group(GroupName='team')
iam.attach_group_policy(GroupName='team', PolicyArn=policy)
iam.add_user_to_group(GroupName='team', UserName='deploy')
print(shop)",
    );
    let ran = sandbox.heeler(".", "tenant iam -o json").succeeds();
    assert_eq!(
        lines(
            &ran,
            "relatedTenant/platformTenantName principalName principalType roleName principalId"
        ),
        [
            "master|root-admin|User|Without Group|arn:aws:iam::123456789012:user/root-admin".into(),
            format!("shop|deploy|User|Inline|arn:aws:iam::{shop}:user/deploy"),
            format!("shop|deploy|Group|Buckets|arn:aws:iam::{shop}:group/team"),
        ]
    );
}

const ACCOUNT_BLOCK: &str = r#"
variable "tags" { default = {} }
resource "aws_organizations_account" "this" {
  name  = "shop"
  email = "shop@example.com"
  tags  = var.tags
}
"#;

const TENANT: &str = r#"module "account" {
  source = "../../../../../../kit/aws/buildingblocks/account/buildingblock"
  tags   = { team = "shop" }
}
"#;

#[test]
fn a_deployed_account_is_left_to_its_code_and_another_keeps_its_other_tags() {
    let (sandbox, _moto, wiki) = organization("print(account('wiki', team='docs'))");
    let (block, shop) =
        ("kit/aws/buildingblocks/account/buildingblock", format!("{PLATFORMS}/aws/tenants/shop"));
    sandbox.write(&format!("{block}/main.tf"), ACCOUNT_BLOCK);
    sandbox.write(&format!("{shop}/main.tf"), TENANT);
    sandbox.write(
        &format!("{shop}/terragrunt.hcl"),
        &format!("terraform {{\n  source = \"${{get_repo_root()}}//{shop}\"\n}}\n"),
    );
    sandbox.heeler(&shop, crate::sandbox::APPLY).succeeds();

    sandbox
        .heeler_typing(".", "tenant set-missing-tag owner", "\na, b=c\n")
        .succeeds()
        .says(&format!("the next apply would undo a tag. Set it in {shop}/main.tf:3"))
        .says("heeler tenant set shop account tags.owner=VALUE -f prod -p aws")
        .says(&format!("set `owner` to `a, b=c` on wiki ({wiki}) on aws"));

    let ran = sandbox.heeler(".", "tenant list --units -o json").succeeds();
    assert_eq!(
        lines(&ran, "platformTenantName status blocks/0 tags/0/tagValues/0 tags/1/tagValues/0"),
        ["master|unmanaged|||", "shop|managed|aws/account|shop|", "wiki|unmanaged||docs|a, b=c"]
    );
}

#[test]
fn the_organization_itself_confirms_that_an_account_is_gone() {
    let (sandbox, _moto, closed) =
        organization("id = account('old')\norg.close_account(AccountId=id)\nprint(id)");
    let sandbox = sandbox.without_engine();
    for (name, id) in [("left", "999999999999"), ("old", &closed)] {
        let account = ("aws_organizations_account", json!({ "id": id, "name": name }));
        super::join::deployed(&sandbox, &format!("{PLATFORMS}/aws/tenants/{name}"), &[account]);
    }
    let ran = sandbox.heeler(".", "tenant list --units -o json").succeeds();
    assert_eq!(
        lines(&ran, "platformTenantName status reason"),
        [
            "master|unmanaged|null",
            "old|gone|its state is SUSPENDED",
            "left|gone|the organization has no such account"
        ]
    );
}

pub(super) const SHOP: &str = "012345678901";
const COST: &str = "ce get-cost-and-usage --time-period Start=2024-01-15,End=2024-03-01 \
    --granularity MONTHLY --metrics BlendedCost --group-by Type=DIMENSION,Key=LINKED_ACCOUNT";

/// An organization with the management account and the shop.
pub(super) fn aws(sandbox: &Sandbox) -> StandIn {
    platform(sandbox, "aws", FRONT_MATTER);
    let node = |id: &str, name: &str| {
        let arn = format!("arn:aws-cn:organizations::123456789012:any/o-example/{id}");
        json!({ "Id": id, "Arn": arn, "Name": name, "State": "ACTIVE" })
    };
    let accounts = [node("123456789012", "management"), node(SHOP, "shop")];
    StandIn::new("aws")
        .replies("organizations list-roots", json!({ "Roots": [node("r-1", "Root")] }))
        .replies(
            "organizations list-accounts-for-parent --parent-id r-1",
            json!({ "Accounts": accounts }),
        )
        .replies(
            "organizations list-organizational-units-for-parent --parent-id r-1",
            json!({ "OrganizationalUnits": [] }),
        )
        .replies("organizations list-tags-for-resource --resource-id *", json!({ "Tags": [] }))
        .replies("sts get-caller-identity --query Account", json!("123456789012"))
}

fn month(start: &str, account: &str, amount: &str) -> Value {
    let metrics = json!({ "BlendedCost": { "Amount": amount, "Unit": "USD" } });
    json!({ "TimePeriod": { "Start": start }, "Total": {}, "Groups": [{ "Keys": [account], "Metrics": metrics }] })
}

#[test]
fn costs_include_the_last_day_and_every_page_in_any_time_zone() {
    let mut sandbox = Sandbox::new();
    sandbox.set("TZ", "America/Los_Angeles");
    let first =
        json!({ "ResultsByTime": [month("2024-01-15", SHOP, "12.5")], "NextPageToken": "-two" });
    let second =
        [month("2024-01-15", "123456789012", "1"), month("2024-02-01", SHOP, "-0.0000000042")];
    aws(&sandbox)
        .replies(COST, first)
        .replies(&format!("{COST} --next-page-token=-two"), json!({ "ResultsByTime": second }))
        .install(&mut sandbox);
    assert_eq!(
        sandbox
            .heeler(".", "tenant cost --from 2024-01-15 --to 2024-02-29 -o csv")
            .succeeds()
            .stdout,
        "platformId,platformTenantName,platformTenantId,from,to,totalCost,currency
aws,management,123456789012,2024-01-15T00:00:00.000Z,2024-01-31T23:59:59.999Z,1,USD
aws,management,123456789012,2024-02-01T00:00:00.000Z,2024-02-29T23:59:59.999Z,0,
aws,shop,012345678901,2024-01-15T00:00:00.000Z,2024-01-31T23:59:59.999Z,12.5,USD
aws,shop,012345678901,2024-02-01T00:00:00.000Z,2024-02-29T23:59:59.999Z,-0.0000000042,USD
"
    );
}

#[test]
fn a_sign_in_that_sees_less_or_another_organization_gives_no_result() {
    let mut sandbox = Sandbox::new();
    aws(&sandbox)
        .replies("sts get-caller-identity --query Account", json!(SHOP))
        .install(&mut sandbox);
    let ran = sandbox.heeler(".", "tenant cost --from 2024-01-15 --to 2024-02-29 -o json").exits(1);
    assert_eq!(ran.says("only the management account, 123456789012, sees the costs").stdout, "");
    platform(&sandbox, "aws", "aws:\n  accountId: 555555555555");
    let ran = sandbox.heeler(".", "tenant list -o json").exits(1);
    assert_eq!(ran.says("which has no account 555555555555").stdout, "");
}

#[test]
fn throttling_is_waited_out_and_a_denial_costs_only_its_own_account() {
    let mut sandbox = Sandbox::new();
    let enter = format!(
        "sts assume-role --role-arn arn:aws-cn:iam::{SHOP}:role/Access --role-session-name heeler"
    );
    let user = json!({ "UserName": "admin", "Arn": "arn:aws-cn:iam::123456789012:user/admin" });
    aws(&sandbox)
        .replies(
            "iam get-account-authorization-details --filter User Group",
            json!({ "UserDetailList": [user] }),
        )
        .fails_once(
            "iam *",
            "An error occurred (Throttling) when calling the operation: Rate exceeded",
        )
        .fails(&enter, "An error occurred (AccessDenied) when calling the AssumeRole operation")
        .install(&mut sandbox);
    let ran = sandbox.heeler(".", "tenant iam -o json").exits(1).never_says("Throttling");
    assert_eq!(lines(&ran, "principalName"), ["admin"]);
    ran.says("cannot read the roles of shop (012345678901) on aws").says("(AccessDenied)");
    assert_eq!(calls_with(&sandbox, "aws", " iam ").len(), 2);
}
