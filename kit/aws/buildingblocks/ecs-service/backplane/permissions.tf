locals {
  iam  = "arn:${local.partition}:iam::${local.account_id}"
  here = "${local.region}:${local.account_id}"

  # The block gives this prefix, or this tag, to what it makes.
  owned_names = "fargate-service-*"
  is_owned    = { StringEquals = { "aws:ResourceTag/building-block" = "ecs-service" } }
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
        "acm:DescribeCertificate", # AWS checks a listener's certificate.
        "ec2:CreateSecurityGroup",
        "ec2:Describe*",
        "ec2:GetSecurityGroupsForVpc", # AWS checks a new balancer's groups.
        "ecs:CreateCluster",
        "ecs:CreateService",
        "ecs:Describe*",
        "ecs:ListTagsForResource",
        "ecs:RegisterTaskDefinition",
        "elasticache:Describe*", # For Redis.
        "elasticloadbalancing:CreateLoadBalancer",
        "elasticloadbalancing:CreateTargetGroup",
        "elasticloadbalancing:Describe*",
        "logs:DescribeLogGroups",
      ]
      Resource  = ["*"]
      Condition = { StringEquals = { "aws:RequestedRegion" = local.region } }
    },
    {
      Sid       = "TagNewGroups"
      Effect    = "Allow"
      Action    = ["ec2:CreateTags"]
      Resource  = ["*"]
      Condition = { StringEquals = { "ec2:CreateAction" = ["CreateSecurityGroup"] } }
    },
    {
      Sid       = "TagNewServices"
      Effect    = "Allow"
      Action    = ["ecs:TagResource"]
      Resource  = ["*"]
      Condition = { StringEquals = { "ecs:CreateAction" = ["CreateCluster", "CreateService", "RegisterTaskDefinition"] } }
    },
    {
      Sid       = "TagNewBalancers"
      Effect    = "Allow"
      Action    = ["elasticloadbalancing:AddTags"]
      Resource  = ["*"]
      Condition = { StringEquals = { "elasticloadbalancing:CreateAction" = ["CreateListener", "CreateLoadBalancer", "CreateTargetGroup"] } }
    },
    {
      Sid    = "ChangeOwnResources"
      Effect = "Allow"
      Action = concat(local.rule_actions, [
        "ec2:DeleteSecurityGroup",
        "ecs:DeleteCluster",
        "ecs:DeleteService",
        "ecs:TagResource",
        "ecs:UntagResource",
        "ecs:UpdateCluster", # Undoes a change by hand.
        "ecs:UpdateService",
        "elasticloadbalancing:AddTags",
        "elasticloadbalancing:CreateListener",
        "elasticloadbalancing:DeleteListener",
        "elasticloadbalancing:DeleteLoadBalancer",
        "elasticloadbalancing:DeleteTargetGroup",
        "elasticloadbalancing:ModifyListener",           # For a new certificate or target group.
        "elasticloadbalancing:ModifyListenerAttributes", # Undoes a change by hand.
        "elasticloadbalancing:ModifyLoadBalancerAttributes",
        "elasticloadbalancing:ModifyTargetGroup",
        "elasticloadbalancing:ModifyTargetGroupAttributes",
        "elasticloadbalancing:RemoveTags",
        "elasticloadbalancing:SetSecurityGroups", # Undoes a change by hand.
        "elasticloadbalancing:SetSubnets",        # For new subnets.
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
      Sid    = "ManageRedis"
      Effect = "Allow"
      Action = [
        "elasticache:AddTagsToResource",      # For Redis.
        "elasticache:CreateCacheCluster",     # For Redis.
        "elasticache:CreateCacheSubnetGroup", # For Redis.
        "elasticache:DeleteCacheCluster",     # For Redis.
        "elasticache:DeleteCacheSubnetGroup", # For Redis.
        "elasticache:ListTagsForResource",    # For Redis.
        "elasticache:ModifyCacheCluster",     # For Redis.
        "elasticache:ModifyCacheSubnetGroup", # For Redis.
        "elasticache:RemoveTagsFromResource", # For Redis.
      ]
      Resource = [
        "arn:${local.partition}:elasticache:${local.here}:cluster:${local.owned_names}",
        "arn:${local.partition}:elasticache:${local.here}:parametergroup:*",
        "arn:${local.partition}:elasticache:${local.here}:subnetgroup:${local.owned_names}",
      ]
    },
    {
      Sid    = "ManageLogGroups"
      Effect = "Allow"
      Action = [
        "logs:CreateLogGroup",
        "logs:DeleteLogGroup",
        "logs:ListTagsForResource",
        "logs:PutRetentionPolicy",
        "logs:TagLogGroup", # The older name of TagResource.
        "logs:TagResource",
        "logs:UntagResource",
      ]
      Resource = ["arn:${local.partition}:logs:${local.here}:log-group:/ecs/fargate-service/*"]
    },
    {
      Sid    = "ManageLogBuckets"
      Effect = "Allow"
      Action = [
        "s3:CreateBucket",
        "s3:DeleteBucket",
        "s3:DeleteBucketPolicy",
        "s3:DeleteObject",        # Empties the bucket, under debug.
        "s3:DeleteObjectVersion", # The same.
        "s3:GetAccelerateConfiguration",
        "s3:GetBucket*",
        "s3:GetEncryptionConfiguration",
        "s3:GetLifecycleConfiguration",
        "s3:GetReplicationConfiguration",
        "s3:ListBucket",
        "s3:ListBucketVersions", # Empties the bucket, under debug.
        "s3:ListTagsForResource",
        "s3:PutBucketPolicy",
        "s3:PutBucketPublicAccessBlock",
        "s3:PutBucketTagging", # The provider's fallback for TagResource.
        "s3:PutLifecycleConfiguration",
        "s3:TagResource",
        "s3:UntagResource", # For a tag that is removed.
      ]
      Resource = ["arn:${local.partition}:s3:::${local.owned_names}"]
    },
    {
      Sid       = "LinkServices"
      Effect    = "Allow"
      Action    = ["iam:CreateServiceLinkedRole"] # AWS makes them with an account's first use of each service.
      Resource  = ["${local.iam}:role/aws-service-role/*"]
      Condition = { StringEquals = { "iam:AWSServiceName" = ["ecs.amazonaws.com", "elasticache.amazonaws.com", "elasticloadbalancing.amazonaws.com"] } }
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
      Condition = { StringEquals = { "iam:PassedToService" = "ecs-tasks.amazonaws.com" } }
    },
  ]
}
