# Arguments of any Azure type that take one kind of id, a name, a location or tags.

constraint "path-for-object-id" {
  arguments = "azurerm_(\\w*role_assignment\\.principal_id|key_vault(_access_policy|\\.access_policy)\\.object_id|\\w+\\.azuread_administrator\\.object_id|\\w+_administrator\\.object_id|kubernetes_cluster\\.\\w+\\.admin_group_object_ids)|azuread_(group\\.(members|owners)|group_member\\.\\w+_object_id|(application|service_principal)\\.owners|app_role_assignment\\.\\w+_object_id|directory_role_assignment\\.principal_object_id)"
  rule      = "wrong-kind-of-id"
  refused   = matches(sketch(value), "^/")
  message   = "this takes a principal's bare object id, and gets a path"
  help      = "use `object_id` or `principal_id`"
  source    = "https://github.com/hashicorp/terraform-provider-azuread/issues/1553"
  bad       = <<-HCL
    resource "azurerm_user_assigned_identity" "a" {}
    resource "azurerm_role_assignment" "a" { principal_id = azurerm_user_assigned_identity.a.id }
  HCL
  fix       = { "a.id" = "a.principal_id" }
}

constraint "client-id-for-principal" {
  arguments = "azurerm_role_assignment\\.principal_id|azuread_(group\\.members|group_member\\.member_object_id|app_role_assignment\\.(principal|resource)_object_id)"
  rule      = "wrong-kind-of-id"
  refused = (
    matches(attribute_of(value), "^(data\\.)?azure(rm|ad)_.*\\.(client_id|tenant_id)$|azuread_application(_registration)?\\.object_id$")
  )
  message = "this takes the object id of a principal, and gets `${attribute_of(value)}`"
  source  = "https://github.com/hashicorp/terraform-provider-azurerm/issues/6673"
  bad     = <<-HCL
    resource "azurerm_user_assigned_identity" "a" {}
    resource "azurerm_role_assignment" "a" { principal_id = azurerm_user_assigned_identity.a.client_id }
  HCL
  fix     = { "client_id" = "principal_id" }
}

constraint "object-id-for-client-id" {
  arguments = "azuread_(service_principal\\.client_id|application\\.required_resource_access\\.resource_app_id)"
  rule      = "wrong-kind-of-id"
  refused = (
    matches(attribute_of(value), "azuread_(application|application_registration|service_principal)\\.object_id$")
  )
  message = "this takes an application's client id, and gets an object id"
  source  = "https://github.com/hashicorp/terraform-provider-azuread/blob/main/docs/resources/application.md"
  bad     = <<-HCL
    resource "azuread_application" "a" {}
    resource "azuread_service_principal" "a" { client_id = azuread_application.a.object_id }
  HCL
  fix     = { "object_id" = "client_id" }
}

constraint "id-inside-id" {
  arguments = "azurerm_\\w+\\.(\\w+\\.)*(scopes?|assignable_scopes|\\w+_ids?)"
  rule      = "wrong-kind-of-id"
  refused = (
    matches(sketch(value), "(?i)^/(subscriptions|providers)/[^|]*[^|]//(subscriptions|providers)/|^/subscriptions//subscriptions/")
  )
  message = "this id holds a whole other id where a name belongs"
  source  = "https://github.com/hashicorp/terraform-provider-azurerm/issues/9569"
  bad     = <<-HCL
    resource "azurerm_resource_group" "a" {}
    resource "azurerm_role_assignment" "a" { scope = "/subscriptions/$${azurerm_resource_group.a.id}" }
  HCL
  fix     = { "\"/subscriptions/$${azurerm_resource_group.a.id}\"" = "azurerm_resource_group.a.id" }
}

