variable "name" {
  type        = string
  description = "Tells this platform's log bucket and sink from others."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]([a-z0-9-]{0,18}[a-z0-9])?$", var.name))
    error_message = "Use 1 to 20 lower-case letters, digits and hyphens, starting with a letter and not ending with a hyphen."
  }
}

variable "folder_id" {
  type        = string
  description = "The folder that holds all tenants, and gets the policies, the sink and the new folders, as `123` or `folders/123`."
  nullable    = false

  validation {
    condition     = can(regex("^(folders/)?[0-9]+$", var.folder_id))
    error_message = "Give the folder's number, as 123 or folders/123."
  }
}

variable "project_id" {
  type        = string
  description = "The existing project that holds the audit log. Keep it outside the folder."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{4,28}[a-z0-9]$", var.project_id))
    error_message = "Give a project id: 6 to 30 lower-case letters, digits and hyphens, starting with a letter and not ending with a hyphen."
  }
}

variable "location" {
  type        = string
  description = "Where the audit log is stored: a region, `eu`, `us` or `global`."
  nullable    = false

  validation {
    condition     = can(regex("^(eu|us|global|[a-z]+(-[a-z]+)+[0-9]+)$", var.location))
    error_message = "Give a region such as europe-west1, or eu, us or global."
  }
}

variable "folders" {
  type        = set(string)
  description = "The names of the folders to make."
  default     = ["non-production", "production"]
  nullable    = false

  validation {
    condition     = alltrue([for name in var.folders : can(regex("^[[:alnum:]][\\w -]{1,28}[[:alnum:]]$", name))])
    error_message = "Use 3 to 30 letters, digits, spaces, underscores and hyphens in each, starting and ending with a letter or digit."
  }
}

variable "constraints" {
  type        = set(string)
  description = "The boolean constraints of the Organization Policy Service to enforce."
  default = [
    "compute.requireOsLogin",
    "compute.skipDefaultNetworkCreation",
    "iam.automaticIamGrantsForDefaultServiceAccounts",
    "iam.disableServiceAccountKeyCreation",
    "iam.disableServiceAccountKeyUpload",
    "storage.publicAccessPrevention",
    "storage.uniformBucketLevelAccess",
  ]
  nullable = false

  validation {
    condition     = alltrue([for name in var.constraints : can(regex("^[a-z]+(\\.[[:alnum:]]+)+$", name))])
    error_message = "Give each name without constraints/, such as sql.restrictPublicIp."
  }
}

variable "allowed_locations" {
  type        = set(string)
  description = "The only places in which tenants may make resources: regions, or groups such as `eu`. If empty, all are allowed."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for location in var.allowed_locations : can(regex("^[a-z]+((-[a-z]+)+[0-9]+)?$", location))])
    error_message = "Give regions such as europe-west1, or groups such as eu, with no in: or -locations."
  }
}

variable "audit_retention_days" {
  type        = number
  description = "How long the audit log is kept."
  default     = 365
  nullable    = false

  validation {
    condition     = var.audit_retention_days >= 30 && var.audit_retention_days <= 3650 && floor(var.audit_retention_days) == var.audit_retention_days
    error_message = "Give a whole number of days from 30 to 3650."
  }
}
