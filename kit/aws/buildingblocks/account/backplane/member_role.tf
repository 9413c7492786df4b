# A new account has one role, an administrator's. This stack set adds a read-only one for plans, as the
# block cannot configure a provider for an account that does not exist yet.

locals {
  # What a plan of the hub's blocks reads: settings, but no object, log or secret.
  member_read_actions = [
    "autoscaling:Describe*",
    "ec2:Describe*",
    "ecs:Describe*",
    "ecs:ListTagsForResource",
    "elasticache:Describe*",
    "elasticache:ListTagsForResource",
    "elasticloadbalancing:Describe*",
    "iam:Get*",
    "iam:List*",
    "logs:DescribeLogGroups",
    "logs:ListTagsForResource",
    "s3:GetAccelerateConfiguration",
    "s3:GetBucket*",
    "s3:GetEncryptionConfiguration",
    "s3:GetLifecycleConfiguration",
    "s3:GetReplicationConfiguration",
    "s3:ListBucket",
    "s3:ListTagsForResource",
  ]

  read_member_accounts = merge(local.enter_member_accounts, {
    Sid      = "ReadMemberAccounts"
    Resource = ["arn:${local.partition}:iam::*:role/${local.plan_role_name}"]
  })
}

resource "aws_iam_role" "stack_set" {
  count = local.has_plan_role ? 1 : 0

  name        = "${substr(var.name, 0, 57)}-stacks"
  description = "Lets CloudFormation make the plan role in a tenant's account."
  tags        = var.tags

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { Service = "cloudformation.amazonaws.com" }
      Condition = { StringEquals = { "aws:SourceAccount" = local.account_id } }
    }]
  })
}

resource "aws_iam_role_policy" "stack_set" {
  count = local.has_plan_role ? 1 : 0

  name   = "enter"
  role   = aws_iam_role.stack_set[0].name
  policy = jsonencode({ Version = "2012-10-17", Statement = [local.enter_member_accounts] })
}

resource "aws_cloudformation_stack_set" "plan_role" {
  count = local.has_plan_role ? 1 : 0

  name                    = local.stack_set_name
  description             = "The read-only role through which plans see a tenant's account."
  administration_role_arn = aws_iam_role.stack_set[0].arn
  execution_role_name     = var.access_role_name
  capabilities            = ["CAPABILITY_NAMED_IAM"]
  tags                    = var.tags

  # Queues the operations of tenants that are deployed at the same time, which would otherwise be refused.
  managed_execution {
    active = true
  }

  template_body = jsonencode({
    Resources = {
      PlanRole = {
        Type = "AWS::IAM::Role"
        Properties = {
          RoleName    = local.plan_role_name
          Description = "Plans the blocks in this account, and changes nothing."
          AssumeRolePolicyDocument = {
            Version   = "2012-10-17"
            Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { AWS = [aws_iam_role.plan[0].arn] } }]
          }
          Policies = [{
            PolicyName = "plan"
            PolicyDocument = {
              Version   = "2012-10-17"
              Statement = [{ Effect = "Allow", Action = sort(setunion(local.member_read_actions, var.extra_plan_actions)), Resource = ["*"] }]
            }
          }]
        }
      }
    }
  })

  depends_on = [aws_iam_role_policy.stack_set]
}
