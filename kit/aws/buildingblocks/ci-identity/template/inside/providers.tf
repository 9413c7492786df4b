# The provider of this block in a tenant's own account.

variable "target_role_arn" {
  type        = string
  description = "The role in the tenant's account that deploys the block."
  nullable    = false

  validation {
    condition     = can(regex("^arn:aws[a-z-]*:iam::[0-9]{12}:role/[^*?\\s]+$", var.target_role_arn))
    error_message = "Give a role's ARN, such as arn:aws:iam::444455556666:role/OrganizationAccountAccessRole."
  }
}

variable "entry_role_arn" {
  type        = string
  description = "The role from which target_role_arn is assumed. Without one, the caller assumes it directly."
  default     = null

  validation {
    condition     = var.entry_role_arn == null || can(regex("^arn:aws[a-z-]*:iam::[0-9]{12}:role/[^*?\\s]+$", var.entry_role_arn))
    error_message = "Give a role's ARN, such as arn:aws:iam::111122223333:role/prod-aws-account."
  }
}

variable "plan_role_name" {
  type        = string
  description = "The read-only role in the account of target_role_arn. Without one, plans use the roles that deploy."
  default     = null

  validation {
    condition     = var.plan_role_name == null || can(regex("^[\\w+=,.@/-]+$", var.plan_role_name))
    error_message = "Give the role's name, not its ARN."
  }
}

variable "plan_entry_role_arn" {
  type        = string
  description = "The role from which plan_role_name is assumed. Without one, it is assumed from entry_role_arn."
  default     = null

  validation {
    condition     = var.plan_entry_role_arn == null || can(regex("^arn:aws[a-z-]*:iam::[0-9]{12}:role/[^*?\\s]+$", var.plan_entry_role_arn))
    error_message = "Give a role's ARN, such as arn:aws:iam::111122223333:role/prod-aws-account-plan."
  }
}

variable "region" {
  type        = string
  description = "The region of the block, from its backplane."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]+(-[a-z]+)+-[0-9]+$", var.region))
    error_message = "Give a region such as eu-west-1."
  }
}

variable "session_policy" {
  type        = string
  description = "The most that the block may do in the tenant's account, from its backplane."
  nullable    = false
}

# A plan's role is given by name, so that it cannot read another account than the apply changes.
provider "aws" {
  region = var.region

  dynamic "assume_role" {
    for_each = var.entry_role_arn[*]

    content {
      role_arn = terraform.applying || var.plan_role_name == null ? assume_role.value : coalesce(var.plan_entry_role_arn, assume_role.value)
    }
  }

  assume_role {
    role_arn = (
      terraform.applying || var.plan_role_name == null ? var.target_role_arn :
      "${split(":role/", var.target_role_arn)[0]}:role/${var.plan_role_name}"
    )
    policy = var.session_policy
  }
}
