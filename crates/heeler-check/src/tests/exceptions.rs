//! Each rule's exceptions and variants, as changes to its bad example.

use self::Change::{Add, Move, Swap};
use super::Repository;
use super::examples::example;

#[derive(Debug)]
enum Change {
    /// Replaces text in every file.
    Swap(&'static str, &'static str),
    Add(&'static str, &'static str),
    Move(&'static str, &'static str),
}

const AZURERM_4_NETWORK: &str = r#"terraform {
  required_providers {
    azurerm = { source = "hashicorp/azurerm", version = "~> 4.0" }
  }
}
data "azurerm_subscription" "a" {}
resource "azurerm_virtual_network" "a" {}"#;

/// A rule, the severity of its gravest finding, and the changes.
#[rustfmt::skip]
const CASES: &[(&str, &str, &[Change])] = &[
    ("modifies-injected-resource", "silent", &[Swap("  role       =", "  count = var.role_name == null && true ? 1 : 0\n  role =")]),
    ("modifies-injected-resource", "silent", &[Swap("  role       =", "  count = var.role_name != null ? 0 : 1\n  role =")]),
    ("modifies-injected-resource", "silent", &[Move("main.tf", "x/backplane/main.tf")]),
    ("modifies-injected-resource", "silent", &[Swap("aws_iam_role_policy_attachment", "aws_iam_instance_profile")]),
    ("modifies-injected-resource", "silent", &[Add("more.tf", "provider \"aws\" {}")]),
    ("modifies-injected-resource", "silent", &[Swap("var.role_name != null ? var.role_name : aws_iam_role.task[0].name", "var.role_name")]),
    ("modifies-injected-resource", "note", &[Swap("var.role_name != null ? var.role_name : aws_iam_role.task[0].name", "var.role_name"), Add("more.tf", "resource \"aws_instance\" \"a\" {}")]),
    ("modifies-injected-resource", "warning", &[Swap("var.role_name != null ? var.role_name : aws_iam_role.task[0].name", "local.role"), Add("more.tf", "locals { role = coalesce(var.role_name, one(aws_iam_role.task[*].name)) }")]),
    ("redundant-create-flag", "silent", &[Swap("= var.create_role ?", "= var.create_role && var.role_arn == null ?")]),
    ("redundant-create-flag", "silent", &[Swap("var.role_arn != null ?", "!var.create_role ?")]),
    ("redundant-create-flag", "silent", &[Swap("var.role_arn != null ? var.role_arn : aws_iam_role.task[0].arn", "try(aws_iam_role.task[0].arn, var.role_arn)")]),
    ("override-mismatch", "silent", &[Swap("    var.user_secret != null ? var.user_secret : aws_secretsmanager_secret.user.arn,\n", ""), Swap("variable \"user_secret\" {\n  type    = string\n  default = null", "variable \"user_secret\" {")]),
    ("redundant-create-flag", "silent", &[Swap("var.role_arn != null ? var.role_arn : aws_iam_role.task[0].arn", "coalesce(var.role_arn, one(aws_iam_role.task[*].arn), terraform.workspace)")]),
    ("input-not-forwarded", "silent", &[Add("cluster/more.tf", "output \"x\" { value = var.gossip_port }"), Add("rules/main.tf", "variable \"gossip_port\" {\n  description = \"The port on which agents gossip.\"\n  type = string\n  default = 1\n}")]),
    ("identity-not-reusable, in Bicep", "warning", &[Swap("resource identity ", "import {\n  a\n  b\n} from 'types.bicep'\nparam tags resourceInput<'Microsoft.Resources/tags@2025-04-01'>.properties.tags?\nresource identity ")]),
    ("override-mismatch", "warning", &[Swap("var.password_secret != null ? var.user_secret : aws_secretsmanager_secret.password.arn", "var.password_secret == null ? aws_secretsmanager_secret.password.arn : var.user_secret")]),
    ("role-not-exported", "silent", &[Swap("task_role_arn", "execution_role_arn")]),
    ("role-not-exported", "silent", &[Swap("aws_ecs_task_definition", "aws_lambda_function"), Swap("task_role_arn", "role")]),
    ("role-not-exported", "silent", &[Add("more.tf", "locals { role = aws_iam_role.task }\noutput \"role\" { value = local.role }")]),
    ("role-not-exported", "note", &[Swap("aws_ecs_task_definition", "aws_iam_instance_profile"), Swap("task_role_arn", "role")]),
    ("target-group-not-exported", "silent", &[Swap("aws_ecs_service", "aws_lb_target_group_attachment")]),
    ("target-group-tied-to-balancer", "silent", &[Add("more.tf", "variable \"target_group_arn\" {}")]),
    ("load-balancer-not-optional", "silent", &[Swap("aws_ecs_service", "aws_instance")]),
    ("load-balancer-knobs", "silent", &[Swap("enabled = var.access_logs", "enabled = true")]),
    ("complex-inline-condition", "silent", &[Swap(" && !var.debug", "")]),
    ("complex-inline-condition", "silent", &[Swap("var.logging && !var.debug && var.bucket == null ? 1 : 0", "length([for n in [1] : n if var.logging && !var.debug && n > 0])")]),
    ("deep-module-nesting", "silent", &[Add("service/more.tf", "provider \"aws\" {}")]),
    ("deep-module-nesting", "silent", &[Swap("\"../rules\"", "\"../service\"")]),
    ("unused-input", "silent", &[Swap("\"retention_days\"", "\"_retention_days\"")]),
    ("unused-input", "silent", &[Add("live/terragrunt.hcl", "generate \"x\" {\n  path = \"x.tf\"\n  if_exists = \"skip\"\n  contents = \"locals { x = var.retention_days }\"\n}\nterraform { source = \"../\" }")]),
    ("unused-input", "silent", &[Add("x/backplane/main.tf", "output \"config_tf\" { value = \"locals { x = var.retention_days }\" }")]),
    ("unused-input", "silent", &[Swap("\"retention_days\"", "\"region\""), Move("main.tf", "x/buildingblock/main.tf")]),
    ("unused-input", "note", &[Swap("  type = number", "  validation {\n    condition = var.retention_days > 0\n    error_message = \"No.\"\n  }")]),
    ("count-from-id-list", "silent", &[Swap("for_each                     = toset(var.client_security_group_ids)", "count = length(var.client_security_group_ids)"), Swap("each.value", "\"x\"")]),
    ("count-from-id-list", "silent", &[Swap("for_each                     = toset(var.client_security_group_ids)", "count = length(toset(var.client_security_group_ids)) > 0 ? 1 : 0"), Swap("each.value", "\"x\"")]),
    ("count-from-id-list", "silent", &[Swap("client_security_group_ids", "client_cidrs")]),
    ("count-from-id-list", "silent", &[Swap("client_security_group_ids", "principal_ids")]),
    ("count-from-id-list", "silent", &[Add("more.tf", "provider \"aws\" {}\nresource \"aws_security_group\" \"a\" {}\nmodule \"rules\" {\n  source = \"./rules\"\n  security_group_id = \"sg-1\"\n  client_security_group_ids = [aws_security_group.a.id]\n}")]),
    ("count-from-id-list", "warning", &[Swap("for_each                     = toset(var.client_security_group_ids)", "count = \"${length(var.client_security_group_ids)}\""), Swap("each.value", "\"x\"")]),
    ("count-from-id-list", "silent", &[Swap("for_each                     = toset(var.client_security_group_ids)", "count = \"${length(var.client_security_group_ids)}\""), Swap("each.value", "\"x\""), Add("rules/more.tf", "terraform { required_version = \">= 0.12\" }")]),
    ("count-from-id-list", "warning", &[Swap("list(string)", "set(string)"), Swap("toset(var.client_security_group_ids)", "var.client_security_group_ids")]),
    ("input-not-forwarded", "silent", &[Swap("source = \"../rules\"", "source = \"../rules\"\n  gossip_port = 1")]),
    ("input-not-forwarded", "silent", &[Add("cluster/main.tf", "module \"rules\" { source = \"../rules\" }")]),
    ("input-not-forwarded", "silent", &[Add("cluster/main.tf", "variable \"gossip_port\" { description = \"Another port.\" }\noutput \"x\" { value = var.gossip_port }\nmodule \"rules\" { source = \"../rules\" }")]),
    ("input-not-forwarded", "silent", &[Add("cluster/more.tf", "module \"other\" {\n  source = \"../rules\"\n  gossip_port = var.gossip_port\n}")]),
    ("input-not-forwarded", "error", &[Add("rules/more.tf", "variable \"group_ids\" { default = [] }\nvariable \"group_count\" { default = 0 }"), Add("cluster/main.tf", "provider \"aws\" {}\nmodule \"rules\" {\n  source = \"../rules\"\n  group_ids = [\"sg-1\"]\n}")]),
    ("input-not-forwarded", "silent", &[Add("rules/more.tf", "variable \"group_ids\" { default = [] }\nvariable \"group_count\" { default = 0 }"), Add("cluster/main.tf", "module \"rules\" {\n  source = \"../rules\"\n  group_ids = []\n}")]),
    ("cluster-missing-self-rule", "silent", &[Add("more.tf", "resource \"aws_vpc_security_group_ingress_rule\" \"peers\" {\n  security_group_id = aws_security_group.consul.id\n  referenced_security_group_id = aws_security_group.consul.id\n  ip_protocol = \"-1\"\n}")]),
    ("cluster-missing-self-rule", "silent", &[Add("more.tf", "resource \"aws_vpc_security_group_ingress_rule\" \"peers\" {\n  security_group_id = aws_security_group.consul.id\n  referenced_security_group_id = aws_security_group.consul.id\n  ip_protocol = \"tcp\"\n  from_port = 8300\n  to_port = 8302\n}")]),
    ("cluster-missing-self-rule", "warning", &[Add("more.tf", "resource \"aws_vpc_security_group_ingress_rule\" \"peers\" {\n  security_group_id = aws_security_group.consul.id\n  referenced_security_group_id = aws_security_group.consul.id\n  ip_protocol = \"udp\"\n  from_port = 8301\n  to_port = 8301\n}")]),
    ("cluster-missing-self-rule", "silent", &[Add("more.tf", "module \"peers\" {\n  source = \"./peers\"\n  group_id = aws_security_group.consul.id\n}"), Add("peers/main.tf", "variable \"group_id\" {}\nresource \"aws_vpc_security_group_ingress_rule\" \"peers\" {\n  security_group_id = var.group_id\n  referenced_security_group_id = var.group_id\n  ip_protocol = \"-1\"\n}")]),
    ("cluster-missing-self-rule", "silent", &[Add("main.tf", "resource \"aws_security_group\" \"consul\" {}\nmodule \"rules\" {\n  source = \"./rules\"\n  group_id = aws_security_group.consul.id\n  source_ids = SOURCES\n}"), Add("rules/main.tf", "variable \"group_id\" {}\nvariable \"source_ids\" { default = [] }\nresource \"aws_security_group_rule\" \"in\" {\n  count = length(var.source_ids)\n  type = \"ingress\"\n  protocol = \"tcp\"\n  from_port = 8301\n  to_port = 8301\n  security_group_id = var.group_id\n  source_security_group_id = var.source_ids[count.index]\n}"), Swap("SOURCES", "[aws_security_group.consul.id]")]),
    ("cluster-missing-self-rule", "warning", &[Add("main.tf", "resource \"aws_security_group\" \"consul\" {}\nmodule \"rules\" {\n  source = \"./rules\"\n  group_id = aws_security_group.consul.id\n  source_ids = SOURCES\n}"), Add("rules/main.tf", "variable \"group_id\" {}\nvariable \"source_ids\" { default = [] }\nresource \"aws_security_group_rule\" \"in\" {\n  count = length(var.source_ids)\n  type = \"ingress\"\n  protocol = \"tcp\"\n  from_port = 8301\n  to_port = 8301\n  security_group_id = var.group_id\n  source_security_group_id = var.source_ids[count.index]\n}"), Swap("SOURCES", "[\"sg-1\"]")]),
    ("cluster-missing-self-rule", "silent", &[Swap("var.client_cidrs", "[aws_vpc.main.cidr_block]"), Add("more.tf", "resource \"aws_vpc\" \"main\" {}")]),
    ("cluster-missing-self-rule", "silent", &[Swap("8301", "var.port"), Add("more.tf", "variable \"port\" {}")]),
    ("cluster-missing-self-rule", "warning", &[Swap("8301", "var.port"), Add("more.tf", "variable \"port\" { default = 2380 }")]),
    ("identity-propagation-race", "note", &[Swap("  script_content", "  depends_on = [azurerm_role_assignment.push]\n  script_content")]),
    ("identity-propagation-race", "silent", &[Swap("  script_content", "  depends_on = [azurerm_role_assignment.push]\n  script_content"), Swap("\"az acr import\"", "\"Start-Sleep 30\"")]),
    ("identity-propagation-race", "silent", &[Swap("  script_content", "  depends_on = [azurerm_role_assignment.push]\n  script_content"), Swap("\"az acr import\"", "file(\"${path.module}/run.sh\")"), Add("run.sh", "sleep \"$DELAY\"")]),
    ("identity-propagation-race", "silent", &[Swap("  script_content", "  depends_on = [azurerm_role_assignment.push]\n  script_content"), Swap("\"az acr import\"", "var.script"), Add("more.tf", "variable \"script\" {}")]),
    ("identity-propagation-race", "silent", &[Swap("azurerm_user_assigned_identity.script.principal_id", "\"other\"")]),
    ("identity-propagation-race", "silent", &[Move("main.tf", "tests/main.tf")]),
    ("identity-propagation-race", "warning", &[Add("main.tf", "data \"azurerm_client_config\" \"me\" {}\nresource \"azurerm_role_assignment\" \"me\" { principal_id = data.azurerm_client_config.me.object_id }\nresource \"azurerm_key_vault_secret\" \"a\" { depends_on = [azurerm_role_assignment.me] }")]),
    ("identity-propagation-race", "silent", &[Add("main.tf", "data \"azurerm_client_config\" \"me\" {}\nresource \"azurerm_role_assignment\" \"me\" { principal_id = data.azurerm_client_config.me.object_id }\nresource \"azurerm_key_vault_secret\" \"a\" { depends_on = [azurerm_role_assignment.me] }"), Swap("[azurerm_role_assignment.me]", "[azurerm_role_assignment.me, time_sleep.a]"), Add("more.tf", "variable \"delay\" { default = \"0s\" }\nresource \"time_sleep\" \"a\" {\n  create_duration = var.delay\n  depends_on = [azurerm_role_assignment.me]\n}")]),
    ("identity-propagation-race, in Bicep", "note", &[Swap("import' }\n}", "import' }\n  dependsOn: [push]\n}")]),
    ("identity-propagation-race, in Bicep", "silent", &[Swap("import' }\n}", "import' }\n  dependsOn: [push]\n}"), Swap("'az acr import'", "loadTextContent('run.sh')"), Add("run.sh", "sleep 9")]),
    ("identity-propagation-race, in Bicep", "silent", &[Swap("import' }\n}", "import' }\n  dependsOn: [push]\n}"), Swap("'az acr import'", "loadTextContent('gone.sh')")]),
    ("identity-propagation-race, in Bicep", "silent", &[Move("main.bicep", "test/main.bicep")]),
    ("role-assignment-principal-type", "silent", &[Swap("  scope  ", "  skip_service_principal_aad_check = true\n  scope")]),
    ("role-assignment-principal-type", "silent", &[Swap("= azurerm_user_assigned_identity.script.principal_id", "= \"given\"")]),
    ("role-assignment-principal-type", "silent", &[Swap("  scope  ", "  depends_on = [time_sleep.a]\n  scope"), Add("more.tf", "resource \"time_sleep\" \"a\" {}")]),
    ("role-assignment-principal-type, in Bicep", "silent", &[Swap("2023-01-31' =", "2023-01-31' existing =")]),
    ("identity-not-reusable", "silent", &[Swap("azurerm_resource_deployment_script_azure_cli", "azurerm_container_group")]),
    ("identity-not-reusable, in Bicep", "silent", &[Swap("Microsoft.Resources/deploymentScripts", "Microsoft.Web/sites")]),
    ("existing-resource-scope", "silent", &[Swap("output uri", "resource key 'Microsoft.KeyVault/vaults/keys@2023-07-01' = {\n  parent: vault\n  name: 'a'\n}\noutput uri")]),
    ("existing-resource-scope", "silent", &[Swap("output uri", "resource lock 'Microsoft.Authorization/locks@2020-05-01' = {\n  scope: vault\n  name: 'a'\n}\noutput uri")]),
    ("existing-resource-scope", "silent", &[Add("caller.bicep", "module vault 'main.bicep' = {\n  name: 'a'\n  scope: resourceGroup('other')\n}")]),
    ("existing-resource-scope", "warning", &[Add("caller.bicep", "module vault 'main.bicep' = {\n  name: 'a'\n}")]),
    ("existing-resource-scope", "silent", &[Swap("last(split(vaultId, '/'))", "vaultId")]),
    ("existing-resource-scope", "warning", &[Swap("last(split(vaultId, '/'))", "vaultId"), Swap("Microsoft.KeyVault/vaults", "Microsoft.ManagedIdentity/userAssignedIdentities")]),
    ("bicep-module-incomplete", "silent", &[Move("registry/version.json", "version.json")]),
    ("bicep-module-incomplete", "silent", &[Swap("param name", "@sys.description('A name.')\nparam name"), Add("registry/README.md", "A registry."), Add("main.bicep", "param a string"), Add("tests/main.test.bicep", "param a string"), Add("registry/main.json", "{\"parameters\": {\"name\": {}}}")]),
    ("bicep-module-incomplete", "warning", &[Swap("param name", "@sys.description('A name.')\nparam name"), Add("registry/README.md", "A registry."), Add("main.bicep", "param a string"), Add("tests/main.test.bicep", "param a string"), Add("registry/main.json", "{\"parameters\": {\"old\": {}}}")]),
    ("runner-address-lookup", "error", &[Swap("https://", "http://")]),
    ("runner-address-lookup", "note", &[Move("main.tf", "examples/a/main.tf")]),
    ("runner-address-lookup", "warning", &[Swap("icanhazip.com", "example.com")]),
    ("runner-address-lookup", "silent", &[Swap("icanhazip.com", "example.com/myip"), Swap("/32", "")]),
    ("hand-built-resource-id", "silent", &[Swap("networks/main\"", "networks/${google_compute_network.main.name}\"")]),
    ("hand-built-resource-id", "silent", &[Swap("  name    = \"edge\"", "  name = \"edge\"\n  depends_on = [google_compute_network.main]")]),
    ("hand-built-resource-id", "silent", &[Swap("networks/main\"", "networks/other\"")]),
    ("module-self-reference", "silent", &[Swap("[module.network.range]", "[terraform_data.a.input]"), Add("more.tf", "resource \"terraform_data\" \"a\" { input = module.network.range }")]),
    ("egress-allow-without-deny", "silent", &[Swap("resource \"google_compute_network\"", "data \"google_compute_network\""), Swap("= google_compute_network", "= data.google_compute_network")]),
    ("egress-allow-without-deny", "silent", &[Add("more.tf", "variable \"direction\" {}\nresource \"google_compute_firewall\" \"more\" { direction = var.direction }")]),
    ("egress-allow-without-deny", "silent", &[Add("more.tf", "module \"policy\" {\n  source = \"acme/policy/google\"\n  rules = [{ direction = \"EGRESS\", action = \"deny\", match = { dest_ip_ranges = [\"0.0.0.0/0\"] } }]\n}")]),
    ("block-has-backend", "silent", &[Add(".gitignore", "main.tf")]),
    ("block-has-backend", "silent", &[Swap("terraform {\n  backend \"s3\" {}\n}", "locals { a = \"backend \\\"s3\\\" {}\" }")]),
    ("block-has-backend", "error", &[Move("budget/buildingblock/main.tf", "budget/backplane/main.tf")]),
    ("block-has-provider", "warning", &[Add("more.tf", "module \"budget\" { source = \"./budget/buildingblock\" }")]),
    ("block-has-provider", "silent", &[Swap("provider \"aws\" {", "# Generated by Terragrunt. Sig: nIlQXj57tbuaRZEa\nprovider \"aws\" {")]),
    ("block-has-provider", "silent", &[Move("budget/buildingblock/main.tf", "budget/buildingblock/a.tftest.hcl"), Add("budget/buildingblock/main.tf", "locals {}")]),
    ("block-generates-code", "silent", &[Swap("${path.module}/alerts.tf", "${path.module}/../other/alerts.tf")]),
    ("block-generates-code", "silent", &[Swap("alerts.tf", "user-data.sh"), Add("budget/buildingblock/template/terragrunt.hcl", "generate \"a\" {\n  path = \"a.tf\"\n  if_exists = \"skip\"\n  contents = \"\"\n}")]),
    ("block-generates-code", "warning", &[Swap("alerts.tf", "user-data.sh"), Add("budget/buildingblock/terragrunt.hcl", "generate \"a\" {\n  path = \"a.tf\"\n  if_exists = \"skip\"\n  contents = \"\"\n}")]),
    ("block-without-backplane", "silent", &[Add("budget/main.tf", "locals {}")]),
    ("block-without-backplane", "silent", &[Swap("aws_sns_topic", "random_pet")]),
    ("block-without-test", "silent", &[Add("budget/e2e/a.tofutest.hcl", "run \"a\" {}")]),
    ("block-without-test", "warning", &[Add("budget/buildingblock/a.tftest.hcl", "variables {}")]),
    ("block-interface-undocumented", "silent", &[Move("budget/buildingblock/main.tf", "budget/main.tf")]),
    ("config-tf-not-sensitive", "silent", &[Swap("= \"provider \\\"aws\\\" {}\"", "= sensitive(\"\")")]),
    ("config-tf-not-sensitive", "silent", &[Swap("config_tf", "other")]),
    ("config-tf-not-sensitive", "error", &[Swap("config_tf", "provider_tf")]),
    ("backplane-creates-principal", "note", &[Swap("  name", "  count = 1\n  name")]),
    ("backplane-creates-principal", "silent", &[Swap("resource", "data")]),
    ("backplane-creates-backend", "warning", &[Swap("tfstate", "store"), Add("budget/backplane/more.tf", "output \"config_tf\" {\n  sensitive = true\n  value = <<-EOT\n    terraform {\n      backend \"s3\" {\n        bucket = \"${aws_s3_bucket.store.id}\"\n      }\n    }\n    locals { reports = \"${aws_s3_bucket.store.id}\" }\n  EOT\n}\nvariable \"bucket\" {}")]),
    ("backplane-creates-backend", "silent", &[Swap("tfstate", "store"), Add("budget/backplane/more.tf", "output \"config_tf\" {\n  sensitive = true\n  value = <<-EOT\n    terraform {\n      backend \"s3\" {\n        bucket = \"${var.bucket}\"\n      }\n    }\n    locals { reports = \"${aws_s3_bucket.store.id}\" }\n  EOT\n}\nvariable \"bucket\" {}")]),
    ("backplane-without-principals-input", "silent", &[Swap("aws_iam_role", "aws_iam_policy")]),
    ("backplane-without-principals-input", "silent", &[Add("budget/backplane/more.tf", "resource \"aws_iam_user\" \"a\" {}")]),
    ("multiple-backends", "silent", &[Move("shop/main.tf", "shop/main_override.tf")]),
    ("multiple-backends", "silent", &[Move("shop/main.tf", "shop/backend.tf")]),
    ("multiple-backends", "silent", &[Add("shop/terragrunt.hcl", "remote_state {\n  backend = \"local\"\n  config = { path = \"a\" }\n}")]),
    ("multiple-backends", "silent", &[Add("shop/main.tf", "data \"terraform_remote_state\" \"a\" { backend = \"s3\" }")]),
    ("provider-alias-not-passed", "silent", &[Swap("./spoke", "acme/spoke/azurerm")]),
    ("budget-threshold-equality", "warning", &[Swap("\"EqualTo\"", "\"EQUAL_TO\""), Swap("operator ", "comparison_operator")]),
    ("unstable-start-date", "silent", &[Swap("  amount", "  lifecycle { ignore_changes = [time_period[0].start_date] }\n  amount")]),
    ("unstable-start-date", "note", &[Swap("timestamp()", "time_static.start.rfc3339"), Add("more.tf", "resource \"time_static\" \"start\" {}")]),
    ("missing-permission", "silent", &[Swap("\"Reader\"", "\"A role of our own\"")]),
    ("missing-permission", "warning", &[Swap("principal_ids", "plan_principal_ids"), Swap("\"Reader\"", "\"AcrPull\"")]),
    ("missing-permission", "silent", &[Swap("\"Reader\"", "\"Contributor\""), Add("logs/buildingblock/more.tf", "resource \"azuread_group\" \"a\" {}")]),
    ("missing-permission", "silent", &[Move("logs/backplane/main.tf", "other/backplane/main.tf")]),
    ("missing-permission", "silent", &[Swap("\"Reader\"", "\"Network Contributor\""), Add("logs/buildingblock/main.tf", AZURERM_4_NETWORK)]),
    ("missing-permission", "note", &[Swap("\"Reader\"", "\"Network Contributor\""), Add("logs/buildingblock/main.tf", AZURERM_4_NETWORK), Add("logs/backplane/more.tf", "output \"config_tf\" { value = \"\" }")]),
    ("backplane-without-plan-identity", "silent", &[Swap("output \"plan_principal_ids\"", "output \"principal_ids\"")]),
    ("overbroad-grant", "note", &[Swap("secretsmanager:GetSecretValue", "ec2:RunInstances"), Swap("arn:aws:secretsmanager:*:*:secret:*", "*")]),
    ("plan-identity-can-write", "silent", &[Swap("for_each = var.plan_principal_ids", "for_each = var.principal_ids"), Add("dns/backplane/more.tf", "variable \"principal_ids\" { type = set(string) }")]),
    ("api-enabled-outside-tenant", "silent", &[Add("zone/buildingblock/more.tf", "resource \"google_project_service\" \"a\" { service = \"dns.googleapis.com\" }")]),
    ("api-enabled-outside-tenant", "silent", &[Swap("project  = var.project_id", "project = \"acme-platform\"")]),
    ("subscription-alias-not-shared", "silent", &[Add("subscription/buildingblock/more.tf", "locals { alias = azurerm_subscription.this.id }\nresource \"azurerm_role_assignment\" \"a\" { scope = local.alias }")]),
    ("subscription-alias-not-shared", "note", &[Add("subscription/buildingblock/more.tf", "resource \"azurerm_role_assignment\" \"a\" { scope = \"/subscriptions/${azurerm_subscription.this.subscription_id}\" }")]),
    ("perpetual-drift", "silent", &[Swap("  ingress {", "  lifecycle { ignore_changes = [ingress] }\n  ingress {")]),
    ("perpetual-drift", "warning", &[Swap("  ingress {", "  lifecycle { ignore_changes = [tags] }\n  ingress {")]),
    ("cidr-overlap", "warning", &[Swap("vpc_id     = aws_vpc.main.id\n  cidr_block = \"10.0.8", "vpc_id = aws_vpc.other.id\n  cidr_block = \"10.0.8"), Add("more.tf", "resource \"aws_vpc\" \"other\" { cidr_block = \"10.0.8.0/22\" }")]),
    ("subnet-outside-network", "silent", &[Add("more.tf", "resource \"aws_vpc_ipv4_cidr_block_association\" \"more\" {\n  vpc_id = aws_vpc.main.id\n  cidr_block = \"10.1.0.0/16\"\n}")]),
    ("shadowed-firewall-rule", "silent", &[Swap("0.0.0.0/0", "192.0.2.0/25")]),
    ("shadowed-firewall-rule", "silent", &[Swap("  priority      = 1000", "  disabled = true\n  priority = 1000")]),
    ("one-sided-peering", "silent", &[Swap("google_compute_network.hub.id", "\"projects/other/global/networks/elsewhere\"")]),
    ("open-admin-port", "silent", &[Swap("\"tcp\"", "\"udp\"")]),
];

