variable "name" {
  type        = string
  description = "Names the deployers' role and a new resource group, and starts the other roles' names. It must be unique in the Microsoft Entra tenant."
  default     = "import-acr"
  nullable    = false

  validation {
    condition     = can(regex("^[[:alnum:]][\\w-]{0,58}[[:alnum:]]$", var.name))
    error_message = "Use 2 to 60 letters, digits, underscores and hyphens, starting and ending with a letter or digit."
  }
}

variable "principal_ids" {
  type        = set(string)
  description = "The object ids of the users, groups and service principals that may deploy the block."
  nullable    = false

  validation {
    condition     = alltrue([for id in var.principal_ids : can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", id))])
    error_message = "Give the object id (a GUID) of each user, group or service principal, not its name or address."
  }
}

variable "plan_principal_ids" {
  type        = set(string)
  description = "The object ids of the users, groups and service principals that may only plan the block."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.plan_principal_ids : can(regex("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", id))])
    error_message = "Give the object id (a GUID) of each user, group or service principal, not its name or address."
  }
}

variable "scope" {
  type        = string
  description = "The id of an existing resource group for the scripts, such as the registry's. If null, a group is made."
  default     = null

  validation {
    condition     = var.scope == null || can(regex("^/subscriptions/[[:xdigit:]-]{36}/resourceGroups/[^/]+$", var.scope))
    error_message = "Give an id such as /subscriptions/GUID/resourceGroups/NAME."
  }
}

variable "location" {
  type        = string
  description = "The region of a new resource group, and the default for the scripts."
  nullable    = false

  validation {
    condition     = trimspace(var.location) != ""
    error_message = "Name a region, such as westeurope."
  }
}

variable "role_definition_id" {
  type        = string
  description = "The only role that the principals may assign: its GUID or its full id. The default is Container Registry Data Importer and Data Reader."
  default     = "577a9874-89fd-4f24-9dbd-b5034d0ad23a"
  nullable    = false

  validation {
    condition     = can(regex("(?i)^(.*/roleDefinitions/)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$", var.role_definition_id))
    error_message = "Give the role's GUID or its full id, not its name."
  }
}

variable "existing_identity_ids" {
  type        = map(string)
  description = "User-assigned identities outside the group that may run the scripts, each under a label of your choice."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for id in values(var.existing_identity_ids) : can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.ManagedIdentity/userAssignedIdentities/[^/]+$", id))])
    error_message = "Give ids such as /subscriptions/GUID/resourceGroups/GROUP/providers/Microsoft.ManagedIdentity/userAssignedIdentities/NAME."
  }
}

variable "registry_ids" {
  type        = map(string)
  description = "Registries outside the group that may receive images, each under a label of your choice."
  default     = {}
  nullable    = false

  validation {
    condition     = alltrue([for id in values(var.registry_ids) : can(regex("(?i)^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/Microsoft\\.ContainerRegistry/registries/[^/]+$", id))])
    error_message = "Give ids such as /subscriptions/GUID/resourceGroups/GROUP/providers/Microsoft.ContainerRegistry/registries/NAME."
  }
}

variable "tags" {
  type        = map(string)
  description = "Tags for a new resource group."
  default     = {}
  nullable    = false
}
