variable "name" {
  type        = string
  description = "The deployers' role, and the start of the other roles' names, unique in the Microsoft Entra tenant."
  default     = "budget-alert-deployer"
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
  description = "The id of the management group or subscription whose budgets may be managed."
  nullable    = false

  validation {
    condition     = can(regex("^/(providers/Microsoft\\.Management/managementGroups/[\\w().-]+|subscriptions/[[:xdigit:]-]{36})$", var.scope))
    error_message = "Give /providers/Microsoft.Management/managementGroups/NAME or /subscriptions/GUID."
  }
}
