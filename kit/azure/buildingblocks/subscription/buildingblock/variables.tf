variable "subscription_name" {
  type        = string
  description = "The display name of the subscription."
  nullable    = false

  validation {
    condition     = can(regex("^[^<>;|]{1,64}$", var.subscription_name)) && trimspace(var.subscription_name) != ""
    error_message = "Use 1 to 64 characters, none of them <, >, ; or |."
  }
}

variable "parent_management_group" {
  type        = string
  description = "The management group to place the subscription in: its name or its full id, not its display name."
  nullable    = false

  validation {
    condition     = can(regex("^(?i:/providers/Microsoft\\.Management/managementGroups/)?[\\w().-]{1,90}$", var.parent_management_group))
    error_message = "Give a name such as landing-zones, or an id such as /providers/Microsoft.Management/managementGroups/landing-zones."
  }
}

variable "subscription_id" {
  type        = string
  description = "The GUID of an existing subscription to adopt. With neither this nor billing_scope_id, the provider's subscription is adopted."
  default     = null

  validation {
    condition     = var.subscription_id == null || can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", var.subscription_id))
    error_message = "Give the subscription's GUID alone, without /subscriptions/."
  }
}

variable "billing_scope_id" {
  type        = string
  description = "The enrollment account, invoice section or partner customer that pays for a new subscription. Giving it creates one."
  default     = null

  validation {
    condition     = var.billing_scope_id == null || can(regex("^/providers/Microsoft\\.Billing/billingAccounts/[^/]+/.+", var.billing_scope_id))
    error_message = "Give an id such as /providers/Microsoft.Billing/billingAccounts/1234567/enrollmentAccounts/7654321."
  }

  validation {
    condition     = var.billing_scope_id == null || var.subscription_id == null
    error_message = "Give billing_scope_id to create a subscription or subscription_id to adopt one, not both."
  }
}

variable "platform_subscription_id" {
  type        = string
  description = "The GUID of the platform team's own subscription, which the block then refuses to adopt."
  default     = null

  validation {
    condition     = var.platform_subscription_id == null || can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", var.platform_subscription_id))
    error_message = "Give the subscription's GUID alone, without /subscriptions/."
  }
}

variable "tags" {
  type        = map(string)
  description = "The subscription's tags. They replace any that it has, and must cover required_tags."
  nullable    = false

  validation {
    condition     = length(var.tags) <= 50 && alltrue([for name in keys(var.tags) : can(regex("^[^<>%&\\\\?/]{1,512}$", name))])
    error_message = "Give at most 50 tags, with none of <, >, %, &, \\, ? or / in their names."
  }
}

variable "required_tags" {
  type        = list(string)
  description = "The tags that must be present and not blank."
  default     = ["owner", "cost-center", "environment"]
  nullable    = false
}

variable "admins" {
  type        = map(string)
  description = "The object ids that get the Owner role, each under a label of your choice."
  nullable    = false

  validation {
    condition     = length(var.admins) > 0
    error_message = "Name at least one admin."
  }

  validation {
    condition     = alltrue([for id in values(var.admins) : can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", id))])
    error_message = "Give the object id (a GUID) of each user, group or service principal, not its name or address."
  }

  validation {
    condition     = length(distinct([for id in values(var.admins) : try(lower(id), id)])) == length(var.admins)
    error_message = "List each object id once: Azure refuses a second assignment of the same role."
  }
}

variable "users" {
  type        = map(string)
  description = "The object ids that get the Contributor role, each under a label of your choice."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for id in values(var.users) : can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", id))])
    error_message = "Give the object id (a GUID) of each user, group or service principal, not its name or address."
  }

  validation {
    condition     = length(distinct([for id in values(var.users) : try(lower(id), id)])) == length(var.users)
    error_message = "List each object id once: Azure refuses a second assignment of the same role."
  }
}

variable "readers" {
  type        = map(string)
  description = "The object ids that get the Reader role, each under a label of your choice."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for id in values(var.readers) : can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", id))])
    error_message = "Give the object id (a GUID) of each user, group or service principal, not its name or address."
  }

  validation {
    condition     = length(distinct([for id in values(var.readers) : try(lower(id), id)])) == length(var.readers)
    error_message = "List each object id once: Azure refuses a second assignment of the same role."
  }
}

variable "existing_grants" {
  type        = set(string)
  description = "The entries that already have their role on an adopted subscription, as admin/LABEL, user/LABEL or reader/LABEL. The block neither makes nor removes those assignments."
  default     = []
  nullable    = false

  validation {
    condition = length(setsubtract(var.existing_grants, concat(
      formatlist("admin/%s", keys(var.admins)), formatlist("user/%s", keys(var.users)), formatlist("reader/%s", keys(var.readers)),
    ))) == 0
    error_message = "Name entries of admins, users or readers by their labels, such as admin/team."
  }
}

variable "alias_managers" {
  type        = map(string)
  description = "The object ids that may read and delete the subscription's alias, as every deployer must, each under a label of your choice."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for id in values(var.alias_managers) : can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", id))])
    error_message = "Give the object id (a GUID) of each user, group or service principal, not its name or address."
  }

  validation {
    condition     = length(distinct([for id in values(var.alias_managers) : try(lower(id), id)])) == length(var.alias_managers)
    error_message = "List each object id once: Azure refuses a second assignment of the same role."
  }
}

variable "alias_readers" {
  type        = map(string)
  description = "The object ids that may read the subscription's alias, as every planner must, each under a label of your choice."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for id in values(var.alias_readers) : can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", id))])
    error_message = "Give the object id (a GUID) of each user, group or service principal, not its name or address."
  }

  validation {
    condition     = length(distinct([for id in values(var.alias_readers) : try(lower(id), id)])) == length(var.alias_readers)
    error_message = "List each object id once: Azure refuses a second assignment of the same role."
  }
}
