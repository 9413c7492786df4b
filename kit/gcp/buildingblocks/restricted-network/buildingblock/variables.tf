variable "project_id" {
  type        = string
  description = "The project that holds the network. Its Compute and DNS APIs must be enabled."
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
  description = "Starts the name of every resource."
  default     = "fedlearn"
  nullable    = false

  validation {
    condition     = can(regex("^[a-z]([a-z0-9-]{0,38}[a-z0-9])?$", var.name))
    error_message = "Use 1 to 40 lower-case letters, digits and hyphens, starting with a letter and not ending with a hyphen."
  }
}

variable "node_service_accounts" {
  type        = list(string)
  description = "The e-mail addresses of the service accounts whose VMs are restricted."
  nullable    = false

  validation {
    condition     = length(var.node_service_accounts) >= 1 && length(var.node_service_accounts) <= 10
    error_message = "Give 1 to 10 service accounts. With none, the rules would apply to every VM."
  }

  validation {
    condition     = alltrue([for email in var.node_service_accounts : can(regex("^[a-z0-9-]+@[a-z0-9.-]+\\.gserviceaccount\\.com$", email))])
    error_message = "Give each service account's address alone, such as nodes@my-project.iam.gserviceaccount.com."
  }
}

variable "subnet_cidr" {
  type        = string
  description = "The range of the nodes."
  default     = "10.2.0.0/16"
  nullable    = false

  validation {
    condition     = can(cidrnetmask(var.subnet_cidr)) && try(cidrsubnet(var.subnet_cidr, 0, 0), null) == var.subnet_cidr
    error_message = "Give an IPv4 range by its first address, such as 10.2.0.0/16."
  }
}

variable "pods_cidr" {
  type        = string
  description = "The secondary range for pods."
  default     = "10.20.0.0/14"
  nullable    = false

  validation {
    condition     = can(cidrnetmask(var.pods_cidr)) && try(cidrsubnet(var.pods_cidr, 0, 0), null) == var.pods_cidr
    error_message = "Give an IPv4 range by its first address, such as 10.20.0.0/14."
  }
}

variable "services_cidr" {
  type        = string
  description = "The secondary range for Kubernetes services."
  default     = "10.24.0.0/20"
  nullable    = false

  validation {
    condition     = can(cidrnetmask(var.services_cidr)) && try(cidrsubnet(var.services_cidr, 0, 0), null) == var.services_cidr
    error_message = "Give an IPv4 range by its first address, such as 10.24.0.0/20."
  }
}

variable "control_plane_cidr" {
  type        = string
  description = "The /28 that the cluster's control plane will use."
  default     = "10.0.0.0/28"
  nullable    = false

  validation {
    condition     = can(cidrnetmask(var.control_plane_cidr)) && try(cidrsubnet(var.control_plane_cidr, 0, 0), null) == var.control_plane_cidr
    error_message = "Give an IPv4 range by its first address, such as 10.0.0.0/28."
  }

  validation {
    condition     = endswith(var.control_plane_cidr, "/28")
    error_message = "Give a /28, the only size that GKE accepts for a control plane."
  }
}

variable "control_plane_ports" {
  type        = list(number)
  description = "The TCP ports on which nodes reach the control plane. Konnectivity uses 8132 to carry `kubectl logs`, `exec` and webhooks."
  default     = [443, 8132, 10250]
  nullable    = false

  validation {
    condition     = length(var.control_plane_ports) > 0 && alltrue([for port in var.control_plane_ports : try(port >= 1 && port <= 65535 && floor(port) == port, false)])
    error_message = "Give at least one port, each from 1 to 65535. With none, Google would open them all."
  }
}

variable "allowed_fqdns" {
  type        = list(string)
  description = "The hosts that nodes may reach on TCP 22 and 443, such as those of Config Sync repositories."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for host in var.allowed_fqdns : can(regex("^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]$", host))])
    error_message = "Give lower-case host names such as github.com, with no scheme, port, path or wildcard."
  }
}

variable "google_apis" {
  type        = string
  description = "Which Google APIs nodes reach: `private` for all, or `restricted` for those that VPC Service Controls can guard."
  default     = "private"
  nullable    = false

  validation {
    condition     = contains(["private", "restricted"], var.google_apis)
    error_message = "Use private or restricted."
  }
}

variable "iap_ssh_target_tags" {
  type        = list(string)
  description = "The network tags of VMs that accept SSH through Identity-Aware Proxy. GKE nodes are conventionally tagged `gke-<cluster>`."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for tag in var.iap_ssh_target_tags : can(regex("^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$", tag))])
    error_message = "Use 1 to 63 lower-case letters, digits and hyphens in each tag, starting with a letter and not ending with a hyphen."
  }
}

variable "authorized_cidrs" {
  type        = list(string)
  description = "The ranges from which operators reach the control plane. They open nothing here, and are passed to the output of the same name."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for cidr in var.authorized_cidrs : can(cidrnetmask(cidr)) && try(cidrsubnet(cidr, 0, 0), null) == cidr])
    error_message = "Give IPv4 ranges by their first address, such as 198.51.100.0/24 or 198.51.100.7/32."
  }
}

variable "logging" {
  type        = bool
  description = "Whether firewall decisions, NAT translations and subnet flows are logged."
  default     = true
  nullable    = false
}
