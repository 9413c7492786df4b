module "budget_alert" {
  source    = "../kit/aws/buildingblocks/budget-alert/buildingblock"
  providers = { aws = aws.budget_alert }

  monthly_budget_amount = var.updated ? 200 : 100
  contact_emails        = "team@example.com"
  linked_account_id     = "444455556666"
  tags                  = local.tags
}
