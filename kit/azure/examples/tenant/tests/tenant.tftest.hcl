mock_provider "azurerm" {
  mock_resource "azurerm_virtual_network" {
    defaults = { id = "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/webshop-connectivity/providers/Microsoft.Network/virtualNetworks/webshop" }
  }

  mock_resource "azurerm_virtual_network_peering" {
    defaults = { id = "through-tenant" }
  }
}

mock_provider "azurerm" {
  alias = "hub"

  mock_data "azurerm_virtual_network" {
    defaults = {
      id            = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/hub/providers/Microsoft.Network/virtualNetworks/hub"
      address_space = ["10.0.0.0/20"]
    }
  }

  mock_resource "azurerm_virtual_network_peering" {
    defaults = { id = "through-hub" }
  }
}

mock_provider "time" {}

variables {
  subscription_id         = "22222222-2222-2222-2222-222222222222"
  parent_management_group = "landing-zones"
  admins                  = { team = "aaaaaaaa-0000-0000-0000-000000000001" }
  hub_subscription_id     = "11111111-1111-1111-1111-111111111111"
  hub_rg                  = "hub"
  hub_vnet                = "hub"
}

run "the_three_blocks_apply_together" {
  assert {
    condition     = output.subscription_resource_id == "/subscriptions/22222222-2222-2222-2222-222222222222"
    error_message = "The given subscription should be adopted."
  }

  assert {
    condition     = module.budget_alert.budget_amount == 2000 && keys(output.subnet_ids) == ["app"]
    error_message = "The tenant should have its budget and its subnet."
  }

  assert {
    condition     = module.connectivity.hub_peering_id == "through-hub" && module.connectivity.spoke_peering_id == "through-tenant"
    error_message = "Each side of the peering should go through its own provider."
  }
}
