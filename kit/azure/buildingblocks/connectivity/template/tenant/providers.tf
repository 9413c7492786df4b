variable "connectivity_aad_tenant_id" {
  type        = string
  description = "The Microsoft Entra tenant to sign in to."
  nullable    = false
}

variable "connectivity_hub_subscription_id" {
  type        = string
  description = "The GUID of the hub network's subscription."
  nullable    = false
}

variable "connectivity_target_subscription_id" {
  type        = string
  description = "The GUID of the subscription that holds the spoke. It must exist before the plan."
  nullable    = false

  validation {
    condition     = can(regex("^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$", var.connectivity_target_subscription_id))
    error_message = "Give the subscription's GUID alone, such as 22222222-2222-4222-8222-222222222222."
  }
}

provider "azurerm" {
  alias           = "connectivity_hub"
  tenant_id       = var.connectivity_aad_tenant_id
  subscription_id = var.connectivity_hub_subscription_id

  resource_provider_registrations = "none"

  features {}
}

provider "azurerm" {
  alias           = "connectivity_spoke"
  tenant_id       = var.connectivity_aad_tenant_id
  subscription_id = var.connectivity_target_subscription_id

  resource_provider_registrations = "none"

  # Registering writes, which the plan identity cannot. The time is unknown until apply, and so is this list.
  resource_providers_to_register = timestamp() == "" ? [] : ["Microsoft.Network"]

  features {}
}
