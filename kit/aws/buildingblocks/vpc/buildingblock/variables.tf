variable "address_space" {
  type        = string
  description = "The VPC's IPv4 range, from /16 to /24. Changing it replaces the VPC."
  nullable    = false

  validation {
    condition     = can(regex("^[0-9.]+/(1[6-9]|2[0-4])$", var.address_space)) && try(cidrsubnet(var.address_space, 0, 0) == var.address_space, false)
    error_message = "Give an IPv4 range from /16 to /24 with no host bits set, such as \"10.1.0.0/22\"."
  }
}

variable "name" {
  type        = string
  description = "The Name tag of the VPC, which also starts those of its parts."
  default     = "main"
  nullable    = false

  validation {
    condition     = can(regex("^[\\w.-]{1,64}$", var.name))
    error_message = "Use 1 to 64 letters, digits, dots, dashes and underscores."
  }
}

variable "zone_count" {
  type        = number
  description = "In how many availability zones the VPC has subnets."
  default     = 2
  nullable    = false

  validation {
    condition     = contains([2, 3], var.zone_count)
    error_message = "Give 2 or 3."
  }
}

variable "nat_gateways" {
  type        = number
  description = "How many NAT gateways lead to the internet. AWS charges for each by the hour. With 0, nothing leads in or out."
  default     = 1
  nullable    = false

  validation {
    condition     = contains([0, 1, 2, 3], var.nat_gateways) && var.nat_gateways <= var.zone_count
    error_message = "Give a whole number from 0 to zone_count."
  }
}

variable "log_accepted_flows" {
  type        = bool
  description = "Whether the flow log has all traffic. Otherwise it has only what was rejected."
  default     = false
  nullable    = false
}

variable "permissions_boundary_arn" {
  type        = string
  description = "A permissions boundary for the role of the flow log. The backplane's deploy role demands the backplane's."
  default     = null
}

variable "tags" {
  type        = map(string)
  description = "Tags for every resource."
  default     = {}
  nullable    = false
}