fn apply(change: &Change, repository: &mut Repository) {
    match change {
        Add(path, text) => repository.write(path, &format!("{text}\n")),
        Move(from, to) => {
            repository.write(to, &repository.read(from));
            repository.files.remove(*from);
        }
        Swap(old, new) => {
            let paths = repository.files.keys().filter(|path| repository.read(path).contains(old));
            let holders: Vec<String> = paths.cloned().collect();
            assert!(!holders.is_empty(), "no {old:?}");
            holders.iter().for_each(|path| repository.edit(path, old, new));
        }
    }
}

#[test]
fn each_exception_is_silent_and_each_variant_fires() {
    let mut wrong = Vec::new();
    for (title, expected, changes) in CASES {
        let (id, language) = title.split_at(title.find(',').unwrap_or(title.len()));
        let mut repository = example(id, &format!("Bad{language}"));
        changes.iter().for_each(|change| apply(change, &mut repository));
        let told = repository.told();
        let has = |severity: &&str| {
            told.lines().any(|line| line.starts_with(&format!("{severity} {id} ")))
        };
        let is_readable = !told.contains("syntax-error") && !told.contains("cannot read");
        if !is_readable
            || ["error", "warning", "note"].into_iter().find(has).unwrap_or("silent") != *expected
        {
            wrong.push(format!("{title}: expected {expected} after {changes:?}\n{told}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
