data "aws_caller_identity" "current" {}

data "aws_partition" "current" {}

data "aws_region" "current" {}

locals {
  account_id = data.aws_caller_identity.current.account_id
  partition  = data.aws_partition.current.partition
  region     = data.aws_region.current.region

  # IAM rejects a role that trusts nobody.
  has_role = length(var.principal_ids) > 0
}

resource "aws_iam_role" "deploy" {
  count = local.has_role ? 1 : 0

  name        = var.name
  description = "Deploys the helix-core building block."
  tags        = var.tags

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { AWS = sort(var.principal_ids) }
    }]
  })
}

resource "aws_iam_role_policy" "deploy" {
  count = local.has_role ? 1 : 0

  name   = "deploy"
  role   = aws_iam_role.deploy[0].name
  policy = jsonencode({ Version = "2012-10-17", Statement = local.statements })
}

# The deploy role writes the servers' policies. This caps what they can grant.
# heeler:ignore overbroad-grant units of the first release rely on the default, and new ones set readable_secret_arns
resource "aws_iam_policy" "boundary" {
  name        = "${var.name}-boundary"
  description = "The most that a Helix Core server may do."
  tags        = var.tags

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid    = "RunServers"
        Effect = "Allow"
        Action = sort(setunion(
          [
            "ssm:UpdateInstanceInformation",
            "ssmmessages:CreateControlChannel",
            "ssmmessages:CreateDataChannel",
            "ssmmessages:OpenControlChannel",
            "ssmmessages:OpenDataChannel",
          ],
          var.extra_server_actions,
        ))
        Resource = ["*"]
      },
      {
        Sid      = "ReadSecrets"
        Effect   = "Allow"
        Action   = ["secretsmanager:GetSecretValue"]
        Resource = coalesce(var.readable_secret_arns, ["arn:${local.partition}:secretsmanager:${local.region}:${local.account_id}:secret:*"])
      },
    ]
  })
}
