"""axe-core's rules, on the form in each of its states and on each kind of page."""

import os
from pathlib import Path

import pytest
from repository import PROJECT

pytestmark = pytest.mark.xdist_group("browsing")

AXE = Path(os.environ.get("AXE_CORE", PROJECT / ".tools/axe/node_modules/axe-core/axe.min.js"))

# Preloading would ask for the style sheet, which a page on file:// may not do.
VIOLATIONS = """async (scope) => {
  const { violations } = await axe.run(scope, { preload: false, resultTypes: ["violations"] });
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""


def open_page(page, file):
    assert AXE.is_file(), f"there is no {AXE}; scripts/test installs it with npm"
    page.goto(file.as_uri())
    page.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_form_is_accessible_while_wrong_and_when_complete(page, hub_site, scheme):
    page.emulate_media(color_scheme=scheme)
    open_page(page, hub_site / "block.azure.connectivity.html")
    page.get_by_text("optional inputs").click()
    page.get_by_label("Add an entry to subnets").click()
    for label, text in {"Tenant": "test", "name": '"a"', "subnets key 1": "a"}.items():
        page.get_by_label(label, exact=True).fill(text)
    assert page.locator("[aria-invalid]").count() == 3
    assert page.evaluate(VIOLATIONS, "#order") == []

    open_page(page, hub_site / "block.local.spoke-network.html")
    for label, text in {"Tenant": "analytics", "address_space": "auto"}.items():
        page.get_by_label(label, exact=True).fill(text)
    assert "tenant add" in page.locator("#order-command").inner_text()
    assert page.evaluate(VIOLATIONS, "html") == []


def test_each_kind_of_page_is_accessible(page, repository):
    kinds = {file.name.split(".")[0]: file for file in sorted(repository.site().glob("*.html"))}
    found = {}
    for file in kinds.values():
        open_page(page, file)
        found[file.name] = page.evaluate(VIOLATIONS, "html")
    assert {name: own for name, own in found.items() if own} == {}
