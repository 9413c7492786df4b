variable "identity_name" {
  type        = string
  description = "The role is called ci- and this."
  default     = "pipeline"
  nullable    = false

  validation {
    condition     = can(regex("^[\\w+=,.@-]{1,61}$", var.identity_name))
    error_message = "Use 1 to 61 letters, digits and characters of _+=,.@-."
  }
}

variable "issuer" {
  type        = string
  description = "The CI system that issues the tokens."
  default     = "https://token.actions.githubusercontent.com"
  nullable    = false

  validation {
    condition     = can(regex("^https://[^\\s?#*]*[^\\s?#*/]$", var.issuer))
    error_message = "Give the issuer as an https:// URL, with no query and no slash at its end."
  }
}

variable "subjects" {
  type        = set(string)
  description = "The exact subjects of the tokens that may sign in, such as repo:acme/shop:environment:production."
  nullable    = false

  validation {
    condition     = length(var.subjects) > 0 && alltrue([for subject in var.subjects : can(regex("^[^*?$]+$", subject))])
    error_message = "Give at least one subject, each in full and with no wildcard."
  }
}

variable "audience" {
  type        = string
  description = "The audience that the tokens must have."
  default     = "sts.amazonaws.com"
  nullable    = false

  validation {
    condition     = can(regex("^\\S{1,255}$", var.audience))
    error_message = "Give 1 to 255 characters, with no space."
  }
}

variable "roles" {
  type        = map(string)
  description = "The ARNs of the identity's policies, each under a label of your choice. The backplane says which are allowed."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for arn in values(var.roles) : can(regex("^arn:aws[a-z-]*:iam::(aws|[0-9]{12}):policy/\\S+$", arn))])
    error_message = "Give each policy as an ARN, such as arn:aws:iam::aws:policy/PowerUserAccess."
  }
}

variable "existing_provider" {
  type        = object({ arn = string })
  description = "The account's OIDC provider for this issuer, if it has one. An account holds only one for each issuer."
  default     = null
}

variable "tags" {
  type        = map(string)
  description = "Tags for the role and the OIDC provider."
  default     = {}
  nullable    = false
}
