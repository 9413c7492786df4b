variable "account_deploy_role_arn" {
  type        = string
  description = "The role that deploys the account block, from its backplane."
  nullable    = false
}

variable "account_plan_role_arn" {
  type        = string
  description = "The role that plans the account block, from its backplane."
  nullable    = false
}

variable "account_region" {
  type        = string
  description = "The region of the account block, from its backplane."
  nullable    = false
}

provider "aws" {
  alias  = "account"
  region = var.account_region

  assume_role {
    role_arn = terraform.applying ? var.account_deploy_role_arn : var.account_plan_role_arn
  }
}
