variable "name" {
  type        = string
  description = "Names this backplane. `config_tf` sends it as the reason for each request, which audit logs record."
  default     = "budget-alert-deployer"
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$", var.name))
    error_message = "Use 1 to 63 letters, digits, dots, underscores and hyphens, starting with a letter or digit."
  }
}

variable "principal_ids" {
  type        = set(string)
  description = "The existing identities that may deploy the block, as IAM members such as `group:platform@example.com`. An empty set grants nothing."
  nullable    = false

  validation {
    condition     = alltrue([for id in var.principal_ids : can(regex("^((user|group|serviceAccount):[^@\\s]+@|principal(Set)?://)[^@\\s]\\S*$", id))])
    error_message = "Start each principal with user:, group:, serviceAccount:, principal:// or principalSet://."
  }
}

variable "plan_principal_ids" {
  type        = set(string)
  description = "The existing identities that may only plan the block, as IAM members such as `group:platform@example.com`."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.plan_principal_ids : can(regex("^((user|group|serviceAccount):[^@\\s]+@|principal(Set)?://)[^@\\s]\\S*$", id))])
    error_message = "Start each principal with user:, group:, serviceAccount:, principal:// or principalSet://."
  }
}

variable "billing_account" {
  type        = string
  description = "The billing account that holds the budgets."
  nullable    = false

  validation {
    condition     = can(regex("^[0-9A-F]{6}(-[0-9A-F]{6}){2}$", var.billing_account))
    error_message = "Give the billing account's id alone, such as 012345-6789AB-CDEF01."
  }
}

variable "notification_project_id" {
  type        = string
  description = "The existing project that holds the e-mail channels, and whose quota the Budget API uses."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{4,28}[a-z0-9]$", var.notification_project_id))
    error_message = "Give a project id: 6 to 30 lower-case letters, digits and hyphens, starting with a letter and not ending with a hyphen."
  }
}
