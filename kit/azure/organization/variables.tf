variable "name" {
  type        = string
  description = "A short name for the platform. It starts the names of the groups and of the workspace."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9][a-z0-9-]{0,38}[a-z0-9]$", var.name))
    error_message = "Use 2 to 40 lower-case letters, digits and hyphens, with no hyphen at either end."
  }
}

variable "scope" {
  type        = string
  description = "The id of the management group that holds all tenants. It gets the policies, and the new groups as its children."
  nullable    = false

  validation {
    condition     = can(regex("^/providers/Microsoft\\.Management/managementGroups/[\\w().-]+$", var.scope))
    error_message = "Give an id such as /providers/Microsoft.Management/managementGroups/landing-zones."
  }
}

variable "location" {
  type        = string
  description = "The region of the audit log."
  nullable    = false

  validation {
    condition     = trimspace(var.location) != ""
    error_message = "Name a region, such as westeurope."
  }
}

variable "groups" {
  type        = set(string)
  description = "The management groups to make, each named NAME-GROUP."
  default     = ["non-production", "production"]
  nullable    = false

  validation {
    condition     = alltrue([for group in var.groups : can(regex("^[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?$", group))])
    error_message = "Use 1 to 40 lower-case letters, digits and hyphens in each, with no hyphen at either end."
  }
}

variable "allowed_locations" {
  type        = set(string)
  description = "The only regions in which tenants may make resources. If empty, all are allowed."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for location in var.allowed_locations : can(regex("^[a-z][a-z0-9]+$", location))])
    error_message = "Give each region by its short name, such as westeurope."
  }
}

variable "enforce" {
  type        = bool
  description = "Whether the guardrails refuse a request. If not, they only report what breaks them."
  default     = true
  nullable    = false
}

variable "audit_retention_days" {
  type        = number
  description = "How long the audit log is kept."
  default     = 365
  nullable    = false

  validation {
    condition     = contains(range(90, 731), var.audit_retention_days)
    error_message = "Give a whole number of days from 90 to 730."
  }
}

variable "tags" {
  type        = map(string)
  description = "Tags for the workspace and its resource group."
  default     = {}
  nullable    = false
}
