variable "project_id" {
  type        = string
  description = "The project that holds the identity, and on which it gets its roles."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{4,28}[a-z0-9]$", var.project_id))
    error_message = "Give a project id: 6 to 30 lower-case letters, digits and hyphens, starting with a letter and not ending with a hyphen."
  }
}

variable "identity_name" {
  type        = string
  description = "The id of the service account and of its identity pool."
  default     = "ci-pipeline"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{4,28}[a-z0-9]$", var.identity_name)) && !startswith(var.identity_name, "gcp-")
    error_message = "Use 6 to 30 lower-case letters, digits and hyphens. Start with a letter but not with gcp-, and do not end with a hyphen."
  }
}

variable "issuer" {
  type        = string
  description = "The CI system that signs the tokens."
  default     = "https://token.actions.githubusercontent.com"
  nullable    = false

  validation {
    condition     = can(regex("^https://\\S+$", var.issuer))
    error_message = "Give the issuer as an https:// address."
  }
}

variable "subjects" {
  type        = set(string)
  description = "The exact subjects of the tokens that may sign in, such as `repo:acme/shop:environment:production`."
  nullable    = false

  validation {
    condition     = length(var.subjects) >= 1 && length(var.subjects) <= 20
    error_message = "Give 1 to 20 subjects."
  }

  validation {
    condition     = alltrue([for subject in var.subjects : can(regex("^[^*?]{1,127}$", subject))])
    error_message = "Give each subject exactly, in at most 127 characters and with no wildcard."
  }
}

variable "audience" {
  type        = string
  description = "The audience that a token must have. The default is the identity provider's own name."
  default     = null

  validation {
    condition     = var.audience == null || can(regex("^\\S{1,256}$", var.audience))
    error_message = "Give one audience of at most 256 characters, with no spaces."
  }
}

variable "roles" {
  type        = map(string)
  description = "The roles that the identity gets on the project, each under a label of your choice."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for role in values(var.roles) : can(regex("^roles/[\\w.]+$", role))])
    error_message = "Give predefined roles by their ids, such as roles/run.developer."
  }

  validation {
    condition     = length(distinct(values(var.roles))) == length(var.roles)
    error_message = "List each role once."
  }

  validation {
    condition     = var.allowed_roles == null ? true : alltrue([for role in values(var.roles) : contains(var.allowed_roles, role)])
    error_message = "Choose among the backplane's allowed_roles, or ask the platform team to add the role there."
  }
}

variable "allowed_roles" {
  type        = set(string)
  description = "The roles that the backplane lets the block grant. With this, any other fails in the plan and not in the apply."
  default     = null
}
