variable "project_id" {
  type        = string
  description = "The project that holds the network. Its Compute API must be enabled."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{4,28}[a-z0-9]$", var.project_id))
    error_message = "Give a project id: 6 to 30 lower-case letters, digits and hyphens, starting with a letter and not ending with a hyphen."
  }
}

variable "region" {
  type        = string
  description = "The region of the subnet and of the NAT gateway."
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]+(-[a-z]+)+[0-9]+$", var.region))
    error_message = "Give a region such as europe-west1, not a zone."
  }
}

variable "name" {
  type        = string
  description = "Names the network and its subnet, and starts the name of each rule."
  default     = "main"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]([a-z0-9-]{0,28}[a-z0-9])?$", var.name))
    error_message = "Use 1 to 30 lower-case letters, digits and hyphens, starting with a letter and not ending with a hyphen."
  }
}

variable "address_space" {
  type        = string
  description = "The IPv4 range of the subnet."
  nullable    = false

  validation {
    condition     = try(can(cidrnetmask(var.address_space)) && cidrsubnet(var.address_space, 0, 0) == var.address_space, false) && try(tonumber(split("/", var.address_space)[1]) <= 29, false)
    error_message = "Give an IPv4 range no smaller than a /29, by its first address, such as 10.1.0.0/24."
  }
}

variable "ingress" {
  type = map(object({
    ports         = list(string)
    protocol      = optional(string, "tcp")
    source_ranges = optional(list(string))
    target_tags   = optional(list(string))
  }))
  description = "The connections to allow, each under a name of your choice. `source_ranges` defaults to the subnet, and `target_tags` to every VM."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for name in keys(var.ingress) : can(regex("^[a-z0-9-]{0,25}[a-z0-9]$", name))])
    error_message = "Name each with 1 to 26 lower-case letters, digits and hyphens, not ending with a hyphen."
  }

  validation {
    condition = alltrue([
      for rule in values(var.ingress) :
      try(contains(["tcp", "udp"], rule.protocol) && length(rule.ports) > 0 && alltrue([for port in rule.ports : can(regex("^[0-9]{1,5}(-[0-9]{1,5})?$", port))]), false)
    ])
    error_message = "Give each the protocol tcp or udp, and at least one port or range such as 8000-8080. With none, Google would open them all."
  }

  validation {
    condition = alltrue([
      for rule in values(var.ingress) :
      rule.source_ranges == null ? true : length(rule.source_ranges) > 0 && alltrue([for cidr in rule.source_ranges : try(can(cidrnetmask(cidr)) && cidrsubnet(cidr, 0, 0) == cidr, false)])
    ])
    error_message = "Leave source_ranges out, or give at least one IPv4 range by its first address. With none, Google would admit every address."
  }

  validation {
    condition     = alltrue([for rule in values(var.ingress) : rule.target_tags == null ? true : length(rule.target_tags) > 0])
    error_message = "Leave target_tags out to reach every VM, or give at least one tag."
  }
}

variable "nat" {
  type        = bool
  description = "Whether VMs without a public address can reach the internet, through Cloud NAT."
  default     = false
  nullable    = false
}

variable "logging" {
  type        = bool
  description = "Whether subnet flows, allowed connections and NAT errors are logged."
  default     = true
  nullable    = false
}
