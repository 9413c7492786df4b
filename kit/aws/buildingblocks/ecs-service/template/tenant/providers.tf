variable "ecs_service_deploy_role_arn" {
  type        = string
  description = "The role that deploys the ecs-service block, from its backplane."
  nullable    = false
}

variable "ecs_service_plan_role_arn" {
  type        = string
  description = "The role that plans the ecs-service block, from its backplane."
  nullable    = false
}

variable "ecs_service_region" {
  type        = string
  description = "The region of the ecs-service block, from its backplane."
  nullable    = false
}

provider "aws" {
  alias  = "ecs_service"
  region = var.ecs_service_region

  assume_role {
    role_arn = terraform.applying ? var.ecs_service_deploy_role_arn : var.ecs_service_plan_role_arn
  }
}
