use heeler_repo::Cloud;

use super::with_tree;
use crate::{Excess, Grants, Rights, Verdict, excesses};

const INPUTS: &str = r#"variable "principal_ids" { type = set(string) }
variable "plan_principal_ids" {
  type    = set(string)
  default = []
}
variable "extra" {
  type    = list(string)
  default = []
}
variable "on" {
  type    = bool
  default = false
}
variable "text" { type = string }
data "aws_partition" "here" {}
"#;

const ROLE: &str = r#"resource "aws_iam_role" "deploy" {
  count              = length(var.principal_ids) > 0 ? 1 : 0
  name               = "${var.text}-deploy"
  assume_role_policy = jsonencode({ Statement = [{ Effect = "Allow", Principal = { AWS = sort(var.principal_ids) } }] })
}
"#;

fn grants(code: &str) -> Grants {
    with_tree(&[("backplane/main.tf", [INPUTS, code].concat())], "backplane", Grants::of)
}

fn word(rights: &Rights, cloud: Cloud, permission: &str) -> &'static str {
    match rights.verdict(cloud, permission) {
        Verdict::Granted => "granted",
        Verdict::Missing => "missing",
        Verdict::Denied(_) => "denied",
        Verdict::Unknown => "unknown",
    }
}

fn inline(name: &str, statements: &str) -> String {
    format!(
        "resource \"aws_iam_role_policy\" \"{name}\" {{\n count = length(aws_iam_role.{name})\n role = aws_iam_role.{name}[0].name
          policy = jsonencode({{ Statement = {statements} }})\n}}\n"
    )
}

fn attached(arn: &str) -> String {
    format!(
        "resource \"aws_iam_role_policy_attachment\" \"a\" {{\n role = aws_iam_role.deploy[0].id\n policy_arn = {arn}\n}}\n"
    )
}

