locals {
  ec2 = "arn:${local.partition}:ec2:${local.region}:${local.account_id}"

  # The block gives this prefix, or the tag below, to what it makes.
  owned_names      = "vpc-flow-logs-*"
  owned_roles      = ["arn:${local.partition}:iam::${local.account_id}:role/${local.owned_names}"]
  owned_log_groups = ["arn:${local.partition}:logs:${local.region}:${local.account_id}:log-group:/vpc/flow-logs/*"]

  statements = [
    {
      Sid    = "DescribeAndCreate"
      Effect = "Allow"
      Action = [
        "ec2:AllocateAddress",
        "ec2:CreateInternetGateway",
        "ec2:CreateVpc",
        "ec2:Describe*",
        "logs:DescribeLogGroups",
      ]
      Resource  = ["*"]
      Condition = { StringEquals = { "aws:RequestedRegion" = local.region } }
    },
    {
      # Making a part also takes the right to its VPC, below.
      Sid      = "CreateParts"
      Effect   = "Allow"
      Action   = ["ec2:CreateFlowLogs", "ec2:CreateNatGateway", "ec2:CreateRouteTable"]
      Resource = ["${local.ec2}:natgateway/*", "${local.ec2}:route-table/*", "${local.ec2}:vpc-flow-log/*"]
    },
    {
      # Apart, or the role could put a gateway or a flow log into any subnet.
      Sid      = "CreateSubnets"
      Effect   = "Allow"
      Action   = ["ec2:CreateSubnet"]
      Resource = ["${local.ec2}:subnet/*"]
    },
    {
      Sid      = "TagWhileCreating"
      Effect   = "Allow"
      Action   = ["ec2:CreateTags"]
      Resource = ["${local.ec2}:*"]
      Condition = {
        StringEquals = {
          "ec2:CreateAction" = ["AllocateAddress", "CreateFlowLogs", "CreateInternetGateway", "CreateNatGateway", "CreateRouteTable", "CreateSubnet", "CreateVpc"]
        }
      }
    },
    {
      Sid    = "ChangeOwnResources"
      Effect = "Allow"
      Action = [
        "ec2:AssociateRouteTable",
        "ec2:AttachInternetGateway",
        "ec2:CreateFlowLogs",
        "ec2:CreateNatGateway",
        "ec2:CreateRoute",
        "ec2:CreateRouteTable",
        "ec2:CreateSubnet",
        "ec2:CreateTags",
        "ec2:DeleteFlowLogs",
        "ec2:DeleteInternetGateway",
        "ec2:DeleteNatGateway",
        "ec2:DeleteRoute",
        "ec2:DeleteRouteTable",
        "ec2:DeleteSubnet",
        "ec2:DeleteTags",
        "ec2:DeleteVpc",
        "ec2:DetachInternetGateway",
        "ec2:DisassociateRouteTable",
        "ec2:ModifySubnetAttribute", # Undoes a change by hand.
        "ec2:ModifyVpcAttribute",
        "ec2:ReleaseAddress",
        "ec2:ReplaceRoute",
        "ec2:ReplaceRouteTableAssociation", # Undoes a change by hand.
      ]
      Resource  = ["*"]
      Condition = { StringEquals = { "aws:ResourceTag/building-block" = "vpc" } }
    },
    {
      # AWS makes a VPC's default group without tags, so this reaches every group that no other block has tagged.
      Sid    = "CloseDefaultGroups"
      Effect = "Allow"
      Action = [
        "ec2:CreateTags",
        "ec2:RevokeSecurityGroupEgress",
        "ec2:RevokeSecurityGroupIngress", # On AWS the group also admits itself.
      ]
      Resource  = ["${local.ec2}:security-group/*", "${local.ec2}:security-group-rule/*"]
      Condition = { StringEqualsIfExists = { "aws:ResourceTag/building-block" = "vpc" } }
    },
    {
      # The provider ends an association that went with its gateway, and so has no tag to go by.
      Sid      = "EndAssociations"
      Effect   = "Allow"
      Action   = ["ec2:DisassociateAddress"]
      Resource = ["*"]
      Condition = {
        StringEquals         = { "aws:RequestedRegion" = local.region }
        StringEqualsIfExists = { "aws:ResourceTag/building-block" = "vpc" }
      }
    },
    {
      Sid    = "ManageLogGroups"
      Effect = "Allow"
      Action = [
        "logs:CreateLogGroup",
        "logs:DeleteLogGroup",
        "logs:ListTagsForResource",
        "logs:PutRetentionPolicy",
        "logs:TagResource",
        "logs:UntagResource",
      ]
      Resource = local.owned_log_groups
    },
    {
      Sid    = "GrantWithinTheBoundary"
      Effect = "Allow"
      Action = [
        "iam:CreateRole",
        "iam:DeleteRolePolicy",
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
      Resource  = local.owned_roles
      Condition = { StringEquals = { "iam:PassedToService" = "vpc-flow-logs.amazonaws.com" } }
    },
  ]
}
