variable "name" {
  type        = string
  description = "The name of the top unit. It also starts the names of the policies, the trail and its bucket."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?$", var.name))
    error_message = "Use 1 to 40 lower-case letters, digits and hyphens, with no hyphen at either end."
  }
}

variable "units" {
  type        = set(string)
  description = "The organizational units below the top one, in which tenants' accounts go."
  default     = ["sandbox", "workloads"]
  nullable    = false

  validation {
    condition     = alltrue([for unit in var.units : trimspace(unit) != "" && length(unit) <= 128])
    error_message = "Give each unit a name of 1 to 128 characters."
  }
}

variable "allowed_regions" {
  type        = set(string)
  description = "The only regions that tenants may use, apart from global services. With none, they may use all."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for region in var.allowed_regions : can(regex("^[a-z]+(-[a-z]+)+-[0-9]+$", region))])
    error_message = "Give regions such as eu-west-1."
  }
}

variable "log_retention_days" {
  type        = number
  description = "How long the audit log is kept."
  default     = 400
  nullable    = false

  validation {
    condition     = var.log_retention_days >= 90 && floor(var.log_retention_days) == var.log_retention_days
    error_message = "Give a whole number of days, 90 or more."
  }
}

variable "force_destroy" {
  type        = bool
  description = "Whether destroying the module also deletes the audit log."
  default     = false
  nullable    = false
}

variable "tags" {
  type        = map(string)
  description = "Tags for what the module makes."
  default     = {}
  nullable    = false
}
