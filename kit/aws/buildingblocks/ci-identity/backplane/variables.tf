variable "name" {
  type        = string
  description = "The name of the deploy role."
  default     = "ci-identity-deployer"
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

variable "tenant_policy_names" {
  type        = set(string)
  description = "The AWS managed policies that an identity in a tenant's account may get, beside ViewOnlyAccess."
  default     = ["PowerUserAccess", "ReadOnlyAccess"]
  nullable    = false

  validation {
    condition     = length(var.tenant_policy_names) <= 10 && alltrue([for name in var.tenant_policy_names : can(regex("^[\\w+=,.@/-]+$", name))])
    error_message = "Give at most 10 names, such as PowerUserAccess, and not their ARNs."
  }
}

variable "protected_issuers" {
  type        = set(string)
  description = "The issuers whose OIDC providers in this account the deploy role must not change, such as that of the platform's own pipeline."
  default     = []
  nullable    = false
}

variable "tags" {
  type        = map(string)
  description = "Tags for what the backplane makes."
  default     = {}
  nullable    = false
}
