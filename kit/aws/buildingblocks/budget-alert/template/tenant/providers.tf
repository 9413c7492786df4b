variable "budget_alert_deploy_role_arn" {
  type        = string
  description = "The role that deploys the budget-alert block, from its backplane."
  nullable    = false
}

variable "budget_alert_plan_role_arn" {
  type        = string
  description = "The role that plans the budget-alert block, from its backplane."
  nullable    = false
}

variable "budget_alert_region" {
  type        = string
  description = "The region of the budget-alert block, from its backplane."
  nullable    = false
}

provider "aws" {
  alias  = "budget_alert"
  region = var.budget_alert_region

  assume_role {
    role_arn = terraform.applying ? var.budget_alert_deploy_role_arn : var.budget_alert_plan_role_arn
  }
}
