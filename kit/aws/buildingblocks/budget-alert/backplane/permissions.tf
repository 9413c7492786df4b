locals {
  statements = [{
    Sid    = "ManageBudgets"
    Effect = "Allow"
    Action = [
      "budgets:ListTagsForResource",
      "budgets:ModifyBudget",
      "budgets:TagResource",
      "budgets:UntagResource", # For a tag that is removed.
      "budgets:ViewBudget",
    ]
    Resource = ["arn:${local.partition}:budgets::${local.account_id}:budget/*"]
  }]
}
