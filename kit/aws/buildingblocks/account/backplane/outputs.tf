output "deploy_role_arn" {
  description = "The role that deploys the block, or null if there are no principals."
  value       = one(aws_iam_role.deploy[*].arn)
}

output "plan_role_arn" {
  description = "The role that plans the block. Without plan_principal_ids it is the deploy role."
  value       = one(local.has_plan_role ? aws_iam_role.plan[*].arn : aws_iam_role.deploy[*].arn)
}

output "entry_role_arn" {
  description = "The role from which other blocks enter a tenant's account, or null if there are no principals."
  value       = one(aws_iam_role.deploy[*].arn)
}

output "plan_entry_role_arn" {
  description = "The role from which the plans of other blocks enter a tenant's account. Without plan_principal_ids it is the deploy role."
  value       = one(local.has_plan_role ? aws_iam_role.plan[*].arn : aws_iam_role.deploy[*].arn)
}

output "plan_access" {
  description = "The stack set that makes a read-only role in each account, as the block takes it. It is enabled if there are plan_principal_ids."
  value = {
    enabled        = local.has_plan_role
    stack_set_name = local.has_plan_role ? aws_cloudformation_stack_set.plan_role[0].name : local.stack_set_name
    role_name      = local.plan_role_name
  }
}

output "tenant_parent_ids" {
  description = "The units, or the root, that hold tenants' accounts. Empty means anywhere in the organization."
  value       = var.tenant_parent_ids
}

output "region" {
  description = "The region of IAM Identity Center, which the block's provider must use."
  value       = local.region
}

output "identity_center" {
  description = "The Identity Center instance and the permission set of each role, as the block takes them."
  value       = { instance_arn = local.instance_arn, permission_set_arns = local.permission_set_arns }
}

output "access_role_name" {
  description = "The role through which the management account enters each new account."
  value       = var.access_role_name
}

output "config_tf" {
  description = "Provider settings for running the block on its own. It has no backend and no credentials."
  sensitive   = true
  value       = <<-EOT
    provider "aws" {
      region              = ${jsonencode(local.region)}
      allowed_account_ids = [${jsonencode(local.account_id)}]
    %{for expression in local.role_expressions}
      assume_role {
        role_arn = ${expression}
      }
    %{endfor}}
  EOT
}
