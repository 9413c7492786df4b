locals {
  has_plan_subjects = local.has_oidc ? length(var.oidc.plan_subjects) > 0 : false
  trust_planners    = [for statement in local.trust_subjects.plan : statement if local.has_plan_subjects]
}

# A plan runs a pull request's code, so this role writes nothing, not even a lock.
resource "aws_iam_role" "plan" {
  name        = "${var.name}-plan"
  description = "Plans the tenants of ${var.name}, and changes nothing."
  tags        = var.tags

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = concat(local.trust_people, local.trust_planners, local.has_people || local.has_plan_subjects ? [] : [local.trust_nobody])
  })
}

resource "aws_iam_role_policy" "plan" {
  name = "plan"
  role = aws_iam_role.plan.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = concat(
      [
        {
          Sid      = "ReadState"
          Effect   = "Allow"
          Action   = ["s3:ListBucket", "s3:GetObject"]
          Resource = local.state_resources
        },
        {
          Sid      = "AssumePlanRoles"
          Effect   = "Allow"
          Action   = ["sts:AssumeRole"]
          Resource = ["arn:${data.aws_partition.current.partition}:iam::*:role/${var.name}-*-plan"]
        },
      ],
      var.automation_deploys_backplanes ? [] : [local.hide_bootstrap_state],
      local.has_own_key ? [{
        Sid      = "UseStateKey"
        Effect   = "Allow"
        Action   = ["kms:Decrypt"]
        Resource = [var.kms_key_arn]
      }] : [],
    )
  })
}
