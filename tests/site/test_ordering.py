"""The order form, whose command is pasted into a real shell."""

import base64
import json
import re

import pytest
from playwright.sync_api import Page, expect
from repository import BUDGET, TENANTS, Repository

# One worker takes them all, so the browser starts once.
pytestmark = pytest.mark.xdist_group("ordering")

AWKWARD = """it's "$(touch ran)" `touch ran` ${a} $${b} %{c} \\n é; #"""

SCRIPT = "#!/bin/sh\n\tEOT\n  echo \\\n\n"

EVERY_TYPE = """
variable "text" { type = string }
variable "amount" { type = number }
variable "switch" { type = bool }
variable "names" { type = list(string) }
variable "tags" { type = map(string) }
variable "untyped" {}
variable "extra" { default = "none" }
variable "password" {
  type      = string
  sensitive = true
}
variable "script" { type = string }
variable "mixed" { type = any }
variable "disk" { type = object({ size = number, kind = optional(string, "ssd") }) }
variable "zones" { type = set(string) }
variable "tier" {
  type = string
  validation {
    condition     = contains(["gold", "tin"], var.tier)
    error_message = "Choose a tier."
  }
}
output "all" {
  value = [
    var.text, var.amount, var.switch, var.names, var.tags, var.untyped, var.extra,
    var.script, var.mixed, var.disk, var.zones, var.tier,
  ]
}
"""


def open_block(page: Page, repository: Repository, words: str) -> None:
    page.goto((repository.site() / "index.html").as_uri())
    page.get_by_label("Search the site").fill(words)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Order this block").click()


def fill(page: Page, **values: str) -> None:
    for label, value in values.items():
        page.get_by_label(label, exact=True).fill(value)


def copy(page: Page, what: str) -> str:
    expect(page.locator("#order-status")).to_contain_text("Complete")
    button = page.get_by_role("button", name=f"Copy the {what}")
    # With no timers, "Copied" stays until a busy machine has seen it.
    page.evaluate("void (window.setTimeout = () => 0)")
    button.click()
    expect(button).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_search_open_fill_and_run(page, repository):
    open_block(page, repository, "spoke network")
    expect(page.locator("#order-status")).to_have_text(
        "Still needed: a tenant, tenant_id, address_space."
    )
    fill(page, Tenant="analytics", address_space="auto")
    expect(page.get_by_text("it comes from the tenant's block “tenant”")).to_be_visible()
    repository.shell(copy(page, "command"))
    code = repository.read(f"{TENANTS}/analytics/main.tf")
    assert 'address_space = "10.1.1.0/24"' in code
    assert "tenant_id     = module.tenant.tenant_id" in code
    repository.shell("heeler check")


def test_a_second_copy_needs_a_name_and_the_call_is_the_one_that_heeler_writes(page, repository):
    open_block(page, repository, "local budget")
    fill(page, Tenant="webshop", monthly_budget_amount="12.5", contact_emails="a@example.com")
    expect(page.locator("#order-status")).to_contain_text("a name that is new to the tenant")
    page.get_by_label("Name in the tenant").fill("second-budget")
    repository.shell(copy(page, "command"))
    assert copy(page, "module call") in repository.read(f"{TENANTS}/webshop/main.tf")


def test_the_call_gives_a_cloud_block_its_own_provider(page, repository):
    repository.shell(
        "heeler platform new aws --type aws --account-id 111122223333 --region eu-west-1"
        " && heeler block enable aws/budget-alert -p aws"
    )
    open_block(page, repository, "aws budget")
    fill(page, Tenant="lab", monthly_budget_amount="5", contact_emails="a@example.com")
    fill(page, linked_account_id="444455556666")
    repository.shell(copy(page, "command"))
    mapping = "providers = { aws = aws.budget_alert }"
    assert mapping in repository.read("foundations/demo/platforms/aws/tenants/lab/main.tf")
    assert mapping in copy(page, "module call")


def test_an_input_that_two_blocks_offer_is_wired(page, repository):
    repository.shell(
        "heeler tenant add webshop local/tenant --name twin --set name=twin"
        " --set admins.team=a@example.com --set tags.cost-center=1"
        " --set tags.environment=dev --set tags.owner=a"
    )
    open_block(page, repository, "local budget")
    fill(page, Tenant="webshop", monthly_budget_amount="5", contact_emails="a@example.com")
    page.get_by_label("Name in the tenant").fill("apart")
    page.get_by_label("Give it a state of its own").check()
    repository.shell(copy(page, "command"))
    assert "tenant.tenant_id" in repository.read(f"{TENANTS}/webshop/apart/terragrunt.hcl")


