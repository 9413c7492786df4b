mock_provider "azurerm" {}

variables {
  subscription_id       = "22222222-2222-2222-2222-222222222222"
  monthly_budget_amount = 500
  contact_emails        = "a@example.com, b@example.com,"
}

run "one_actual_and_one_forecast_alert_from_the_first_of_the_month" {
  assert {
    # The month may have turned since the apply.
    condition = contains(
      [for moment in [timestamp(), timeadd(timestamp(), "-1h")] : "${substr(moment, 0, 7)}-01T00:00:00Z"],
      azurerm_consumption_budget_subscription.this.time_period[0].start_date,
    )
    error_message = "The budget should start on the first of the month of its own apply."
  }

  assert {
    condition = [
      azurerm_consumption_budget_subscription.this.name,
      azurerm_consumption_budget_subscription.this.subscription_id,
      azurerm_consumption_budget_subscription.this.time_grain,
      output.budget_amount,
    ] == ["budget_alert", "/subscriptions/22222222-2222-2222-2222-222222222222", "Monthly", 500]
    error_message = "The budget should be monthly, on the given subscription, with the given amount."
  }

  assert {
    condition = {
      for alert in azurerm_consumption_budget_subscription.this.notification :
      alert.threshold_type => "${alert.operator} ${alert.threshold} ${join("|", alert.contact_emails)}" if alert.enabled
      } == {
      Actual     = "GreaterThanOrEqualTo 80 a@example.com|b@example.com"
      Forecasted = "GreaterThanOrEqualTo 100 a@example.com|b@example.com"
    }
    error_message = "There should be one actual and one forecast alert, each to both trimmed addresses."
  }
}

run "a_new_amount_keeps_the_date_and_duplicates_collapse" {
  command = plan

  variables {
    subscription_id              = "/subscriptions/22222222-2222-2222-2222-222222222222"
    monthly_budget_amount        = 900
    contact_emails               = "a@example.com,A@Example.com , a@example.com"
    actual_threshold_percent     = 50
    forecasted_threshold_percent = 120
  }

  assert {
    # In a plan, a date that was taken again would be unknown.
    condition     = output.budget_amount == 900 && endswith(azurerm_consumption_budget_subscription.this.time_period[0].start_date, "-01T00:00:00Z")
    error_message = "A new amount should not move the start."
  }

  assert {
    condition = {
      for alert in azurerm_consumption_budget_subscription.this.notification :
      alert.threshold_type => "${alert.threshold} ${join("|", alert.contact_emails)}"
    } == { Actual = "50 a@example.com", Forecasted = "120 a@example.com" }
    error_message = "The thresholds should be as given, and each address listed once."
  }
}

run "no_address_is_refused" {
  command = plan

  variables {
    contact_emails = " , "
  }

  expect_failures = [var.contact_emails]
}

run "bad_input_is_refused" {
  command = plan

  variables {
    subscription_id              = "production"
    budget_name                  = "my budget"
    monthly_budget_amount        = 0
    contact_emails               = "a@example.com, b.example.com"
    actual_threshold_percent     = 0.8
    forecasted_threshold_percent = 1001
  }

  expect_failures = [
    var.subscription_id, var.budget_name, var.monthly_budget_amount, var.contact_emails,
    var.actual_threshold_percent, var.forecasted_threshold_percent,
  ]
}
