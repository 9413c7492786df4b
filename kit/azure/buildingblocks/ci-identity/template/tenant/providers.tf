variable "ci_identity_aad_tenant_id" {
  type        = string
  description = "The Microsoft Entra tenant to sign in to."
  nullable    = false
}

variable "ci_identity_platform_subscription_id" {
  type        = string
  description = "The platform's subscription, which holds the identity."
  nullable    = false
}

provider "azurerm" {
  alias           = "ci_identity"
  tenant_id       = var.ci_identity_aad_tenant_id
  subscription_id = var.ci_identity_platform_subscription_id

  resource_provider_registrations = "none"

  features {}
}
