output "deploy_role_arn" {
  description = "The role that deploys the block, or null if there are no principals."
  value       = one(aws_iam_role.deploy[*].arn)
}

output "plan_role_arn" {
  description = "The role that plans the block. Without plan_principal_ids it is the deploy role."
  value       = one(local.has_plan_role ? aws_iam_role.plan[*].arn : aws_iam_role.deploy[*].arn)
}

output "region" {
  description = "The region in which networks are made."
  value       = local.region
}

output "permissions_boundary_arn" {
  description = "The boundary that the deploy role must put on each role that it makes."
  value       = aws_iam_policy.boundary.arn
}

output "session_policy" {
  description = "A policy that confines the block to the deploy role's services, region and names, for its sessions in a tenant's own account."

  # A session's policy takes 2,048 characters, too few to list each action.
  value = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = sort(setsubtract([for action in flatten(local.statements[*].Action) : "${split(":", action)[0]}:*"], ["iam:*"]))
        Resource  = "*"
        Condition = { StringEquals = { "aws:RequestedRegion" = local.region } }
      },
      {
        Effect   = "Allow"
        Action   = ["iam:*"]
        Resource = ["arn:${local.partition}:iam::*:role/${local.owned_names}"]
      },
      {
        Effect    = "Allow"
        Action    = ["iam:PassRole"]
        Resource  = "*"
        Condition = { StringEquals = { "iam:PassedToService" = "vpc-flow-logs.amazonaws.com" } }
      },
    ]
  })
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
