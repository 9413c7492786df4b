"""Finding one's way round the site, opened from file://."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect
from repository import BUDGET, Repository

# One worker takes them all, so the site and the browser are made once.
pytestmark = pytest.mark.xdist_group("browsing")

FACTS = """() => ({
  links: [...document.querySelectorAll("a[href]")].map((link) => link.getAttribute("href")),
  ids: [...document.querySelectorAll("[id]")].map((element) => element.id),
  brokenImages: [...document.querySelectorAll("img[src]")].filter((own) => !own.naturalWidth).length,
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
})"""


def visit(page: Page, site: Path, name: str = "index.html") -> None:
    page.goto((site / name).as_uri())


def test_every_page_is_linked_fits_a_phone_and_has_no_error_or_broken_link(page, hub_site):
    page.set_viewport_size({"width": 360, "height": 700})
    facts = {}
    for file in sorted(hub_site.glob("*.html")):
        visit(page, hub_site, file.name)
        page.evaluate("document.querySelectorAll('details').forEach((own) => own.open = true)")
        facts[file.name] = page.evaluate(FACTS)
    linked = set()
    for name, own in facts.items():
        assert (own["overflow"], own["brokenImages"]) == (0, 0), name
        for link in own["links"]:
            if not link.startswith("https://"):
                target, _, anchor = link.partition("#")
                assert (target or name) in facts, f"{name} links to {link}"
                assert not anchor or anchor in facts[target or name]["ids"], f"{name}: {link}"
                linked.add(target or name)
    assert linked == set(facts)


def test_search_works_from_the_keyboard_and_with_a_mouse(page, hub_site):
    visit(page, hub_site, "network.html")
    page.keyboard.press("/")
    page.keyboard.type("budget")
    options = page.get_by_role("listbox").get_by_role("option")
    expect(options.first).to_contain_text("budget-alert")
    second = options.nth(1).locator("strong").inner_text()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(second)

    box = page.get_by_label("Search the site")
    box.fill("no such thing at all")
    expect(page.get_by_text("No page has these words.")).to_be_visible()
    box.press("Escape")
    expect(page.get_by_text("No page has these words.")).to_be_hidden()
    box.fill("WEBSHOP")
    options.first.click()
    expect(page.locator("h1")).to_have_text("webshop")


def test_a_block_comes_before_its_units_and_a_plural_finds_it(page, hub_site):
    visit(page, hub_site)
    first = page.get_by_role("listbox").get_by_role("option").first
    for words, block in {"gcp budget": "gcp", "local budget": "local", "budgets": ""}.items():
        page.get_by_label("Search the site").fill(words)
        expect(first).to_have_attribute("href", re.compile(rf"block\.{block}.*budget"))


def test_the_keyboard_skips_to_the_content_and_filters_it(page, hub_site):
    visit(page, hub_site)
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("budget")
    cards = page.locator(".cards > li:visible")
    expect(cards).to_have_count(page.locator(".cards > li", has_text="budget").count())
    assert 4 <= cards.count() < page.locator(".cards > li").count()
    page.get_by_label("Platform").select_option("gcp")
    expect(cards).to_have_text([re.compile("gcp/budget-alert")])
    page.get_by_label("Platform").press("Tab")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("block.gcp.budget-alert.html"))


def test_the_theme_follows_the_system_until_it_is_chosen(page, hub_site):
    def background() -> str:
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    visit(page, hub_site)
    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    page.get_by_role("button", name="Dark theme").click()
    page.get_by_role("link", name="Tenants", exact=True).click()
    expect(page.locator("h1")).to_have_text("Tenants")
    assert background() == light


def test_a_stack_of_tenants_unfolds(page, hub_site):
    visit(page, hub_site, "foundation.html")
    studio = page.get_by_role("link", name="studio")
    expect(studio).to_be_hidden()
    page.locator(".picture a", has_text="2 tenants").click()
    studio.click()
    expect(page.locator("h1")).to_have_text("studio")


def test_a_strangers_block_runs_nothing_and_fetches_nothing(page, repository: Repository):
    markup = "<img src=x onerror=alert(1)></script><script>alert(2)</script>"
    remote = "http://127.0.0.1:1/image.png"
    repository.write(
        f"{BUDGET}/README.md",
        f"---\nname: '{markup}'\nsummary: '{markup}'\n---\n\n{markup}\n\n"
        f"![remote]({remote}) [a link](javascript:alert(3))\n",
    )
    repository.write(
        f"{BUDGET}/icon.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9' onload='alert(4)'>"
        f"<script>alert(5)</script><image href='{remote}'/></svg>",
    )
    visit(page, repository.site())
    page.get_by_label("Search the site").fill("onerror")
    page.get_by_role("listbox").get_by_text(markup).first.click()
    expect(page.locator("h1")).to_have_text(markup)
    page.get_by_text("a link").click()
    assert page.evaluate(FACTS)["brokenImages"] == 0
