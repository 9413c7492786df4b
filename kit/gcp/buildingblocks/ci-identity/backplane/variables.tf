variable "name" {
  type        = string
  description = "Names this backplane, and the conditions of its grants. `config_tf` sends it as the reason for each request, which audit logs record."
  default     = "ci-identity-deployer"
  nullable    = false

  validation {
    condition     = can(regex("^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$", var.name))
    error_message = "Use 1 to 63 letters, digits, dots, underscores and hyphens, starting with a letter or digit."
  }
}

variable "principal_ids" {
  type        = set(string)
  description = "The existing identities that may deploy the block, as IAM members such as `group:platform@example.com`. An empty set grants nothing."
  nullable    = false

  validation {
    condition     = alltrue([for id in var.principal_ids : can(regex("^((user|group|serviceAccount):[^@\\s]+@|principal(Set)?://)[^@\\s]\\S*$", id))])
    error_message = "Start each principal with user:, group:, serviceAccount:, principal:// or principalSet://."
  }
}

variable "plan_principal_ids" {
  type        = set(string)
  description = "The existing identities that may only plan the block, as IAM members such as `group:platform@example.com`."
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.plan_principal_ids : can(regex("^((user|group|serviceAccount):[^@\\s]+@|principal(Set)?://)[^@\\s]\\S*$", id))])
    error_message = "Start each principal with user:, group:, serviceAccount:, principal:// or principalSet://."
  }
}

variable "folder_id" {
  type        = string
  description = "The folder whose projects may get identities, as `123` or `folders/123`."
  nullable    = false

  validation {
    condition     = can(regex("^(folders/)?[0-9]+$", var.folder_id))
    error_message = "Give the folder's number, as 123 or folders/123."
  }
}

variable "allowed_roles" {
  type        = set(string)
  description = "The only predefined roles that deployers may grant on a project."
  default = [
    "roles/artifactregistry.writer",
    "roles/container.developer",
    "roles/logging.viewer",
    "roles/run.developer",
    "roles/storage.objectUser",
    "roles/viewer",
  ]
  nullable = false

  validation {
    condition     = length(var.allowed_roles) <= 10 && alltrue([for role in var.allowed_roles : can(regex("^roles/[\\w.]+$", role))])
    error_message = "Give at most 10 predefined roles, such as roles/run.developer. A custom role could gain any permission later."
  }

  validation {
    condition     = !anytrue([for role in var.allowed_roles : can(regex("^roles/(owner|iam\\.securityAdmin|resourcemanager\\..*Admin|.*[sS]erviceAgent)$", role))])
    error_message = "Leave out Owner, Security Admin, the administrators of Resource Manager and service agents, which can grant other roles."
  }
}