constraint "scope-is-no-resource-id" {
  arguments = "azurerm_(role_assignment\\.scope|role_definition\\.(scope|assignable_scopes)|management_lock\\.scope|monitor_diagnostic_setting\\.target_resource_id)"
  rule      = "wrong-kind-of-id"
  refused = (
    matches(sketch(value), "(?i)^(https://|[0-9a-f-]{36}$)|^/subscription/|^/subscriptions/[^/]+/resourceGroup/")
    # An alias has roles of its own, so a path to one that is written out is meant.
    || (attribute_of(value) == "azurerm_subscription.id" && matches(sketch(value), "^/providers/Microsoft.Subscription/aliases/"))
    || matches(attribute_of(value), "^azurerm_key_vault_(secret|key|certificate).(versionless_)?id$")
  )
  message = "this takes a Resource Manager id, such as `/subscriptions/ID/resourceGroups/NAME`, and gets ${show(value)}"
  source  = ["https://github.com/hashicorp/terraform-provider-azurerm/issues/9569", "https://github.com/hashicorp/terraform-provider-azurerm/issues/943"]
  bad     = <<-HCL
    data "azurerm_client_config" "a" {}
    data "azurerm_subscription" "a" {}
    resource "azurerm_role_assignment" "a" { scope = data.azurerm_client_config.a.subscription_id }
  HCL
  fix     = { "client_config.a.subscription_id" = "subscription.a.id" }
}

constraint "role-definition-terraform-id" {
  arguments = "azurerm_(role_assignment|pim_\\w+_role_assignment)\\.role_definition_id"
  rule      = "wrong-kind-of-id"
  refused   = attribute_of(value) == "azurerm_role_definition.id"
  message   = "the `id` of a role definition is the provider's own, with the scope after a `|`"
  help      = "use `role_definition_resource_id`"
  source    = "https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/website/docs/r/role_definition.html.markdown"
  bad       = <<-HCL
    resource "azurerm_role_definition" "a" {}
    resource "azurerm_role_assignment" "a" { role_definition_id = azurerm_role_definition.a.id }
  HCL
  fix       = { "a.id" = "a.role_definition_resource_id" }
}

constraint "id-for-name" {
  arguments = "azurerm_\\w+\\.(\\w+\\.)*(resource_group|virtual_network|network_security_group|route_table|storage_account|zone|private_dns_zone|namespace|account|server|workspace|automation_account|api_management|recovery_vault|network_watcher|azure_firewall|role_definition)_name"
  rule      = "wrong-kind-of-id"
  refused   = matches(sketch(value), "^/subscriptions/")
  message   = "this takes a name, and gets an id"
  source    = "https://github.com/hashicorp/terraform-provider-azurerm/issues/9569"
  bad       = <<-HCL
    resource "azurerm_virtual_network" "a" {}
    resource "azurerm_subnet" "a" { virtual_network_name = azurerm_virtual_network.a.id }
  HCL
  fix       = { "a.id" = "a.name" }
}

constraint "subnet-id" {
  arguments = "azurerm_\\w+\\.(\\w+\\.)*(\\w+_)?subnet_ids?"
  except    = "azurerm_(dev_test|stack_hci|system_center|network_manager)\\w*\\..*"
  rule      = "wrong-kind-of-id"
  refused = (
    matches(sample(value), "^/subscriptions/|^[0-9a-f-]{36}$")
    && !matches(sample(value), "(?i)/subnets/[^/]+/?$")
  )
  message = "this takes the resource id of a subnet, and gets ${show(value)}"
  source  = "https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/website/docs/r/subnet.html.markdown"
  bad     = <<-HCL
    resource "azurerm_virtual_network" "a" {}
    resource "azurerm_subnet" "a" {}
    resource "azurerm_private_endpoint" "a" { subnet_id = azurerm_virtual_network.a.id }
  HCL
  fix     = { "virtual_network.a.id" = "subnet.a.id" }
}

constraint "virtual-network-id" {
  arguments = "azurerm_\\w+\\.(\\w+\\.)*(remote_)?virtual_network_id"
  except    = "azurerm_(dev_test|stack_hci|system_center|network_manager)\\w*\\..*"
  rule      = "wrong-kind-of-id"
  refused = (
    matches(sample(value), "^/subscriptions/|^[0-9a-f-]{36}$")
    && !matches(sample(value), "(?i)/virtualNetworks/[^/]+/?$")
  )
  message = "this takes the resource id of a virtual network, and gets ${show(value)}"
  source  = "https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/website/docs/r/subnet.html.markdown"
  bad     = <<-HCL
    resource "azurerm_virtual_network" "a" {}
    resource "azurerm_subnet" "a" {}
    resource "azurerm_private_dns_zone_virtual_network_link" "a" { virtual_network_id = azurerm_subnet.a.id }
  HCL
  fix     = { "subnet.a.id" = "virtual_network.a.id" }
}

