variable "name" {
  type        = string
  description = "The name of the deploy role."
  default     = "vpc-deployer"
  nullable    = false

  validation {
    condition     = can(regex("^[\\w+=,.@-]{1,64}$", var.name))
    error_message = "Use 1 to 64 letters, digits and characters of _+=,.@-."
  }

  validation {
    condition     = !startswith(lower(var.name), "vpc-flow-logs-")
    error_message = "Choose a name that does not start with vpc-flow-logs-, or the role could change itself."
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

variable "tags" {
  type        = map(string)
  description = "Tags for what the backplane makes."
  default     = {}
  nullable    = false
}
