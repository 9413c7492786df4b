locals {
  iam  = "arn:${local.partition}:iam::${local.account_id}"
  here = "${local.region}:${local.account_id}"

  # The block gives this prefix, or this tag, to what it makes.
  owned_names = "helix-server-*"
  is_owned    = { StringEquals = { "aws:ResourceTag/building-block" = "helix-core" } }
  owned_roles = ["${local.iam}:role/${local.owned_names}"]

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
        "ec2:AllocateAddress",
        "ec2:CreateSecurityGroup",
        "ec2:CreateVolume",
        "ec2:Describe*",
        "ec2:RunInstances",
        "elasticloadbalancing:CreateTargetGroup",
        "elasticloadbalancing:Describe*",
      ]
      Resource  = ["*"]
      Condition = { StringEquals = { "aws:RequestedRegion" = local.region } }
    },
    {
      # The block names no snapshot, and a disk made from one would show its data.
      Sid      = "SpareSnapshots"
      Effect   = "Deny"
      Action   = ["ec2:CreateVolume", "ec2:RunInstances"]
      Resource = ["arn:${local.partition}:ec2:*::snapshot/*"]
    },
    {
      Sid       = "TagWhileCreating"
      Effect    = "Allow"
      Action    = ["ec2:CreateTags"]
      Resource  = ["*"]
      Condition = { StringEquals = { "ec2:CreateAction" = ["AllocateAddress", "CreateSecurityGroup", "CreateSnapshot", "CreateVolume", "RunInstances"] } }
    },
    {
      Sid       = "TagNewTargetGroups"
      Effect    = "Allow"
      Action    = ["elasticloadbalancing:AddTags"]
      Resource  = ["*"]
      Condition = { StringEquals = { "elasticloadbalancing:CreateAction" = ["CreateTargetGroup"] } }
    },
    {
      Sid    = "ChangeOwnResources"
      Effect = "Allow"
      Action = concat(local.rule_actions, [
        "ec2:AssociateAddress",
        "ec2:AssociateIamInstanceProfile", # Undoes a change by hand.
        "ec2:AttachVolume",
        "ec2:CreateSnapshot",
        "ec2:DeleteSecurityGroup",
        "ec2:DeleteVolume",
        "ec2:DetachVolume",
        "ec2:DisassociateAddress",
        "ec2:ModifyInstanceAttribute",       # For a new instance_type.
        "ec2:ModifyInstanceMetadataOptions", # Undoes a change by hand.
        "ec2:ReleaseAddress",
        "ec2:ReplaceIamInstanceProfileAssociation", # For a new profile.
        "ec2:StartInstances",                       # For a new instance_type.
        "ec2:StopInstances",
        "ec2:TerminateInstances",
        "elasticloadbalancing:AddTags",
        "elasticloadbalancing:DeleteTargetGroup",
        "elasticloadbalancing:DeregisterTargets",
        "elasticloadbalancing:ModifyTargetGroup", # Undoes a change by hand.
        "elasticloadbalancing:ModifyTargetGroupAttributes",
        "elasticloadbalancing:RegisterTargets",
        "elasticloadbalancing:RemoveTags",
      ])
      Resource  = ["*"]
      Condition = local.is_owned
    },
    {
      # Changing a rule also takes the right to its group, above.
      Sid      = "ChangeRules"
      Effect   = "Allow"
      Action   = local.rule_actions
      Resource = ["arn:${local.partition}:ec2:${local.here}:security-group-rule/*"]
    },
    {
      # These also take the right to the address or the volume, above.
      Sid    = "UseUntaggedParts"
      Effect = "Allow"
      Action = ["ec2:AssociateAddress", "ec2:CreateSnapshot", "ec2:DisassociateAddress"]
      Resource = [
        "arn:${local.partition}:ec2:${local.here}:network-interface/*",
        "arn:${local.partition}:ec2:${local.region}::snapshot/*",
      ]
    },
    {
      # A root disk has no tag to go by.
      Sid      = "GrowVolumes"
      Effect   = "Allow"
      Action   = ["ec2:ModifyVolume"]
      Resource = ["arn:${local.partition}:ec2:${local.here}:volume/*"]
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
      Resource  = local.owned_roles
      Condition = { StringEquals = { "iam:PermissionsBoundary" = aws_iam_policy.boundary.arn } }
    },
    {
      Sid    = "ManageRoles"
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
      Resource = local.owned_roles
    },
    {
      Sid       = "PassRoles"
      Effect    = "Allow"
      Action    = ["iam:PassRole"]
      Resource  = concat(local.owned_roles, values(var.existing_role_arns))
      Condition = { StringEquals = { "iam:PassedToService" = "ec2.amazonaws.com" } }
    },
  ]
}
