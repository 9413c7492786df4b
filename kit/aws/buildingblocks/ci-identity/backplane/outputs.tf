output "deploy_role_arn" {
  description = "The role that deploys the block, or null if there are no principals."
  value       = one(aws_iam_role.deploy[*].arn)
}

output "plan_role_arn" {
  description = "The role that plans the block. Without plan_principal_ids it is the deploy role."
  value       = one(local.has_plan_role ? aws_iam_role.plan[*].arn : aws_iam_role.deploy[*].arn)
}

output "region" {
  description = "The region for the block's provider."
  value       = local.region
}

output "session_policy" {
  description = "The most that the block may do in a tenant's own account."
  value       = jsonencode({ Version = "2012-10-17", Statement = local.grants.tenant })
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
