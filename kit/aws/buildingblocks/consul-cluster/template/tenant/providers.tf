variable "consul_cluster_deploy_role_arn" {
  type        = string
  description = "The role that deploys the consul-cluster block, from its backplane."
  nullable    = false
}

variable "consul_cluster_plan_role_arn" {
  type        = string
  description = "The role that plans the consul-cluster block, from its backplane."
  nullable    = false
}

variable "consul_cluster_region" {
  type        = string
  description = "The region of the consul-cluster block, from its backplane."
  nullable    = false
}

provider "aws" {
  alias  = "consul_cluster"
  region = var.consul_cluster_region

  assume_role {
    role_arn = terraform.applying ? var.consul_cluster_deploy_role_arn : var.consul_cluster_plan_role_arn
  }
}
