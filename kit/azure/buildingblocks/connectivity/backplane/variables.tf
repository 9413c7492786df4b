variable "name" {
  type        = string
  description = "Starts the names of the roles, which must be unique in the Microsoft Entra tenant, and of a new hub."
  default     = "connectivity"
  nullable    = false

  validation {
    condition     = can(regex("^[[:alnum:]][\\w-]{0,58}[[:alnum:]]$", var.name))
    error_message = "Use 2 to 60 letters, digits, underscores and hyphens, starting and ending with a letter or digit."
  }
}

variable "principal_ids" {
  type        = set(string)
  description = "The object ids of the users, groups and service principals that may deploy the block."
  nullable    = false

  validation {
    condition     = alltrue([for id in var.principal_ids : can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", id))])
    error_message = "Give the object id (a GUID) of each user, group or service principal, not its name or address."
  }
}

variable "plan_principal_ids" {
  type        = set(string)
  description = "The object ids of the users, groups and service principals that may only plan the block."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.plan_principal_ids : can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", id))])
    error_message = "Give the object id (a GUID) of each user, group or service principal, not its name or address."
  }
}

variable "scope" {
  type        = string
  description = "The id of the management group or subscription in which spokes may be made."
  nullable    = false

  validation {
    condition     = can(regex("^/(providers/Microsoft\\.Management/managementGroups/[\\w().-]+|subscriptions/[[:xdigit:]-]{36})$", var.scope))
    error_message = "Give /providers/Microsoft.Management/managementGroups/NAME or /subscriptions/GUID."
  }
}

variable "removal_scopes" {
  type        = map(string)
  description = "The management groups, subscriptions and resource groups inside scope in which deployers may delete any resource group, each under a label of your choice. Null means all of scope. The unit template gives none."
  default     = null

  validation {
    condition     = var.removal_scopes == null || try(alltrue([for id in values(var.removal_scopes) : can(regex("^/(providers/Microsoft\\.Management/managementGroups/[\\w().-]+|subscriptions/[[:xdigit:]-]{36}(/resourceGroups/[^/]+)?)$", id))]), false)
    error_message = "Give ids such as /subscriptions/GUID/resourceGroups/NAME, /subscriptions/GUID or /providers/Microsoft.Management/managementGroups/NAME."
  }
}

variable "location" {
  type        = string
  description = "The region of a new hub, and the default for spokes."
  nullable    = false

  validation {
    condition     = trimspace(var.location) != ""
    error_message = "Name a region, such as westeurope."
  }
}

variable "hub_address_space" {
  type        = list(string)
  description = "The IPv4 ranges of a new hub."
  default     = ["10.0.0.0/20"]
  nullable    = false

  validation {
    condition     = length(var.hub_address_space) > 0 && alltrue([for cidr in var.hub_address_space : try(can(cidrnetmask(cidr)) && cidrsubnet(cidr, 0, 0) == cidr, false)])
    error_message = "Give at least one IPv4 range, each written from its first address, such as 10.0.0.0/20."
  }
}

variable "existing_hub" {
  type        = object({ id = string })
  description = "A virtual network, in any subscription, to use in place of a new hub."
  default     = null

  validation {
    condition     = var.existing_hub == null || can(regex("(?i)^/subscriptions/[0-9a-f-]{36}/resourceGroups/[^/]+/providers/Microsoft\\.Network/virtualNetworks/[^/]+$", var.existing_hub.id))
    error_message = "Give an id such as /subscriptions/GUID/resourceGroups/GROUP/providers/Microsoft.Network/virtualNetworks/NAME."
  }
}

variable "tags" {
  type        = map(string)
  description = "Tags for a new hub and its resource group."
  default     = {}
  nullable    = false
}
