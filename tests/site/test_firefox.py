"""The order form in Firefox, for a reader whose language writes a comma before the decimals."""

import os
import shutil

import pytest
from repository import BUDGET, TENANTS
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

GERMAN = {"intl.accept_languages": "de-DE, de", "intl.regional_prefs.use_os_locales": True}

# No name resolves, and nothing in the background asks for one.
OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.prefetch-next": False,
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.update": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}

MORE_INPUTS = """
variable "script" {
  type    = string
  default = null
}
variable "labels" {
  type    = map(string)
  default = {}
}
"""


@pytest.fixture
def firefox(monkeypatch, tmp_path):
    browser, driver = shutil.which("firefox"), shutil.which("geckodriver")
    if not (browser and driver):
        pytest.fail("put Firefox and geckodriver on PATH, as scripts/test does")
    # Selenium's manager would look for browsers to download, and report that it ran.
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    options = FirefoxOptions()
    # conda-forge's `firefox` is a script, which geckodriver does not take.
    packaged = os.path.join(os.path.dirname(browser), "FirefoxApp", "firefox")
    options.binary_location = packaged if os.path.exists(packaged) else browser
    options.add_argument("-headless")
    for name, value in (GERMAN | OFFLINE).items():
        options.set_preference(name, value)
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "LC_ALL": "de_DE.UTF-8",
        "MOZ_CRASHREPORTER_DISABLE": "1",
        "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1",
    }
    with Firefox(options, FirefoxService(executable_path=driver, env=environment)) as session:
        yield session


def test_an_order_typed_in_german_arrives_exactly(firefox, repository):
    repository.write(f"{BUDGET}/more.tf", MORE_INPUTS)
    firefox.get((repository.site() / "block.local.budget.html").as_uri())
    locale = firefox.execute_script("return [navigator.language, (1234.5).toLocaleString()]")
    assert locale == ["de-DE", "1.234,5"]

    def field(label):
        return firefox.find_element(By.CSS_SELECTOR, f'#order [aria-label="{label}"]')

    def text(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector).get_property("textContent")

    firefox.find_element(By.ID, "order-tenant").send_keys("laden")
    field("tenant_id").send_keys("Größe")
    field("contact_emails").send_keys("a@example.com")
    for typed, message in [("99,50", "a point before any decimals"), ("-5", "above 0")]:
        field("monthly_budget_amount").send_keys(typed)
        assert message in text('[data-input="monthly_budget_amount"] .remarks')
        assert text("#order-command") == ""
        field("monthly_budget_amount").send_keys(Keys.BACKSPACE * len(typed))
    field("monthly_budget_amount").send_keys("1.000")
    assert "For thousands, write 1000" in text('[data-input="monthly_budget_amount"] .remarks')
    field("monthly_budget_amount").send_keys(Keys.BACKSPACE * 5, "99.50", Keys.ARROW_DOWN)
    firefox.find_element(By.CSS_SELECTOR, "#order summary").click()
    field("script").send_keys("eins", Keys.ENTER, "  zwei")
    field("labels key 1").send_keys("stand")
    field("labels value 1").send_keys("1.10")

    command = text("#order-command")
    firefox.refresh()
    assert text("#order-command") == command
    repository.shell(command)
    code = " ".join(repository.read(f"{TENANTS}/laden/main.tf").split("="))
    for expected in ['"Größe"', " 99.5\n", '"eins\\n  zwei"', '"1.10"']:
        assert expected in code
