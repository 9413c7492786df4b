variable "name" {
  type        = string
  description = "Tells this platform's bucket, service accounts and identity pool from others in the project."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]([a-z0-9-]{0,18}[a-z0-9])?$", var.name))
    error_message = "Use 1 to 20 lower-case letters, digits and hyphens, starting with a letter and not ending with a hyphen."
  }
}

variable "project_id" {
  type        = string
  description = "The existing project that holds the state and the identities."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{4,28}[a-z0-9]$", var.project_id))
    error_message = "Give a project id: 6 to 30 lower-case letters, digits and hyphens, starting with a letter and not ending with a hyphen."
  }
}

variable "location" {
  type        = string
  description = "Where the state is stored: a region such as `europe-west1`, or a multi-region such as `EU`."
  nullable    = false

  validation {
    condition     = can(regex("^([a-z]+|[a-z]+(-[a-z]+)*[0-9]+)$", lower(var.location)))
    error_message = "Give a region such as europe-west1 or a multi-region such as EU, not a zone."
  }
}

variable "state_bucket_name" {
  type        = string
  description = "The name of the bucket, if the one made from `project_id` and `name` is taken or unwanted."
  default     = null

  validation {
    condition     = var.state_bucket_name == null || can(regex("^[a-z0-9][a-z0-9_-]{1,61}[a-z0-9]$", var.state_bucket_name))
    error_message = "Use 3 to 63 lower-case letters, digits, underscores and hyphens, starting and ending with a letter or digit."
  }
}

variable "kms_key_name" {
  type        = string
  description = "A Cloud KMS key that encrypts the state in place of Google's own. The project's Cloud Storage service agent must be allowed to use it."
  default     = null

  validation {
    condition     = var.kms_key_name == null || can(regex("^projects/[^/]+/locations/[^/]+/keyRings/[^/]+/cryptoKeys/[^/]+$", var.kms_key_name))
    error_message = "Give the key's full name: projects/P/locations/L/keyRings/R/cryptoKeys/K."
  }
}

variable "principal_ids" {
  type        = set(string)
  description = "The platform team, as IAM members. They may use the state and act as either identity."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.principal_ids : can(regex("^((user|group|serviceAccount):[^@\\s]+@|principal(Set)?://)[^@\\s]\\S*$", id))])
    error_message = "Start each principal with user:, group:, serviceAccount:, principal:// or principalSet://."
  }
}

variable "oidc" {
  type = object({
    issuer_uri    = string
    subjects      = set(string)
    plan_subjects = optional(set(string), [])
    audiences     = optional(list(string), [])
  })
  description = "Lets CI jobs with a token from this issuer act as the apply identity, if its subject is exactly one of `subjects`, or as the plan identity, if it is one of `plan_subjects`. With no `audiences`, the token must be meant for the identity provider's own name."
  default     = null

  validation {
    condition     = var.oidc == null || can(regex("^https://\\S+$", var.oidc.issuer_uri))
    error_message = "Give the issuer as an https:// address."
  }

  validation {
    condition     = var.oidc == null || try(length(var.oidc.subjects) > 0 && alltrue([for subject in setunion(var.oidc.subjects, var.oidc.plan_subjects) : can(regex("^[^*]{1,127}$", subject))]), false)
    error_message = "Give at least one subject, each of at most 127 characters and with no wildcard."
  }
}

variable "confine_automation" {
  type        = bool
  description = "Whether the apply identity is kept to `writable_folders` and `readable_folders`. Otherwise it can rewrite all state. The unit template turns this on."
  default     = false
  nullable    = false
}

variable "writable_folders" {
  type        = set(string)
  description = "The units and folders of units, relative to the platform's folder, whose state the apply identity may write and both identities may read."
  default     = ["tenants"]
  nullable    = false

  validation {
    condition     = length(var.writable_folders) > 0 && alltrue([for folder in var.writable_folders : can(regex("^\\w[\\w.-]*(/\\w[\\w.-]*)*$", folder))])
    error_message = "Give at least one path such as tenants or shared/dns, with no slash at either end and no wildcard."
  }

  validation {
    condition     = !anytrue([for folder in var.writable_folders : can(regex("^(bootstrap|buildingblocks|organization)(/|$)", folder))])
    error_message = "Leave out bootstrap, buildingblocks and organization. Their state decides who gets which rights."
  }
}

variable "readable_folders" {
  type        = set(string)
  description = "Further units and folders of units whose state both identities may read, because tenants depend on them."
  default     = ["buildingblocks"]
  nullable    = false

  validation {
    condition     = alltrue([for folder in var.readable_folders : can(regex("^\\w[\\w.-]*(/\\w[\\w.-]*)*$", folder))])
    error_message = "Give paths such as buildingblocks or shared/dns, with no slash at either end and no wildcard."
  }
}

variable "config_path" {
  type        = string
  description = "Where to write the bucket's name, beside the `platform.hcl` that reads it. A relative path is the same in every checkout. Null writes no file."
  default     = null
}
