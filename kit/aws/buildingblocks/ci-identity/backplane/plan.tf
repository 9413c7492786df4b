locals {
  has_plan_role  = local.has_role && length(var.plan_principal_ids) > 0
  plan_role_name = "${substr(var.name, 0, 59)}-plan"

  # The deploy role's grants, without each action that writes.
  read_statements = [
    for statement in [
      for statement in local.statements :
      merge(statement, { Action = [for action in statement.Action : action if can(regex(":(Describe|Get|List|View)", action))] })
    ] : statement if length(statement.Action) > 0
  ]

  # A saved plan freezes variables and data, but not terraform.applying.
  role_expressions = [
    for arn in aws_iam_role.deploy[*].arn :
    local.has_plan_role ? "terraform.applying ? ${jsonencode(arn)} : ${jsonencode(aws_iam_role.plan[0].arn)}" : jsonencode(arn)
  ]
}

resource "aws_iam_role" "plan" {
  count = local.has_plan_role ? 1 : 0

  name        = local.plan_role_name
  description = "Plans the ci-identity building block, and changes nothing."
  tags        = var.tags

  # Whoever applies must plan first.
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { AWS = sort(setunion(var.principal_ids, var.plan_principal_ids)) }
    }]
  })
}

resource "aws_iam_role_policy" "plan" {
  count = local.has_plan_role ? 1 : 0

  name   = "plan"
  role   = aws_iam_role.plan[0].name
  policy = jsonencode({ Version = "2012-10-17", Statement = local.read_statements })
}
