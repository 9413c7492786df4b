# Turns a session's ARN into that of its role.
data "aws_iam_session_context" "current" {
  arn = data.aws_caller_identity.current.arn
}

# Recorded once, so that trust does not pass to whoever applies next.
resource "terraform_data" "operator" {
  count = var.trust_operator ? 1 : 0

  input = data.aws_iam_session_context.current.issuer_arn

  lifecycle {
    ignore_changes = [input]
  }
}

locals {
  operator_ids = terraform_data.operator[*].input
  people       = sort(setunion(var.principal_ids, local.operator_ids))
  has_people   = var.trust_operator || local.has_team

  has_oidc              = var.oidc != null
  creates_oidc_provider = local.has_oidc ? var.oidc.existing_provider == null : false
  oidc_issuer           = local.has_oidc ? trimprefix(var.oidc.url, "https://") : null

  trust_people = local.has_people ? [{
    Sid       = "People"
    Effect    = "Allow"
    Action    = "sts:AssumeRole"
    Principal = { AWS = local.people }
  }] : []

  trust_subjects = {
    for job, subjects in { apply = try(var.oidc.subjects, []), plan = try(var.oidc.plan_subjects, []) } : job => local.has_oidc ? [{
      Sid    = "Pipeline"
      Effect = "Allow"
      Action = "sts:AssumeRoleWithWebIdentity"
      Principal = {
        Federated = local.creates_oidc_provider ? aws_iam_openid_connect_provider.pipeline[0].arn : var.oidc.existing_provider.arn
      }
      Condition = {
        StringEquals = { "${local.oidc_issuer}:aud" = var.oidc.audience }
        StringLike   = { "${local.oidc_issuer}:sub" = sort(subjects) }
      }
    }] : []
  }

  # IAM rejects a trust policy with no statement.
  trust_nobody = {
    Sid       = "Nobody"
    Effect    = "Deny"
    Action    = "sts:AssumeRole"
    Principal = { AWS = "*" }
  }

  # Backplanes take their principals from the bootstrap's state, and tenants their roles from a backplane's.
  # Each pattern also covers the state's lock.
  bootstrap_state = "${aws_s3_bucket.state.arn}/bootstrap.tfstate*"
  shared_states   = [for key in ["organization", "buildingblocks/*/backplane"] : "${aws_s3_bucket.state.arn}/${key}.tfstate*"]

  # A tenant reads the outputs of its backplanes, but nothing of the bootstrap.
  hide_bootstrap_state = {
    Sid      = "HideBootstrapState"
    Effect   = "Deny"
    Action   = ["s3:GetObject*"]
    Resource = [local.bootstrap_state]
  }
}

resource "aws_iam_openid_connect_provider" "pipeline" {
  count = local.creates_oidc_provider ? 1 : 0

  url            = var.oidc.url
  client_id_list = [var.oidc.audience]
  tags           = var.tags
}

resource "aws_iam_role" "automation" {
  name        = "${var.name}-automation"
  description = "Deploys the tenants of ${var.name}."
  tags        = var.tags

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = concat(local.trust_people, local.trust_subjects.apply, local.has_people || local.has_oidc ? [] : [local.trust_nobody])
  })
}

resource "aws_iam_role_policy" "automation" {
  name = "deploy"
  role = aws_iam_role.automation.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = concat(
      [
        {
          Sid      = "UseState"
          Effect   = "Allow"
          Action   = local.state_actions
          Resource = local.state_resources
        },
        {
          Sid      = "SparePlatformState"
          Effect   = "Deny"
          Action   = ["s3:DeleteObject*", "s3:PutObject*"]
          Resource = concat([local.bootstrap_state], var.automation_deploys_backplanes ? [] : local.shared_states)
        },
        {
          # In any account, as a backplane may be deployed to a member. Each role must also trust this one.
          Sid      = "AssumeDeployRoles"
          Effect   = "Allow"
          Action   = ["sts:AssumeRole"]
          Resource = ["arn:${data.aws_partition.current.partition}:iam::*:role/${var.name}-*"]
        },
      ],
      var.automation_deploys_backplanes ? [] : [local.hide_bootstrap_state],
      local.has_own_key ? [{
        Sid      = "UseStateKey"
        Effect   = "Allow"
        Action   = ["kms:Decrypt", "kms:Encrypt", "kms:GenerateDataKey"]
        Resource = [var.kms_key_arn]
      }] : [],
    )
  })
}

resource "aws_iam_role_policy_attachment" "automation" {
  for_each = var.automation_policy_arns

  role       = aws_iam_role.automation.name
  policy_arn = each.value
}
