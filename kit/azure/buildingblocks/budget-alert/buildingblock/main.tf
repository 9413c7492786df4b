locals {
  subscription_resource_id = "/subscriptions/${lower(trimprefix(var.subscription_id, "/subscriptions/"))}"
  contact_emails           = distinct(compact([for entry in split(",", var.contact_emails) : lower(trimspace(entry))]))

  thresholds = {
    Actual     = var.actual_threshold_percent
    Forecasted = var.forecasted_threshold_percent
  }
}

resource "azurerm_consumption_budget_subscription" "this" {
  name            = var.budget_name
  subscription_id = local.subscription_resource_id
  amount          = var.monthly_budget_amount
  time_grain      = "Monthly"

  time_period {
    # A new budget cannot start in a past month, so this is the month of the apply that makes it.
    start_date = formatdate("YYYY-MM-'01T00:00:00Z'", timestamp())
  }

  dynamic "notification" {
    for_each = local.thresholds

    content {
      enabled        = true
      threshold_type = notification.key
      threshold      = notification.value
      operator       = "GreaterThanOrEqualTo"
      contact_emails = local.contact_emails
    }
  }

  lifecycle {
    ignore_changes = [time_period[0].start_date]
  }
}
