variable "helix_core_deploy_role_arn" {
  type        = string
  description = "The role that deploys the helix-core block, from its backplane."
  nullable    = false
}

variable "helix_core_plan_role_arn" {
  type        = string
  description = "The role that plans the helix-core block, from its backplane."
  nullable    = false
}

variable "helix_core_region" {
  type        = string
  description = "The region of the helix-core block, from its backplane."
  nullable    = false
}

provider "aws" {
  alias  = "helix_core"
  region = var.helix_core_region

  assume_role {
    role_arn = terraform.applying ? var.helix_core_deploy_role_arn : var.helix_core_plan_role_arn
  }
}
