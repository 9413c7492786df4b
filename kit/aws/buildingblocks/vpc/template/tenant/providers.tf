variable "vpc_deploy_role_arn" {
  type        = string
  description = "The role that deploys the vpc block, from its backplane."
  nullable    = false
}

variable "vpc_plan_role_arn" {
  type        = string
  description = "The role that plans the vpc block, from its backplane."
  nullable    = false
}

variable "vpc_region" {
  type        = string
  description = "The region of the vpc block, from its backplane."
  nullable    = false
}

provider "aws" {
  alias  = "vpc"
  region = var.vpc_region

  assume_role {
    role_arn = terraform.applying ? var.vpc_deploy_role_arn : var.vpc_plan_role_arn
  }
}
