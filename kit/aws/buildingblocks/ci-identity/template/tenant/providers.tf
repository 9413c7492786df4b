variable "ci_identity_deploy_role_arn" {
  type        = string
  description = "The role that deploys the ci-identity block, from its backplane."
  nullable    = false
}

variable "ci_identity_plan_role_arn" {
  type        = string
  description = "The role that plans the ci-identity block, from its backplane."
  nullable    = false
}

variable "ci_identity_region" {
  type        = string
  description = "The region of the ci-identity block, from its backplane."
  nullable    = false
}

provider "aws" {
  alias  = "ci_identity"
  region = var.ci_identity_region

  assume_role {
    role_arn = terraform.applying ? var.ci_identity_deploy_role_arn : var.ci_identity_plan_role_arn
  }
}