def test_each_type_of_value_arrives_as_it_was_typed(page, repository):
    repository.write(BUDGET.replace("budget", "sampler") + "/main.tf", EVERY_TYPE)
    open_block(page, repository, "sampler")
    fill(page, Tenant="Not a name")
    expect(page.locator("#order-tenant-remarks")).to_contain_text("lower-case letters")
    fill(page, Tenant="brand-new", text=AWKWARD, amount="-0.5", untyped="007")
    page.get_by_label("Add an item to names").click()
    page.keyboard.insert_text(AWKWARD)
    fill(page, **{"names item 1": "a, b", "tags key 1": "a.b", "tags value 1": "1.10"})
    fill(page, script=SCRIPT, mixed='{ a = [1, "x"] }', **{"disk, size": "007"})
    page.get_by_label("Set it to an empty list: zones").check()
    page.get_by_label("switch").select_option("false")
    page.get_by_label("tier").select_option("gold")
    page.get_by_text("1 optional input").click()
    fill(page, extra="--force")
    expect(page.get_by_label("password")).to_have_count(0)

    repository.shell(copy(page, "command"))
    by_hand = copy(page, "module call").replace('module "sampler"', 'module "by_hand"')
    tenant = f"{TENANTS}/brand-new"
    repository.write(f"{tenant}/by_hand.tf", by_hand + "\n")
    repository.env["TF_VAR_sampler_password"] = "unused"
    answer = repository.shell(
        f"cd {tenant} && tofu init > /dev/null &&"
        " echo 'base64encode(jsonencode([module.sampler.all, module.by_hand.all]))' | tofu console"
    )
    typed = [AWKWARD, -0.5, False, ["a, b", AWKWARD], {"a.b": "1.10"}, "007", "--force"]
    typed += [SCRIPT, {"a": [1, "x"]}, {"size": 7, "kind": "ssd"}, [], "gold"]
    assert json.loads(base64.b64decode(json.loads(answer))) == [typed, typed]
    assert not (repository.root / "ran").exists()


def test_there_is_no_command_until_it_is_right_and_then_it_can_be_run_twice(page, repository):
    open_block(page, repository, "local budget")
    fill(page, Tenant="lab", tenant_id="t", contact_emails="a@example.com")
    amount = page.get_by_label("monthly_budget_amount", exact=True)
    for typed, message in [("-5", "above 0"), ("99,50", "a point before any decimals")]:
        amount.fill(typed)
        expect(amount).to_have_accessible_description(re.compile(message))
        expect(page.get_by_role("button", name="Copy the command")).to_be_hidden()
        expect(page.locator("#order-command")).to_be_empty()
    amount.fill("500")
    amount.hover()
    page.mouse.wheel(0, 100)
    command = copy(page, "command")
    repository.shell(command)
    code = repository.read(f"{TENANTS}/lab/main.tf")
    repository.shell(command)
    assert repository.read(f"{TENANTS}/lab/main.tf") == code
    assert "monthly_budget_amount = 500\n" in code


def test_the_form_survives_a_reload_and_a_visit_elsewhere_but_keeps_no_secret(page, repository):
    repository.write(f"{BUDGET}/more.tf", 'variable "token" { default = "" }\n')
    open_block(page, repository, "local budget")
    fill(page, Tenant="lab", tenant_id="t", monthly_budget_amount="5", contact_emails="a@b.example")
    page.get_by_text("optional inputs").click()
    fill(page, actual_threshold_percent="70")
    command, address = copy(page, "command"), page.url
    fill(page, token="hush")
    expect(page.get_by_text("This looks like a secret")).to_be_visible()
    assert "hush" not in page.evaluate("JSON.stringify(sessionStorage)")
    page.reload()
    expect(page.locator("#order-command")).to_have_text(command)
    page.get_by_role("link", name="Network", exact=True).click()
    page.goto(address)
    expect(page.get_by_label("actual_threshold_percent")).to_be_visible()
    expect(page.locator("#order-command")).to_have_text(command)
    page.get_by_role("button", name="Clear the form").click()
    page.reload()
    expect(page.get_by_label("Tenant", exact=True)).to_be_empty()


def test_a_default_is_shown_as_it_would_be_typed_and_quotes_get_a_remark(page, repository):
    code = 'variable "title" { default = "my budget" }\nvariable "ids" { type = list(string) }\n'
    repository.write(f"{BUDGET}/more.tf", code)
    open_block(page, repository, "local budget")
    page.get_by_text("optional inputs").click()
    expect(page.get_by_label("title", exact=True)).to_have_attribute("placeholder", "my budget")
    fill(page, **{"title": '"my budget"', "ids item 1": '["sg-1"]'})
    expect(page.get_by_text("The quotes or brackets become part of the text.")).to_have_count(2)


def test_one_of_several_pools_is_chosen(page, repository):
    repository.write("heeler.toml", repository.read("heeler.toml") + 'labs = "10.9.0.0/16"\n')
    open_block(page, repository, "spoke network")
    fill(page, Tenant="analytics", address_space="auto")
    page.get_by_label("Pool to take").select_option("labs")
    expect(page.locator("#order-status")).to_contain_text("not all is checked yet")
    repository.shell(copy(page, "command"))
    assert '"10.9.0.0/24"' in repository.read(f"{TENANTS}/analytics/main.tf")


def test_a_tenant_that_cannot_take_a_block_gets_no_command(page, repository):
    source = 'terraform { source = "../../../../../../kit/local/bootstrap" }\n'
    repository.write(f"{TENANTS}/borrowed/terragrunt.hcl", source)
    open_block(page, repository, "local budget")
    fill(page, Tenant="borrowed", tenant_id="t", monthly_budget_amount="5")
    fill(page, contact_emails="a@example.com")
    expect(page.locator("#order-remarks")).to_contain_text("it has no `main.tf` to add to")
    expect(page.locator("#order-command")).to_be_empty()
    page.get_by_label("Give it a state of its own").check()
    repository.shell(copy(page, "command"))
