variable "name" {
  type        = string
  description = "Names the resource group, and starts the roles' names. It must be unique in the Microsoft Entra tenant."
  default     = "ci-identity"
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
  description = "The id of the management group or subscription in which the identities may get roles."
  nullable    = false

  validation {
    condition     = can(regex("^/(providers/Microsoft\\.Management/managementGroups/[\\w().-]+|subscriptions/[[:xdigit:]-]{36})$", var.scope))
    error_message = "Give /providers/Microsoft.Management/managementGroups/NAME or /subscriptions/GUID."
  }
}

variable "location" {
  type        = string
  description = "The region of the resource group, and the default for the identities."
  nullable    = false

  validation {
    condition     = trimspace(var.location) != ""
    error_message = "Name a region, such as westeurope."
  }
}

variable "allowed_roles" {
  type        = map(string)
  description = "The only roles that deployers may assign, as a map from the name of each to its GUID."
  default = {
    Contributor = "b24988ac-6180-42a0-ab88-20f7382dd24c"
    Reader      = "acdd72a7-3385-48ef-bd42-f606fba81ae7"
  }
  nullable = false

  validation {
    condition     = length(var.allowed_roles) > 0 && alltrue([for id in values(var.allowed_roles) : can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", id))])
    error_message = "Give at least one role, as its name and its GUID."
  }

  validation {
    condition = length(setintersection([for id in values(var.allowed_roles) : try(lower(id), id)], [
      "8e3af657-a8ff-443c-a75c-2fe8c4bcb635",
      "18d7d88d-d35e-4fb5-a5c3-7773c20a72d9",
      "f58310d9-a9f6-439a-9e8d-f62e7b41a168",
    ])) == 0
    error_message = "Leave out Owner, User Access Administrator and Role Based Access Control Administrator, which can assign every other role."
  }
}

variable "tags" {
  type        = map(string)
  description = "Tags for the resource group."
  default     = {}
  nullable    = false
}
