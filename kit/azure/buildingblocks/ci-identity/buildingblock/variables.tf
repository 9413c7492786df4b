variable "subscription_id" {
  type        = string
  description = "The subscription on which the identity gets its roles: its GUID, or /subscriptions/GUID."
  nullable    = false

  validation {
    condition     = can(regex("^(/subscriptions/)?[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", var.subscription_id))
    error_message = "Give the subscription's GUID, or /subscriptions/ followed by it."
  }
}

variable "resource_group_name" {
  type        = string
  description = "The existing resource group that holds the identity."
  nullable    = false
}

variable "location" {
  type        = string
  description = "The region of the identity."
  nullable    = false

  validation {
    condition     = trimspace(var.location) != ""
    error_message = "Name a region, such as westeurope."
  }
}

variable "identity_name" {
  type        = string
  description = "The name of the identity, unique in the resource group. The default is ci- and the subscription's GUID."
  default     = null

  validation {
    condition     = var.identity_name == null || can(regex("^[[:alnum:]][\\w-]{2,127}$", var.identity_name))
    error_message = "Use 3 to 128 letters, digits, underscores and hyphens, starting with a letter or digit."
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
    condition     = alltrue([for subject in var.subjects : can(regex("^[^*?]{1,600}$", subject))])
    error_message = "Give each subject exactly, in at most 600 characters and with no wildcard."
  }
}

variable "audience" {
  type        = string
  description = "The audience that a token must have."
  default     = "api://AzureADTokenExchange"
  nullable    = false

  validation {
    condition     = can(regex("^\\S+$", var.audience))
    error_message = "Give one audience, with no spaces."
  }
}

variable "roles" {
  type        = map(string)
  description = "The names of the roles that the identity gets on the subscription, each under a label of your choice."
  default     = {}
  nullable    = false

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