constraint "identity-id" {
  arguments = "azurerm_\\w+\\.(\\w+\\.)*identity\\.identity_ids"
  except    = "azurerm_(dev_test|stack_hci|system_center|network_manager)\\w*\\..*"
  rule      = "wrong-kind-of-id"
  refused = (
    matches(sample(value), "^/subscriptions/|^[0-9a-f-]{36}$")
    && !matches(sample(value), "(?i)/userAssignedIdentities/[^/]+/?$")
  )
  message = "this takes the resource id of a user-assigned identity, and gets ${show(value)}"
  source  = "https://github.com/hashicorp/terraform-provider-azurerm/issues/17082"
  bad     = <<-HCL
    resource "azurerm_user_assigned_identity" "a" {}
    resource "azurerm_storage_account" "a" {
      identity { identity_ids = [azurerm_user_assigned_identity.a.principal_id] }
    }
  HCL
  fix     = { "principal_id" = "id" }
}

constraint "quoted-reference" {
  arguments = "azurerm_\\w+\\.(\\w+\\.)*(resource_group_name|virtual_network_name|location|\\w+_id)"
  rule      = "wrong-kind-of-id"
  refused   = matches(value, "^((data\\.)?azure(rm|ad)_\\w+\\.[\\w-]+\\.\\w+|(var|local)\\.\\w+)$")
  message   = "${show(value)} is in quotes, so it is text and not a reference"
  source    = "https://github.com/hashicorp/terraform/issues/29606"
  bad       = <<-HCL
    resource "azurerm_resource_group" "a" {}
    resource "azurerm_virtual_network" "a" { resource_group_name = "azurerm_resource_group.a.name" }
  HCL
  fix       = { "\"azurerm_resource_group.a.name\"" = "azurerm_resource_group.a.name" }
}

constraint "location-misspelt" {
  arguments = "azurerm_\\w+\\.location"
  refused = (
    matches(lower(replace(value, " ", "")), "^(${join("|", [
      "(us|eu|ap|ca|sa)-[a-z]+-?[0-9]", "(east|west|central|north|south)[-_][a-z0-9_-]+", "(us|europe|asia|india)(east|west|north|south|central)[0-9]?",
      "(east|west|south|north|central)(uk|japan|australia|canada|france|germany|korea|brazil|sweden|norway|switzerland|uae)",
      "(eastus|westus|centralus|westeurope|northeurope)1", "(east|south|central)europe", "(west|north)eu", "eu(west|north)",
    ])})$")
  )
  message = "Azure has no location ${show(value)}"
  source  = "https://github.com/hashicorp/terraform/issues/29606"
  bad     = <<-HCL
    resource "azurerm_resource_group" "a" { location = "us-east-1" }
  HCL
  fix     = { "us-east-1" = "eastus" }
}

constraint "tag-name-characters" {
  types   = ["azurerm_resource_group", "azurerm_virtual_network", "azurerm_network_security_group", "azurerm_public_ip", "azurerm_network_interface", "azurerm_key_vault", "azurerm_storage_account", "azurerm_log_analytics_workspace", "azurerm_user_assigned_identity", "azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine", "azurerm_kubernetes_cluster", "azurerm_container_registry", "azurerm_service_plan", "azurerm_linux_web_app", "azurerm_windows_web_app", "azurerm_mssql_server", "azurerm_postgresql_flexible_server", "azurerm_route_table", "azurerm_lb", "azurerm_managed_disk"]
  refused = anytrue([for name in keys(self.tags) : matches(name, "[<>%&\\\\?/]")])
  at      = ["tags"]
  message = "a tag's name cannot hold `<`, `>`, `%`, `&`, `?`, `/` or a backslash"
  source  = "https://github.com/MicrosoftDocs/azure-docs/issues/5647"
  bad     = <<-HCL
    resource "azurerm_resource_group" "a" { tags = {"app/name" = "web"} }
  HCL
  fix     = { "app/name" = "app-name" }
}
