locals {
  issuer_name  = trimprefix(var.issuer, "https://")
  provider_arn = var.existing_provider == null ? aws_iam_openid_connect_provider.this[0].arn : var.existing_provider.arn
}

resource "aws_iam_openid_connect_provider" "this" {
  count = var.existing_provider == null ? 1 : 0

  url            = var.issuer
  client_id_list = [var.audience]
  tags           = var.tags
}

resource "aws_iam_role" "this" {
  name        = "ci-${var.identity_name}"
  description = "The tenant's own pipeline."
  tags        = var.tags

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRoleWithWebIdentity"
      Principal = { Federated = local.provider_arn }
      Condition = {
        StringEquals = {
          "${local.issuer_name}:aud" = var.audience
          "${local.issuer_name}:sub" = sort(var.subjects)
        }
      }
    }]
  })
}

resource "aws_iam_role_policy_attachment" "this" {
  for_each = var.roles

  role       = aws_iam_role.this.name
  policy_arn = each.value
}
