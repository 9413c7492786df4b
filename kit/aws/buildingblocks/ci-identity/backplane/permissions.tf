locals {
  iam       = "arn:${local.partition}:iam"
  providers = "${local.iam}::*:oidc-provider"

  # An identity can be assumed from outside, so one in the platform's own account may only look around.
  attachable = {
    platform = ["job-function/ViewOnlyAccess"]
    tenant   = sort(setunion(var.tenant_policy_names, ["job-function/ViewOnlyAccess"]))
  }

  grants = {
    for account, policy_names in local.attachable : account => [
      {
        Sid    = "ManageRoles"
        Effect = "Allow"
        Action = [
          "iam:CreateRole",
          "iam:DeleteRole",
          "iam:DetachRolePolicy",
          "iam:GetRole",
          "iam:ListAttachedRolePolicies",
          "iam:ListInstanceProfilesForRole",
          "iam:ListRolePolicies",
          "iam:TagRole",
          "iam:UntagRole",
          "iam:UpdateAssumeRolePolicy",
        ]
        Resource = ["${local.iam}::*:role/ci-*"]
      },
      {
        Sid       = "AttachAllowedPolicies"
        Effect    = "Allow"
        Action    = ["iam:AttachRolePolicy"]
        Resource  = ["${local.iam}::*:role/ci-*"]
        Condition = { ArnEquals = { "iam:PolicyARN" = [for name in policy_names : "${local.iam}::aws:policy/${name}"] } }
      },
      {
        Sid    = "ManageProviders"
        Effect = "Allow"
        Action = [
          "iam:AddClientIDToOpenIDConnectProvider",
          "iam:CreateOpenIDConnectProvider",
          "iam:DeleteOpenIDConnectProvider",
          "iam:GetOpenIDConnectProvider",
          "iam:RemoveClientIDFromOpenIDConnectProvider",
          "iam:TagOpenIDConnectProvider",
          "iam:UntagOpenIDConnectProvider",
        ]
        Resource = ["${local.providers}/*"]
      },
    ]
  }

  statements = concat(local.grants.platform, [
    for issuer in var.protected_issuers : {
      Effect   = "Deny"
      Action   = ["iam:AddClientIDToOpenIDConnectProvider", "iam:DeleteOpenIDConnectProvider", "iam:RemoveClientIDFromOpenIDConnectProvider"]
      Resource = ["${local.providers}/${trimprefix(issuer, "https://")}"]
    }
  ])
}
