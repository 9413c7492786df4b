variable "registry_id" {
  type        = string
  description = "The id of the container registry that receives the images."
  nullable    = false

  validation {
    condition     = can(regex("(?i)^/subscriptions/[0-9a-f-]{36}/resourceGroups/[^/]+/providers/Microsoft\\.ContainerRegistry/registries/[a-z0-9]{5,50}$", var.registry_id))
    error_message = "Give an id such as /subscriptions/GUID/resourceGroups/GROUP/providers/Microsoft.ContainerRegistry/registries/NAME."
  }
}

variable "registry_login_server" {
  type        = string
  description = "The registry's host in imported_images, if it is not NAME.azurecr.io, as in a sovereign cloud."
  default     = null

  validation {
    condition     = var.registry_login_server == null || can(regex("^[a-z0-9-]+(\\.[a-z0-9-]+)+$", var.registry_login_server))
    error_message = "Give a host name in lower case, such as example.azurecr.us."
  }
}

variable "resource_group_name" {
  type        = string
  description = "The existing resource group in which the scripts run and a new identity is made."
  nullable    = false
}

variable "location" {
  type        = string
  description = "The region of the scripts and of a new identity. It must offer Azure Container Instances."
  nullable    = false
}

variable "images" {
  type        = list(object({ source = string, target = optional(string) }))
  description = "The images to import. A source is HOST/REPOSITORY with a tag or a digest. A target is REPOSITORY:TAG, and defaults to the source without its host."
  nullable    = false

  validation {
    condition     = length(var.images) > 0
    error_message = "List at least one image."
  }

  validation {
    condition = alltrue([
      for image in var.images :
      can(regex("^[[:alnum:]][[:alnum:]-]*(\\.[[:alnum:]-]+)+(:[0-9]+)?(/[a-z0-9]+([._-]+[a-z0-9]+)*)+(:\\w[\\w.-]{0,127})?(@sha256:[0-9a-f]{64})?$", image.source))
    ])
    error_message = "Write each source with its registry's host, such as docker.io/library/nginx:1.27."
  }

  validation {
    condition = alltrue([
      for image in var.images :
      image.target == null || can(regex("^[a-z0-9]+(([._-]+|/)[a-z0-9]+)*(:\\w[\\w.-]{0,127})?$", image.target))
    ])
    error_message = "Write each target as a lower-case repository and a tag, such as mirror/nginx:1.27, with no digest."
  }

  validation {
    condition     = alltrue([for image in var.images : image.target != null || !can(regex("@", image.source))])
    error_message = "Give a target for each source that has a digest, since a digest cannot be a tag."
  }
}

variable "identity_name" {
  type        = string
  description = "The name of the identity that is made when existing_identity is null. It must be unique in the resource group. The default is id-acr-import and a hash of the registry and the first targets."
  default     = null

  validation {
    condition     = var.identity_name == null || can(regex("^[[:alnum:]][\\w-]{2,127}$", var.identity_name))
    error_message = "Use 3 to 128 letters, digits, underscores and hyphens, starting with a letter or digit."
  }
}

variable "existing_identity" {
  type        = object({ id = string, principal_id = string })
  description = "A user-assigned identity, in any subscription and group, that runs the scripts in place of a new one."
  default     = null

  validation {
    condition     = var.existing_identity == null || can(regex("^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.ManagedIdentity/userAssignedIdentities/[^/]+$", var.existing_identity.id))
    error_message = "Give an id such as /subscriptions/GUID/resourceGroups/GROUP/providers/Microsoft.ManagedIdentity/userAssignedIdentities/NAME, with those capitals."
  }

  validation {
    condition     = var.existing_identity == null || can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", var.existing_identity.principal_id))
    error_message = "Give the identity's object id, a GUID, as principal_id."
  }
}

variable "assign_role" {
  type        = bool
  description = "Whether to grant the identity its role on the registry. Turn it off for an existing identity that already has one."
  default     = true
  nullable    = false

  validation {
    condition     = var.assign_role || var.existing_identity != null
    error_message = "A new identity has no rights. Leave assign_role on, or give an existing_identity that may import."
  }
}

variable "role_definition_id" {
  type        = string
  description = "The role that the identity gets on the registry: its GUID or its full id. The default is Container Registry Data Importer and Data Reader."
  default     = "577a9874-89fd-4f24-9dbd-b5034d0ad23a"
  nullable    = false

  validation {
    condition     = can(regex("(?i)^(.*/roleDefinitions/)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$", var.role_definition_id))
    error_message = "Give the role's GUID or its full id, not its name."
  }
}

variable "propagation_delay_seconds" {
  type        = number
  description = "How long to wait after making the identity, and again after granting its role."
  default     = 30
  nullable    = false

  validation {
    condition     = var.propagation_delay_seconds >= 0 && floor(var.propagation_delay_seconds) == var.propagation_delay_seconds
    error_message = "Give a whole number of seconds, or 0 for no wait."
  }
}

variable "attempts" {
  type        = number
  description = "How often an import is tried. All attempts must fit in the script's 30 minutes."
  default     = 3
  nullable    = false

  validation {
    condition     = contains(range(1, 101), var.attempts)
    error_message = "Give a whole number from 1 to 100."
  }
}

variable "retry_seconds" {
  type        = number
  description = "How long to wait between attempts."
  default     = 10
  nullable    = false

  validation {
    condition     = contains(range(0, 601), var.retry_seconds)
    error_message = "Give a whole number of seconds from 0 to 600."
  }
}

variable "overwrite" {
  type        = bool
  description = "Whether to replace a target that is already in the registry. If not, that target counts as imported."
  default     = false
  nullable    = false
}

variable "run_token" {
  type        = string
  description = "Any text. Changing it runs every import again."
  default     = ""
  nullable    = false
}

variable "cleanup" {
  type        = string
  description = "When Azure removes a script's container and storage account: OnSuccess, OnExpiration or Always."
  default     = "OnSuccess"
  nullable    = false

  validation {
    condition     = contains(["OnSuccess", "OnExpiration", "Always"], var.cleanup)
    error_message = "Choose OnSuccess, OnExpiration or Always."
  }
}

variable "azure_cli_version" {
  type        = string
  description = "The version of the Azure CLI that runs the scripts."
  default     = "2.67.0"
  nullable    = false

  validation {
    condition     = can(regex("^[0-9]+\\.[0-9]+\\.[0-9]+$", var.azure_cli_version))
    error_message = "Give a full version, such as 2.67.0."
  }
}
