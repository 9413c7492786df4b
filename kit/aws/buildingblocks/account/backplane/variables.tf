variable "name" {
  type        = string
  description = "The name of the deploy role."
  default     = "account-deployer"
  nullable    = false

  validation {
    condition     = can(regex("^[\\w+=,.@-]{1,64}$", var.name))
    error_message = "Use 1 to 64 letters, digits and characters of _+=,.@-."
  }
}

variable "principal_ids" {
  type        = set(string)
  description = "ARNs of the roles or users that may deploy the block. With none, no role is made."
  nullable    = false

  validation {
    condition     = alltrue([for arn in var.principal_ids : can(regex("^arn:aws[a-z-]*:(iam|sts)::[0-9]{12}:[^*?\\s]+$", arn))])
    error_message = "Give each principal as an ARN without wildcards, such as arn:aws:iam::111122223333:role/platform-team."
  }
}

variable "plan_principal_ids" {
  type        = set(string)
  description = "ARNs of the roles or users that may only plan the block. With none, no plan role is made, and plans use the deploy role."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for arn in var.plan_principal_ids : can(regex("^arn:aws[a-z-]*:(iam|sts)::[0-9]{12}:[^*?\\s]+$", arn))])
    error_message = "Give each principal as an ARN without wildcards, such as arn:aws:iam::111122223333:role/prod-aws-plan."
  }
}

variable "permission_set_prefix" {
  type        = string
  description = "Starts the names of the three permission sets, which people see when they sign in."
  default     = "tenant"
  nullable    = false

  validation {
    condition     = can(regex("^[\\w+=,.@-]{1,25}$", var.permission_set_prefix))
    error_message = "Use 1 to 25 letters, digits and characters of _+=,.@-."
  }
}

variable "managed_policies" {
  type = object({
    admin  = optional(string, "AdministratorAccess")
    user   = optional(string, "PowerUserAccess")
    reader = optional(string, "ReadOnlyAccess")
  })
  description = "The AWS-managed policy of each permission set, by its name and any path, such as job-function/ViewOnlyAccess."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for policy in values(var.managed_policies) : can(regex("^[\\w+=,.@/-]+$", policy))])
    error_message = "Give each policy's name, not its ARN."
  }
}

variable "existing_permission_sets" {
  type        = object({ admin = string, user = string, reader = string })
  description = "The ARNs of permission sets that you manage elsewhere. With them, the backplane makes none."
  default     = null

  validation {
    condition     = var.existing_permission_sets == null ? true : alltrue([for arn in values(var.existing_permission_sets) : can(regex("^arn:aws[a-z-]*:sso:::\\S+$", arn))])
    error_message = "Give each permission set by its ARN."
  }
}

variable "session_hours" {
  type        = number
  description = "How long a sign-in to a tenant's account lasts."
  default     = 1
  nullable    = false

  validation {
    condition     = contains(range(1, 13), var.session_hours)
    error_message = "Give a whole number of hours from 1 to 12."
  }
}

variable "access_role_name" {
  type        = string
  description = "The role through which the management account enters each new account. It is passed on to the block."
  default     = "OrganizationAccountAccessRole"
  nullable    = false
}

variable "tenant_parent_ids" {
  type        = set(string)
  description = "The units, or the root, that hold tenants' accounts. The roles enter no account elsewhere. Empty means anywhere in the organization."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.tenant_parent_ids : can(regex("^(r-[0-9a-z]{4,32}|ou-[0-9a-z]{4,32}-[0-9a-z]{8,32})$", id))])
    error_message = "Give the id of a root, such as r-ab12, or of a unit, such as ou-ab12-cdef3456."
  }
}

variable "protected_account_ids" {
  type        = set(string)
  description = "Member accounts that the roles may not enter, move, close or give anybody access to, such as the one that keeps audit logs."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.protected_account_ids : can(regex("^[0-9]{12}$", id))])
    error_message = "Give each account's 12 digits, with any leading zeros."
  }
}

variable "extra_plan_actions" {
  type        = set(string)
  description = "What plans may read in a tenant's account beyond what the hub's blocks need, such as rds:Describe* for a block of your own."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for action in var.extra_plan_actions : can(regex("^[a-z0-9-]+:(Describe|Get|List|View)[A-Za-z0-9*]*$", action))])
    error_message = "Give each action as service:Name, with a name that starts with Describe, Get, List or View."
  }
}

variable "allow_close" {
  type        = bool
  description = "Whether the deploy role may close accounts and remove them from the organization."
  default     = false
  nullable    = false
}

variable "tags" {
  type        = map(string)
  description = "Tags for what the backplane makes."
  default     = {}
  nullable    = false
}
