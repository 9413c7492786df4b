constraint "open-network-rules-read-back-empty" {
  types   = ["azurerm_storage_account"]
  within  = "network_rules"
  rule    = "perpetual-drift"
  refused = (
    block.default_action == "Allow"
    && !given(block.ip_rules)
    && !given(block.virtual_network_subnet_ids)
    && !given(block.private_link_access)
    && toset(or(block.bypass, ["AzureServices"])) == toset(["AzureServices"])
  )
  at      = ["default_action"]
  message = "these are Azure's default rules, which the provider reads back as no block, and so plans again"
  help    = "leave the block out, or set `bypass = [\"None\"]`, which means nothing under `Allow`"
  source  = "https://github.com/hashicorp/terraform-provider-azurerm/issues/27860"
  bad     = <<-HCL
    resource "azurerm_storage_account" "a" {
      network_rules { default_action = "Allow" }
    }
  HCL
  fix     = { "Allow" = "Deny" }
}

constraint "deployment-script-expires" {
  types   = ["azurerm_resource_deployment_script_azure_cli", "azurerm_resource_deployment_script_azure_power_shell"]
  rule    = "perpetual-drift"
  refused = given(self.retention_interval)
  at      = ["retention_interval"]
  message = "Azure deletes the script after this time, so a later plan creates and runs it again"
  help    = "run it from a template deployment, which stays"
  source  = "https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/website/docs/r/resource_deployment_script_azure_cli.html.markdown"
  bad     = <<-HCL
    resource "azurerm_resource_deployment_script_azure_cli" "a" { retention_interval = "P1D" }
  HCL
  fix     = { "resource_deployment_script_azure_cli" = "resource_group_template_deployment", "retention_interval = \"P1D\"" = "" }
}

constraint "security-rule-beside-inline-rules" {
  types   = ["azurerm_network_security_rule"]
  rule    = "perpetual-drift"
  refused = given(target(self.network_security_group_name, "azurerm_network_security_group").security_rule)
  at      = ["network_security_group_name"]
  other   = target(self.network_security_group_name, "azurerm_network_security_group")
  message = "the group's own `security_rule` lists all its rules, so each apply removes this one or adds it again"
  help    = "make each rule a resource of its own"
  source  = "https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/website/docs/r/network_security_group.html.markdown"
  bad     = <<-HCL
    resource "azurerm_network_security_group" "a" {
      name = "web"
      security_rule { name = "https" }
    }
    resource "azurerm_network_security_rule" "a" { network_security_group_name = azurerm_network_security_group.a.name }
  HCL
  fix     = { "security_rule { name = \"https\" }" = "" }
}

constraint "subnet-beside-inline-subnets" {
  types   = ["azurerm_subnet"]
  rule    = "perpetual-drift"
  refused = given(target(self.virtual_network_name, "azurerm_virtual_network").subnet)
  at      = ["virtual_network_name"]
  other   = target(self.virtual_network_name, "azurerm_virtual_network")
  message = "the network's own `subnet` lists all its subnets, so each apply removes this one or adds it again"
  help    = "make each subnet a resource of its own"
  source  = "https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/website/docs/r/virtual_network.html.markdown"
  bad     = <<-HCL
    resource "azurerm_virtual_network" "a" {
      name = "hub"
      subnet { name = "web" }
    }
    resource "azurerm_subnet" "a" { virtual_network_name = azurerm_virtual_network.a.name }
  HCL
  fix     = { "subnet { name = \"web\" }" = "" }
}
