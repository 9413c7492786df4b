variable "name" {
  type        = string
  description = "Starts the names of the bucket and the roles. They may assume other roles whose names start with it."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?$", var.name))
    error_message = "Use 1 to 40 lower-case letters, digits and hyphens, with no hyphen at either end."
  }
}

variable "config_file" {
  type        = string
  description = "Where to write the file that tells platform.hcl about the state store."
  nullable    = false

  validation {
    condition     = trimspace(var.config_file) != ""
    error_message = "Give the path of tfstates-config.yml, beside platform.hcl."
  }
}

variable "principal_ids" {
  type        = set(string)
  description = "ARNs of the platform team's roles or users. They may use the state store and assume both roles."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for arn in var.principal_ids : can(regex("^arn:aws[a-z-]*:(iam|sts)::[0-9]{12}:[^*?\\s]+$", arn))])
    error_message = "Give each principal as an ARN without wildcards, such as arn:aws:iam::111122223333:role/platform-team."
  }
}

variable "trust_operator" {
  type        = bool
  description = "Whether the role or user that first applied this module may assume both roles, and those of the backplanes."
  default     = true
  nullable    = false
}

variable "oidc" {
  type = object({
    url               = string
    subjects          = set(string)
    plan_subjects     = optional(set(string), [])
    audience          = optional(string, "sts.amazonaws.com")
    existing_provider = optional(object({ arn = string }))
  })
  description = "The issuer whose tokens a pipeline exchanges for a role, and the subjects that get the automation role and the plan role. An account holds one provider per issuer, so name it if it exists."
  default     = null

  validation {
    condition     = var.oidc == null ? true : can(regex("^https://[^\\s?#]+$", var.oidc.url))
    error_message = "Give the issuer as an https:// URL with no query."
  }

  validation {
    condition = var.oidc == null ? true : length(var.oidc.subjects) > 0 && alltrue([
      for subject in setunion(var.oidc.subjects, var.oidc.plan_subjects) : trimspace(subject) != "" && !can(regex("^([^:]*:)?[^:/]*[*?]", subject))
    ])
    error_message = "Give at least one subject, and spell out its owner before any wildcard, as in repo:example/foundation:environment:production."
  }

  validation {
    condition = var.oidc == null ? true : length(var.oidc.plan_subjects) == 0 || !anytrue([
      for subject in var.oidc.subjects : can(regex("^repo:([^:]+:(\\*|pull_request)|[^:]*\\*)$", subject))
    ])
    error_message = "One of the subjects lets a pull request apply. Give that of the apply job, as in repo:example/foundation:environment:production."
  }
}

variable "automation_policy_arns" {
  type        = map(string)
  description = "Further policies for the automation role, each under a label of your choice. It needs some to deploy backplanes."
  default     = {}
  nullable    = false
}

variable "automation_deploys_backplanes" {
  type        = bool
  description = "Whether the automation role may write the state of backplanes and of the organization, and both roles read that of the bootstrap."
  default     = false
  nullable    = false
}

variable "kms_key_arn" {
  type        = string
  description = "An existing key that encrypts state. By default S3 manages the key."
  default     = null

  validation {
    condition     = var.kms_key_arn == null || can(regex("^arn:aws[a-z-]*:kms:[a-z0-9-]+:[0-9]{12}:key/.+$", var.kms_key_arn))
    error_message = "Give the ARN of the key itself, not its id or an alias."
  }
}

variable "old_version_days" {
  type        = number
  description = "How long a replaced version of a state is kept. By default it is kept for ever."
  default     = null

  validation {
    condition     = var.old_version_days == null || can(regex("^[1-9][0-9]*$", var.old_version_days))
    error_message = "Give a whole number of days, 1 or more."
  }
}

variable "require_tls" {
  type        = bool
  description = "Whether the bucket refuses plain HTTP. Only an emulator needs this off."
  default     = true
  nullable    = false
}

variable "force_destroy" {
  type        = bool
  description = "Whether destroying the bucket also deletes every state in it."
  default     = false
  nullable    = false
}

variable "tags" {
  type        = map(string)
  description = "Tags for the bucket, the roles and the OIDC provider."
  default     = {}
  nullable    = false
}