#[test]
fn the_statements_of_an_aws_policy() {
    const ALL: &str = r#"{ Effect = "Allow", Action = "*", Resource = "*" }"#;
    for (statements, expected) in [
        (r#"{ Effect = "Allow", Action = "EC2:Create*", Resource = var.text }"#, "granted"),
        (r#"[{ Effect = "Allow", Action = ["ec2:Describe*"], Resource = "*" }]"#, "missing"),
        (r#"[{ Effect = "Allow", NotAction = "iam:*" }]"#, "granted"),
        (r#"[{ Effect = "Allow", NotAction = "ec2:*" }]"#, "missing"),
        (r#"[ALL, { Effect = "Deny", Action = "ec2:*", Resource = "*" }]"#, "denied"),
        (r#"[ALL, { Effect = "Deny", NotAction = "s3:*", Resource = "*" }]"#, "denied"),
        (r#"[ALL, { Effect = "Deny", NotAction = var.extra, Resource = "*" }]"#, "unknown"),
        (r#"[ALL, { Effect = "Deny", Action = var.text, Resource = "*" }]"#, "unknown"),
        (r#"[ALL, { Effect = var.text, Action = "ec2:*", Resource = "*" }]"#, "unknown"),
        (
            r#"[ALL, { Effect = "Deny", Action = "ec2:*", Resource = "arn:aws:ec2:*:*:vpc/a" }]"#,
            "granted",
        ),
        (
            r#"[ALL, { Effect = "Deny", Action = "ec2:*", Resource = "*", Condition = { Bool = {} } }]"#,
            "granted",
        ),
        (
            r#"concat([ALL], var.on ? [] : [{ Effect = "Deny", Action = "*", Resource = "*" }])"#,
            "granted",
        ),
        (r#"[{ Effect = "Allow", Action = var.on ? "ec2:*" : "s3:*" }]"#, "granted"),
        (r#"[{ Effect = "Allow", Action = concat(["s3:*"], var.extra) }]"#, "unknown"),
        (r#"[{ Effect = "Allow", Action = ["s3:*", "${var.text}:*"] }]"#, "unknown"),
        (r#"[{ Effect = "Allow", Action = var.text == "a" ? ["ec2:*"] : ["s3:*"] }]"#, "unknown"),
        (r#"[{ Effect = "Allow", Action = "sts:AssumeRole", Resource = var.text }]"#, "unknown"),
    ] {
        let code = [ROLE, &inline("deploy", &statements.replace("ALL", ALL))].concat();
        assert_eq!(
            word(&grants(&code).apply, Cloud::Aws, "ec2:CreateVpc"),
            expected,
            "{statements}"
        );
    }
}

#[test]
fn the_ways_in_which_an_aws_role_gets_a_policy() {
    let document = r#"data "aws_iam_policy_document" "base" {
          statement { actions = ["ec2:CreateVpc"] }
        }
        data "aws_iam_policy_document" "a" { source_policy_documents = [data.aws_iam_policy_document.base.json] }
        resource "aws_iam_policy" "a" { policy = data.aws_iam_policy_document.a.json }
        "#;
    let bounded =
        "resource \"aws_iam_role\" \"other\" { permissions_boundary = aws_iam_policy.a.arn }\n";
    let service = r#"resource "aws_iam_role" "task" {
          assume_role_policy  = jsonencode({ Statement = { Principal = { Service = "ecs.amazonaws.com" } } })
          managed_policy_arns = ["arn:aws:iam::aws:policy/AdministratorAccess"]
        }"#;
    let stack = r#"resource "aws_cloudformation_stack_set" "a" {
          template_body = jsonencode({ Resources = { Role = { Type = "AWS::IAM::Role", Properties = {
            Policies = [{ PolicyDocument = { Statement = [{ Effect = "Allow", Action = "ec2:*" }] } }]
          } } } })
        }"#;
    let never = "resource \"aws_iam_user_policy\" \"a\" { count = 0 }";
    for (code, expected) in [
        ([document, &attached("aws_iam_policy.a.arn")].concat(), "granted"),
        (document.to_owned(), "granted"),
        ([document, bounded].concat(), "missing"),
        (
            attached(
                "\"arn:${data.aws_partition.here.partition}:iam::aws:policy/PowerUserAccess\"",
            ),
            "granted",
        ),
        (attached("\"arn:aws:iam::aws:policy/ReadOnlyAccess\""), "missing"),
        (attached("\"arn:aws:iam::aws:policy/NewThisYear\""), "unknown"),
        (attached("\"arn:aws:iam::111122223333:policy/ReadOnlyAccess\""), "unknown"),
        (attached("var.text"), "unknown"),
        (service.to_owned(), "missing"),
        (stack.to_owned(), "granted"),
        (
            "resource \"aws_cloudformation_stack\" \"a\" { template_url = var.text }".to_owned(),
            "unknown",
        ),
        ("module \"more\" { source = \"acme/role/aws\" }".to_owned(), "unknown"),
        (never.to_owned(), "unknown"),
    ] {
        let all =
            [ROLE, &inline("deploy", "{ Effect = \"Allow\", Action = \"s3:*\" }"), &code].concat();
        assert_eq!(word(&grants(&all).apply, Cloud::Aws, "ec2:CreateVpc"), expected, "{code}");
    }
}

fn azure(principals: &str, role: &str) -> String {
    format!(
        "resource \"azurerm_role_assignment\" \"{principals}\" {{\n for_each = var.{principals}\n principal_id = lower(each.key)\n scope = var.text\n {role}\n}}\n"
    )
}

fn google(principals: &str, role: &str) -> String {
    format!(
        "resource \"google_project_iam_member\" \"{principals}\" {{\n for_each = var.{principals}\n member = each.key\n role = {role}\n}}\n"
    )
}

#[test]
fn the_roles_of_azure() {
    let custom = |permissions: &str| {
        format!(
            "resource \"azurerm_role_definition\" \"a\" {{\n name = \"${{var.text}}-a\"\n permissions {{\n {permissions}\n }}\n}}\n"
        )
    };
    let by_id = "role_definition_id = azurerm_role_definition.a.role_definition_resource_id";
    let owner = "role_definition_id = \"${var.text}/providers/Microsoft.Authorization/roleDefinitions/8e3af657-a8ff-443c-a75c-2fe8c4bcb635\"";
    let looked_up = "data \"azurerm_role_definition\" \"a\" { name = \"Reader\" }\n".to_owned();
    for (rest, role, expected) in [
        (String::new(), "role_definition_name = \"Owner\"", "granted"),
        (String::new(), owner, "granted"),
        (String::new(), "role_definition_name = \"Contributor\"", "missing"),
        (String::new(), "role_definition_name = \"Our own role\"", "unknown"),
        (String::new(), "role_definition_name = var.text", "unknown"),
        (looked_up, "role_definition_id = data.azurerm_role_definition.a.id", "missing"),
        (custom("actions = [\"microsoft.authorization/*\"]"), by_id, "granted"),
        (custom("actions = [\"*\"]\n not_actions = [\"*/write\"]"), by_id, "missing"),
        (
            custom("actions = [\"*/read\"]"),
            "role_definition_name = azurerm_role_definition.a.name",
            "missing",
        ),
        (custom("actions = var.extra"), by_id, "unknown"),
    ] {
        let rights = grants(&(rest + &azure("principal_ids", role))).apply;
        assert_eq!(
            word(&rights, Cloud::Azure, "Microsoft.Authorization/locks/write"),
            expected,
            "{role}"
        );
    }
}

#[test]
fn the_roles_of_google() {
    let custom = "resource \"google_project_iam_custom_role\" \"a\" {\n role_id = \"zones\"\n permissions = [\"dns.managedZones.get\"]\n}\n";
    for (role, expected) in [
        ("\"roles/dns.admin\"", "granted"),
        ("\"roles/editor\"", "granted"),
        ("\"roles/viewer\"", "missing"),
        ("google_project_iam_custom_role.a.name", "missing"),
        ("\"projects/${var.text}/roles/zones\"", "missing"),
        ("\"organizations/1/roles/other\"", "unknown"),
        ("var.text", "unknown"),
    ] {
        let rights = grants(&[custom, &google("principal_ids", role)].concat()).apply;
        assert_eq!(word(&rights, Cloud::Gcp, "dns.managedZones.create"), expected, "{role}");
    }
}

#[test]
fn what_is_granted_for_plans_does_not_count_towards_an_apply() {
    let planner = ROLE
        .replace("deploy", "plan")
        .replace("var.principal_ids", "setunion(var.principal_ids, var.plan_principal_ids)");
    let allow =
        |name, action| inline(name, &format!("{{ Effect = \"Allow\", Action = \"{action}\" }}"));
    let named = |name| format!("role_definition_name = \"{name}\"");
    for (cloud, code, for_apply, for_plan) in [
        (
            Cloud::Aws,
            [ROLE, &planner, &allow("deploy", "s3:*"), &allow("plan", "ec2:*")].concat(),
            "s3:CreateBucket",
            "ec2:CreateVpc",
        ),
        (
            Cloud::Azure,
            azure("principal_ids", &named("Key Vault Contributor"))
                + &azure("plan_principal_ids", &named("Network Contributor")),
            "Microsoft.KeyVault/vaults/write",
            "Microsoft.Network/virtualNetworks/write",
        ),
        (
            Cloud::Gcp,
            google("principal_ids", "\"roles/storage.admin\"")
                + &google("plan_principal_ids", "\"roles/dns.admin\""),
            "storage.buckets.create",
            "dns.managedZones.create",
        ),
    ] {
        let Grants { apply, plan, plan_writes, .. } = grants(&code);
        let both = |rights: &Rights| [for_apply, for_plan].map(|own| word(rights, cloud, own));
        assert_eq!(both(&apply), ["granted", "missing"], "{code}");
        assert_eq!(both(&plan.unwrap()), ["missing", "granted"], "{code}");
        assert_eq!(plan_writes.len(), 1, "{code}");
    }
}

#[test]
fn the_clouds_own_roles_for_reading_write_nothing() {
    let planner = ROLE.replace("var.principal_ids", "var.plan_principal_ids");
    for code in [
        planner + &attached("\"arn:aws:iam::aws:policy/ReadOnlyAccess\""),
        azure("plan_principal_ids", "role_definition_name = \"Reader\""),
        google("plan_principal_ids", "\"roles/viewer\""),
    ] {
        assert_eq!(grants(&code).plan_writes, [], "{code}");
    }
}

#[test]
fn a_grant_is_excessive_only_if_nothing_limits_it() {
    let found = |code: String| {
        let all = with_tree(&[("a/main.tf", [INPUTS, &code].concat())], "a", excesses);
        all.first().map(|(excess, _)| *excess)
    };
    let secrets = |rest: &str| {
        let statement =
            format!("{{ Effect = \"Allow\", Action = \"secretsmanager:Get*\", {rest} }}");
        found([ROLE, &inline("deploy", &statement)].concat())
    };
    let every = Some(Excess::ReadsEverySecret("secretsmanager:GetSecretValue"));
    assert_eq!(secrets("Resource = \"arn:aws:secretsmanager:${var.text}:secret:*\""), every);
    assert_eq!(secrets("Resource = \"*\", Condition = { StringEquals = { a = var.text } }"), None);
    assert_eq!(secrets("Resource = \"arn:aws:secretsmanager:*:*:secret:${var.text}*\""), None);
    assert_eq!(secrets("Resource = var.extra"), None);

    let region =
        r#"Resource = "*", Condition = { StringEquals = { "aws:RequestedRegion" = var.text } }"#;
    assert_eq!(secrets(region), every);

    let snapshots = |action: &str, more: &str| {
        let statements =
            format!("[{{ Effect = \"Allow\", Action = \"{action}\", {region} }}, {more}]");
        found([ROLE, &inline("deploy", &statements)].concat())
    };
    let spared = r#"{ Effect = "Deny", Action = "ec2:CreateVolume", Resource = "arn:aws:ec2:*::snapshot/*" }"#;
    assert_eq!(
        snapshots("ec2:CreateVolume", ""),
        Some(Excess::RestoresAnySnapshot("ec2:CreateVolume"))
    );
    assert_eq!(snapshots("ec2:CreateVolume", spared), None);
    assert_eq!(snapshots("ec2:*", ""), None);

    let groups = |others: &str, scope: &str| {
        let role = format!(
            "resource \"azurerm_role_definition\" \"a\" {{\n permissions {{\n actions = [\"Microsoft.Resources/subscriptions/resourceGroups/*\", {others}]\n }}\n}}
            resource \"azurerm_resource_group\" \"a\" {{}}\n"
        );
        let assignment =
            azure("principal_ids", "role_definition_id = azurerm_role_definition.a.id");
        found(role + &assignment.replace("var.text", scope))
    };
    assert_eq!(groups("\"Microsoft.Network/*\"", "var.text"), Some(Excess::DeletesAnyGroup));
    assert_eq!(groups("\"Microsoft.Network/*\"", "azurerm_resource_group.a.id"), None);
    assert_eq!(groups("", "var.text"), None);
}
