variable "account_name" {
  type        = string
  description = "The name of the account."
  nullable    = false

  validation {
    condition     = can(regex("^[ -~]{1,50}$", var.account_name)) && trimspace(var.account_name) != ""
    error_message = "Use 1 to 50 printable ASCII characters."
  }
}

variable "email" {
  type        = string
  description = "The address of the account's root user. No other AWS account may have it, and changing it replaces the account."
  nullable    = false

  validation {
    condition     = can(regex("^[^@\\s,;<>]+@[^@\\s,;<>.]+(\\.[^@\\s,;<>.]+)+$", var.email)) && length(var.email) >= 6 && length(var.email) <= 64
    error_message = "Give one address of 6 to 64 characters, such as aws+shop@example.com."
  }
}

variable "parent_id" {
  type        = string
  description = "The root or organizational unit that holds the account."
  nullable    = false

  validation {
    condition     = can(regex("^(r-[0-9a-z]{4,32}|ou-[0-9a-z]{4,32}-[0-9a-z]{8,32})$", var.parent_id))
    error_message = "Give the id of a root, such as r-ab12, or of a unit, such as ou-ab12-cdef3456."
  }

  validation {
    condition     = length(var.tenant_parent_ids) == 0 || contains(var.tenant_parent_ids, var.parent_id)
    error_message = "Give one of the parents that hold tenants: ${join(", ", var.tenant_parent_ids)}."
  }
}

variable "tenant_parent_ids" {
  type        = set(string)
  description = "The parents into which the deploy role may move an account, as the backplane gives them. Empty means any."
  default     = []
  nullable    = false
}

variable "plan_access" {
  type        = object({ enabled = bool, stack_set_name = string, role_name = string })
  description = "The stack set that makes a read-only role for plans in the account, as the backplane gives it."
  default     = null
}

variable "access_role_name" {
  type        = string
  description = "The role that AWS makes in the account for the management account. Later changes have no effect."
  default     = "OrganizationAccountAccessRole"
  nullable    = false

  validation {
    condition     = can(regex("^[\\w+=,.@-]{1,64}$", var.access_role_name))
    error_message = "Use 1 to 64 letters, digits and characters of _+=,.@-."
  }
}

variable "close_on_deletion" {
  type        = bool
  description = "Whether a destroy closes the account. Otherwise it only removes the account from the organization."
  default     = false
  nullable    = false
}

variable "identity_center" {
  type = object({
    instance_arn        = string
    permission_set_arns = object({ admin = string, user = string, reader = string })
  })
  description = "The Identity Center instance and the permission set of each role, as the backplane gives them."
  nullable    = false
}

variable "admins" {
  type        = map(string)
  description = "Ids of the Identity Center groups that administer the account, each under a label of your choice."
  nullable    = false

  validation {
    condition     = length(var.admins) > 0
    error_message = "Name at least one group of admins."
  }

  validation {
    condition     = alltrue([for id in values(var.admins) : can(regex("^([0-9a-f]{10}-)?[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$", id))])
    error_message = "Give each group by its id in Identity Center, not by its name."
  }

  validation {
    condition     = length(distinct(values(var.admins))) == length(var.admins)
    error_message = "List each group once. Two labels would share one assignment, and removing either would end it."
  }
}

variable "users" {
  type        = map(string)
  description = "Ids of the Identity Center groups that work in the account, each under a label of your choice."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for id in values(var.users) : can(regex("^([0-9a-f]{10}-)?[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$", id))])
    error_message = "Give each group by its id in Identity Center, not by its name."
  }

  validation {
    condition     = length(distinct(values(var.users))) == length(var.users)
    error_message = "List each group once. Two labels would share one assignment, and removing either would end it."
  }
}

variable "readers" {
  type        = map(string)
  description = "Ids of the Identity Center groups that may read the account, each under a label of your choice."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for id in values(var.readers) : can(regex("^([0-9a-f]{10}-)?[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$", id))])
    error_message = "Give each group by its id in Identity Center, not by its name."
  }

  validation {
    condition     = length(distinct(values(var.readers))) == length(var.readers)
    error_message = "List each group once. Two labels would share one assignment, and removing either would end it."
  }
}

variable "tags" {
  type        = map(string)
  description = "Tags for the account, including all of required_tags."
  nullable    = false

  validation {
    condition = alltrue([for key in var.required_tags : can(regex("\\S", var.tags[key]))])
    error_message = "Give a value to these tags: ${join(", ", [
      for key in var.required_tags : key if !can(regex("\\S", var.tags[key]))
    ])}."
  }
}

variable "required_tags" {
  type        = list(string)
  description = "The tags that must have a value."
  default     = ["owner", "cost-center", "environment"]
  nullable    = false
}
