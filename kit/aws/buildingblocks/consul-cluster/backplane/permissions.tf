locals {
  ec2 = "arn:${local.partition}:ec2:${local.region}:${local.account_id}"
  iam = "arn:${local.partition}:iam::${local.account_id}"

  # The block gives this prefix, and the tag below, to what it makes.
  owned_names  = "consul-server-*"
  server_roles = ["${local.iam}:role/${local.owned_names}"]

  rule_actions = [
    "ec2:AuthorizeSecurityGroupEgress",
    "ec2:AuthorizeSecurityGroupIngress",
    "ec2:CreateTags",
    "ec2:DeleteTags",
    "ec2:ModifySecurityGroupRules", # For a rule's new port or peer.
    "ec2:RevokeSecurityGroupEgress",
    "ec2:RevokeSecurityGroupIngress",
  ]

  statements = [
    {
      Sid    = "DescribeAndCreate"
      Effect = "Allow"
      Action = [
        "autoscaling:Describe*",
        "ec2:CreateLaunchTemplate",
        "ec2:CreateSecurityGroup",
        "ec2:Describe*",
        "ec2:RunInstances", # Auto Scaling checks that its caller may run the template.
      ]
      Resource  = ["*"]
      Condition = { StringEquals = { "aws:RequestedRegion" = local.region } }
    },
    {
      # The block names no snapshot, and a disk made from one would show its data.
      Sid      = "SpareSnapshots"
      Effect   = "Deny"
      Action   = ["ec2:RunInstances"]
      Resource = ["arn:${local.partition}:ec2:*::snapshot/*"]
    },
    {
      Sid       = "TagWhileCreating"
      Effect    = "Allow"
      Action    = ["ec2:CreateTags"]
      Resource  = ["${local.ec2}:*"]
      Condition = { StringEquals = { "ec2:CreateAction" = ["CreateLaunchTemplate", "CreateSecurityGroup", "RunInstances"] } }
    },
    {
      Sid    = "ChangeOwnGroupsAndTemplates"
      Effect = "Allow"
      Action = concat(local.rule_actions, [
        "ec2:CreateLaunchTemplateVersion",
        "ec2:DeleteLaunchTemplate",
        "ec2:DeleteSecurityGroup",
        "ec2:ModifyLaunchTemplate", # Sets a template's default version.
      ])
      Resource  = ["${local.ec2}:launch-template/*", "${local.ec2}:security-group/*"]
      Condition = { StringEquals = { "aws:ResourceTag/building-block" = "consul-cluster" } }
    },
    {
      # Changing a rule also takes the right to its group, above.
      Sid      = "ChangeRules"
      Effect   = "Allow"
      Action   = local.rule_actions
      Resource = ["${local.ec2}:security-group-rule/*"]
    },
    {
      Sid    = "ManageAutoScalingGroups"
      Effect = "Allow"
      Action = [
        "autoscaling:CreateAutoScalingGroup",
        "autoscaling:CreateOrUpdateTags",
        "autoscaling:DeleteAutoScalingGroup",
        "autoscaling:DeleteTags",
        "autoscaling:SetInstanceProtection", # Lets a destroy end servers that were protected by hand.
        "autoscaling:UpdateAutoScalingGroup",
      ]
      Resource = ["arn:${local.partition}:autoscaling:${local.region}:${local.account_id}:autoScalingGroup:*:autoScalingGroupName/${local.owned_names}"]
    },
    {
      Sid       = "LinkAutoScaling"
      Effect    = "Allow"
      Action    = ["iam:CreateServiceLinkedRole"] # AWS makes it with an account's first group.
      Resource  = ["${local.iam}:role/aws-service-role/autoscaling.amazonaws.com/*"]
      Condition = { StringEquals = { "iam:AWSServiceName" = "autoscaling.amazonaws.com" } }
    },
    {
      Sid    = "GrantWithinTheBoundary"
      Effect = "Allow"
      Action = [
        "iam:AttachRolePolicy", # For a tenant's own policy on the block's roles.
        "iam:CreateRole",
        "iam:DeleteRolePolicy",
        "iam:DetachRolePolicy",           # The same.
        "iam:PutRolePermissionsBoundary", # Puts back a boundary that was removed by hand.
        "iam:PutRolePolicy",
      ]
      Resource  = local.server_roles
      Condition = { StringEquals = { "iam:PermissionsBoundary" = aws_iam_policy.boundary.arn } }
    },
    {
      Sid    = "ManageServerRoles"
      Effect = "Allow"
      Action = [
        "iam:DeleteRole",
        "iam:GetRole",
        "iam:GetRolePolicy",
        "iam:ListAttachedRolePolicies",
        "iam:ListInstanceProfilesForRole",
        "iam:ListRolePolicies",
        "iam:TagRole",
        "iam:UntagRole",
      ]
      Resource = local.server_roles
    },
    {
      Sid    = "ManageProfiles"
      Effect = "Allow"
      Action = [
        "iam:AddRoleToInstanceProfile",
        "iam:CreateInstanceProfile",
        "iam:DeleteInstanceProfile",
        "iam:GetInstanceProfile",
        "iam:RemoveRoleFromInstanceProfile",
        "iam:TagInstanceProfile",
        "iam:UntagInstanceProfile",
      ]
      Resource = ["${local.iam}:instance-profile/${local.owned_names}"]
    },
    {
      Sid       = "PassServerRoles"
      Effect    = "Allow"
      Action    = ["iam:PassRole"]
      Resource  = concat(local.server_roles, values(var.existing_role_arns))
      Condition = { StringEquals = { "iam:PassedToService" = "ec2.amazonaws.com" } }
    },
  ]
}
