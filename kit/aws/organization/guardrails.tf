locals {
  # Calls to these go to one region, wherever their resources are.
  global_actions = [
    "account:*",
    "budgets:*",
    "ce:*",
    "cloudfront:*",
    "globalaccelerator:*",
    "health:*",
    "iam:*",
    "organizations:*",
    "route53:*",
    "route53domains:*",
    "s3:GetAccountPublicAccessBlock",
    "s3:ListAllMyBuckets",
    "s3:PutAccountPublicAccessBlock",
    "shield:*",
    "sts:*",
    "support:*",
    "trustedadvisor:*",
  ]

  guardrails = [
    {
      Sid      = "StayInTheOrganization"
      Effect   = "Deny"
      Action   = ["account:CloseAccount", "organizations:LeaveOrganization"]
      Resource = "*"
    },
    {
      # The management account's own root sessions stay, as only they can unlock a bucket or a queue.
      Sid      = "NoRootUser"
      Effect   = "Deny"
      Action   = ["*"]
      Resource = "*"
      Condition = {
        ArnLike = { "aws:PrincipalArn" = "arn:${local.partition}:iam::*:root" }
        Null    = { "aws:AssumedRoot" = "true" }
      }
    },
    {
      Sid      = "NoLastingKeys"
      Effect   = "Deny"
      Action   = ["iam:CreateAccessKey", "iam:CreateLoginProfile"]
      Resource = "arn:${local.partition}:iam::*:user/*"
    },
  ]

  region_guardrails = length(var.allowed_regions) == 0 ? [] : [{
    Sid       = "OnlyAllowedRegions"
    Effect    = "Deny"
    NotAction = local.global_actions
    Resource  = "*"
    Condition = { StringNotEquals = { "aws:RequestedRegion" = sort(var.allowed_regions) } }
  }]
}

resource "aws_organizations_policy" "guardrails" {
  name        = "${var.name}-guardrails"
  description = "What no account below ${var.name} may do."
  type        = "SERVICE_CONTROL_POLICY"
  content     = jsonencode({ Version = "2012-10-17", Statement = concat(local.guardrails, local.region_guardrails) })
  tags        = var.tags

  lifecycle {
    precondition {
      condition     = contains(local.organization.enabled_policy_types, "SERVICE_CONTROL_POLICY")
      error_message = "Turn service control policies on first: aws organizations enable-policy-type --root-id ${local.organization.roots[0].id} --policy-type SERVICE_CONTROL_POLICY"
    }
  }
}

# Not on the root, so that accounts which are there already go on as before.
resource "aws_organizations_policy_attachment" "guardrails" {
  policy_id = aws_organizations_policy.guardrails.id
  target_id = aws_organizations_organizational_unit.top.id
}
