locals {
  organization   = "arn:${local.partition}:organizations::${local.account_id}"
  cloudformation = "arn:${local.partition}:cloudformation:*"
  stack_set_name = "plan-role-${replace(var.name, "/[^A-Za-z0-9]/", "-")}"

  limits_parents = length(var.tenant_parent_ids) > 0
  spared_ids     = sort(setunion([local.account_id], var.protected_account_ids))

  assignment_actions = ["sso:CreateAccountAssignment", "sso:DeleteAccountAssignment"]

  # The way into a tenant's account for the blocks that live there.
  enter_member_accounts = {
    Sid      = "EnterMemberAccounts"
    Effect   = "Allow"
    Action   = ["sts:AssumeRole"] # Other blocks use it.
    Resource = ["arn:${local.partition}:iam::*:role/${var.access_role_name}"]
    Condition = merge(
      {
        StringEquals    = { "aws:ResourceOrgID" = "$${aws:PrincipalOrgID}" }
        StringNotEquals = { "aws:ResourceAccount" = local.spared_ids }
      },
      local.limits_parents ? { "ForAnyValue:StringLike" = { "aws:ResourceOrgPaths" = formatlist("*/%s/", sort(var.tenant_parent_ids)) } } : {},
    )
  }

  manage_accounts = [
    {
      Sid    = "ManageAccounts"
      Effect = "Allow"
      Action = [
        "organizations:CreateAccount",
        "organizations:DescribeAccount",
        "organizations:DescribeCreateAccountStatus",
        "organizations:DescribeOrganization", # AWS lists this among the rights to make an account.
        "organizations:ListAccounts",         # Lets a deployer find an account to import.
        "organizations:ListOrganizationalUnitsForParent",
        "organizations:ListParents",
        "organizations:ListRoots", # Lets a deployer find a parent_id.
        "organizations:ListTagsForResource",
        "organizations:TagResource",
        "organizations:UntagResource",
      ]
      Resource = ["*"]
    },
    {
      # A move takes the right to the account, to its old parent and to its new one. A new account starts in the root.
      Sid    = "MoveAccounts"
      Effect = "Allow"
      Action = ["organizations:MoveAccount"]
      Resource = concat(
        ["${local.organization}:account/*", "${local.organization}:root/*"],
        local.limits_parents ? formatlist("${local.organization}:ou/*/%s", sort(var.tenant_parent_ids)) : ["${local.organization}:ou/*"],
      )
    },
    {
      Sid      = "RenameMemberAccounts"
      Effect   = "Allow"
      Action   = ["account:PutAccountName"] # For a new account_name.
      Resource = ["arn:${local.partition}:account::${local.account_id}:account/o-*/*"]
    },
    {
      Sid       = "LinkOrganizations"
      Effect    = "Allow"
      Action    = ["iam:CreateServiceLinkedRole"] # AWS checks this when an account is made.
      Resource  = ["*"]
      Condition = { StringEquals = { "iam:AWSServiceName" = "organizations.amazonaws.com" } }
    },
    {
      Sid    = "AssignTheThreeRoles"
      Effect = "Allow"
      Action = concat(local.assignment_actions, [
        "sso:DescribeAccountAssignmentCreationStatus",
        "sso:DescribeAccountAssignmentDeletionStatus",
        "sso:ListAccountAssignments",
      ])
      Resource = concat([local.instance_arn, "arn:${local.partition}:sso:::account/*"], values(local.permission_set_arns))
    },
    {
      # Instances only. The role cannot change what the stack set makes.
      Sid    = "AddPlanRoles"
      Effect = "Allow"
      Action = [
        "cloudformation:CreateStackInstances",
        "cloudformation:DeleteStackInstances",
        "cloudformation:DescribeStackInstance",
        "cloudformation:DescribeStackSetOperation",
        "cloudformation:ListStackSetOperationResults", # Tells why an operation failed.
      ]
      Resource = [
        "${local.cloudformation}:${local.account_id}:stackset/${local.stack_set_name}:*",
        "${local.cloudformation}:*:stackset-target/*",
        "${local.cloudformation}:*:type/resource/AWS-IAM-Role",
      ]
    },
    local.enter_member_accounts,
    {
      # Otherwise a deployer could make itself an administrator of these accounts.
      Sid      = "SpareTheManagementAccount"
      Effect   = "Deny"
      Action   = local.assignment_actions
      Resource = formatlist("arn:${local.partition}:sso:::account/%s", local.spared_ids)
    },
    {
      Sid      = "LeaveProtectedAccountsInPlace"
      Effect   = "Deny"
      Action   = ["organizations:CloseAccount", "organizations:MoveAccount", "organizations:RemoveAccountFromOrganization"]
      Resource = formatlist("${local.organization}:account/*/%s", local.spared_ids)
    },
  ]

  close_accounts = {
    Sid    = "CloseAccounts"
    Effect = "Allow"
    Action = [
      "organizations:CloseAccount", # With close_on_deletion.
      "organizations:RemoveAccountFromOrganization",
    ]
    Resource = ["*"]
  }

  statements = concat(local.manage_accounts, var.allow_close ? [local.close_accounts] : [])
}
