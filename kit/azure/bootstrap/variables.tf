variable "name" {
  type        = string
  description = "A short name for the platform. It names the management group, and starts the name of everything else."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9][a-z0-9-]{0,38}[a-z0-9]$", var.name))
    error_message = "Use 2 to 40 lower-case letters, digits and hyphens, with no hyphen at either end."
  }
}

variable "location" {
  type        = string
  description = "The region of the state store and the identities."
  nullable    = false

  validation {
    condition     = trimspace(var.location) != ""
    error_message = "Name a region, such as westeurope."
  }
}

variable "config_file" {
  type        = string
  description = "Where to write tfstates-config.yml, which tells platform.hcl where the store is."
  nullable    = false
}

variable "principal_ids" {
  type        = set(string)
  description = "The object ids of the platform team, who may read and write all state."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.principal_ids : can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", id))])
    error_message = "Give the object id (a GUID) of each user, group or service principal, not its name or address."
  }
}

variable "existing_management_group" {
  type        = object({ id = string })
  description = "The management group that holds the tenants' subscriptions, in place of a new one."
  default     = null

  validation {
    condition     = var.existing_management_group == null || can(regex("^/providers/Microsoft\\.Management/managementGroups/[\\w().-]{1,90}$", var.existing_management_group.id))
    error_message = "Give an id such as /providers/Microsoft.Management/managementGroups/landing-zones."
  }
}

variable "federated_credentials" {
  type = map(object({
    issuer   = string
    subject  = string
    audience = optional(string, "api://AzureADTokenExchange")
  }))
  description = "The OIDC tokens that may sign in as the apply identity, each under a name of your choice."
  default     = {}
  nullable    = false

  validation {
    condition     = length(var.federated_credentials) <= 20 && alltrue([for name in keys(var.federated_credentials) : can(regex("^[[:alnum:]][\\w-]{2,119}$", name))])
    error_message = "Give at most 20, each named with 3 to 120 letters, digits, underscores and hyphens."
  }

  validation {
    condition     = alltrue([for credential in values(var.federated_credentials) : can(regex("^https://\\S+$", credential.issuer)) && can(regex("^[^*]+$", credential.subject))])
    error_message = "Give each an https:// issuer and an exact subject. Azure does not expand wildcards."
  }
}

variable "plan_federated_credentials" {
  type = map(object({
    issuer   = string
    subject  = string
    audience = optional(string, "api://AzureADTokenExchange")
  }))
  description = "The OIDC tokens that may sign in as the plan identity, each under a name of your choice."
  default     = {}
  nullable    = false

  validation {
    condition     = length(var.plan_federated_credentials) <= 20 && alltrue([for name in keys(var.plan_federated_credentials) : can(regex("^[[:alnum:]][\\w-]{2,119}$", name))])
    error_message = "Give at most 20, each named with 3 to 120 letters, digits, underscores and hyphens."
  }

  validation {
    condition     = alltrue([for credential in values(var.plan_federated_credentials) : can(regex("^https://\\S+$", credential.issuer)) && can(regex("^[^*]+$", credential.subject))])
    error_message = "Give each an https:// issuer and an exact subject. Azure does not expand wildcards."
  }
}

variable "confine_automation" {
  type        = bool
  description = "Whether the apply identity is kept to `writable_folders` and `readable_folders`. Otherwise it can rewrite all state. The unit template turns this on."
  default     = false
  nullable    = false
}

variable "writable_folders" {
  type        = set(string)
  description = "The units and folders of units, relative to the platform's folder, whose state the apply identity may write and both identities may read."
  default     = ["tenants"]
  nullable    = false

  validation {
    condition     = length(var.writable_folders) > 0 && alltrue([for folder in var.writable_folders : can(regex("^\\w[\\w.-]*(/\\w[\\w.-]*)*$", folder))])
    error_message = "Give at least one path such as tenants or shared/dns, with no slash at either end and no wildcard."
  }

  validation {
    condition     = !anytrue([for folder in var.writable_folders : can(regex("^(bootstrap|buildingblocks|organization)(/|$)", folder))])
    error_message = "Leave out bootstrap, buildingblocks and organization. Their state decides who gets which rights."
  }
}

variable "readable_folders" {
  type        = set(string)
  description = "Further units and folders of units whose state both identities may read, because tenants depend on them."
  default     = ["buildingblocks"]
  nullable    = false

  validation {
    condition     = alltrue([for folder in var.readable_folders : can(regex("^\\w[\\w.-]*(/\\w[\\w.-]*)*$", folder))])
    error_message = "Give paths such as buildingblocks or shared/dns, with no slash at either end and no wildcard."
  }
}

variable "replication_type" {
  type        = string
  description = "How the store is replicated. ZRS and GZRS need a region with availability zones, GRS and GZRS a paired region."
  default     = "ZRS"
  nullable    = false

  validation {
    condition     = contains(["LRS", "ZRS", "GRS", "GZRS"], var.replication_type)
    error_message = "Choose LRS, ZRS, GRS or GZRS."
  }
}

variable "allowed_ip_ranges" {
  type        = set(string)
  description = "The public IPv4 addresses and ranges that can reach the store. If empty, all can. Every request needs a role either way."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for range in var.allowed_ip_ranges : can(cidrnetmask("${range}/32")) || try(can(cidrnetmask(range)) && tonumber(split("/", range)[1]) <= 30, false)])
    error_message = "Give IPv4 addresses, or ranges no smaller than a /30. Write a single address without /32."
  }
}

variable "propagation_delay_seconds" {
  type        = number
  description = "How long to wait for the roles on a new store to take effect, before state moves into it."
  default     = 120
  nullable    = false

  validation {
    condition     = var.propagation_delay_seconds >= 0 && floor(var.propagation_delay_seconds) == var.propagation_delay_seconds
    error_message = "Give a whole number of seconds, or 0 for no wait."
  }
}

variable "tags" {
  type        = map(string)
  description = "Tags for the resource group, the storage account and the identities."
  default     = {}
  nullable    = false
}
