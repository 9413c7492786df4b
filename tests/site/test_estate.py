"""What the pages say of the estate, against what the commands say."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from repository import TENANTS, Repository

pytestmark = pytest.mark.xdist_group("estate")

ROWS = """(rows) => rows.map((row) =>
  [...row.cells].map((cell) => cell.textContent.trim().replace(/\\s+/g, " ")))"""

EDGES = """(picture) => {
  const href = (id) => picture.querySelector(`[data-node="${id}"] a`).getAttribute("href");
  return [...picture.querySelectorAll(".edge")].map(({ dataset }) => [href(dataset.from), href(dataset.to)]);
}"""


def copy_webshop(repository, name, address_space, tenants=TENANTS):
    shutil.copytree(repository.root / TENANTS / "webshop", repository.root / tenants / name)
    main = f"{tenants}/{name}/main.tf"
    repository.write(main, repository.read(main).replace('"10.1.0.0/24"', address_space))


def append(repository, path, text):
    repository.write(path, repository.read(path) + text)


@pytest.fixture(scope="module")
def estate(tmp_path_factory):
    """A fragmented pool, a chain of tenants, two versions of a block and a second foundation."""
    repository = Repository(tmp_path_factory.mktemp("estate"))
    shutil.copytree(repository.root / "foundations/demo", repository.root / "foundations/prod")
    repository.write("heeler.toml", 'version = 1\n[network.pools]\nspokes = "10.64.0.0/10"\n')
    for number in range(7):
        copy_webshop(repository, f"shop-{number}", f'"10.64.{number}.0/25"')
    copy_webshop(repository, "twin", '"10.64.6.0/25"')
    for name in "abc":
        repository.shell(f"heeler tenant new chain-{name} -f demo")
    for name, needed in ["ba", "cb"]:
        dependency = f'dependencies {{ paths = ["../chain-{needed}"] }}\n'
        append(repository, f"{TENANTS}/chain-{name}/terragrunt.hcl", dependency)
    remote = 'module "{0}" {{ source = "git::https://example.com/hub//modules/local/{0}/buildingblock?ref={1}" }}\n'
    for name, versions in {
        "chain-b": ["v2.0.0", "v1.0.0"],
        "analytics": ["v1.0.0", "v2.0.0"],
    }.items():
        for block, version in zip(["alerts", "logs"], versions, strict=True):
            append(repository, f"{TENANTS}/{name}/main.tf", remote.format(block, version))
    claim = "---\nname: {}\ncompliance:\n  - control: baseline/{}\n---\n"
    repository.write("kit/local/spare/README.md", claim.format("Spare", "cost-control"))
    repository.write("kit/local/vault/README.md", claim.format("Vault", "backups"))
    for control in ["backups", "logging"]:
        repository.write(f"compliance/baseline/{control}.md", f"---\nname: {control}\n---\n")
    repository.site()
    return repository


def visit(page, repository, name):
    page.goto((repository.root / "_site" / name).as_uri())


def page_of(unit):
    """That of a unit, or of its tenant."""
    tenant = re.fullmatch(r"foundations/(\w+)/platforms/(\w+)/tenants/([\w-]+).*", unit)
    name = ["tenant", *tenant.groups()] if tenant else ["unit", *unit.split("/")[1:]]
    return ".".join([*name, "html"])


def test_a_fragmented_pool_shows_the_range_of_net_next_and_all_its_gaps(page, estate):
    visit(page, estate, "network.html")
    assert estate.report("net next")["range"] == "10.64.7.0/24"
    expect(page.locator(".pool .next code")).to_have_text("10.64.7.0/24")
    page.get_by_text("7 gaps").click()
    ranges = estate.report("net ranges")
    expect(page.locator(".pool .chips li:visible")).to_have_text(ranges["pools"][0]["free"])
    expect(page.locator("#ranges th code")).to_have_text([own["range"] for own in ranges["ranges"]])
    expect(page.locator(".pool .notice")).to_contain_text(f"{len(ranges['unread'])} places")


def test_an_address_finds_its_owner_and_an_overlap_is_marked(page, estate):
    visit(page, estate, "network.html")
    rows = page.locator("#ranges tbody tr:visible")
    for typed, owners in {
        "10.64.3.77": ["shop-3"],
        "10.64.3.128": [],
        "10.64.0.0/23": ["shop-0", "shop-1"],
        "10.64.6": ["shop-6", "twin"],
    }.items():
        page.get_by_label("Filter by owner or address").fill(typed)
        expect(rows.locator("td:first-of-type > a")).to_have_text(
            [re.compile(own) for own in owners]
        )
    expect(rows.locator(".badge.bad")).to_have_count(2)
    findings = estate.report("check")["findings"]
    assert sum("10.64.6.0/25" in own["message"] for own in findings) == 1
    page.get_by_label("Filter by owner or address").fill("10.64.0.0/10")
    expect(rows.locator(".badge.bad")).to_have_count(2)


def test_each_tenant_has_the_blocks_of_tenant_units(page, estate):
    tenants = estate.report("tenant units")["tenants"]
    for tenant in tenants:
        visit(page, estate, page_of(tenant["path"]))
        rows = page.locator("section:has(h2:text-is('Blocks')) tbody tr").evaluate_all(ROWS)
        assert rows == [
            [
                own["block"],
                own["name"],
                own["version"],
                "Its own" if own["isIsolated"] else "The tenant's",
            ]
            for own in tenant["blocks"]
        ]
    visit(page, estate, "tenants.html")
    names = [row[0] for row in page.locator("#all tbody tr").evaluate_all(ROWS)]
    assert len(set(names)) == len(tenants)
    assert {"demo/local/webshop", "prod/local/webshop", "twin"} <= set(names)


def test_a_version_in_a_filter_belongs_to_its_block_and_the_filter_stays(page, estate):
    visit(page, estate, "tenants.html")
    box, names = page.get_by_label("Filter by name"), page.locator("#all tbody tr:visible th")
    for typed, expected in {
        "v2.0.0": ["demo/local/analytics", "chain-b"],
        "alerts v1 logs v2": ["demo/local/analytics"],
        "alerts v2.0.0": ["chain-b"],
    }.items():
        box.fill(typed)
        expect(names).to_have_text(expected)
    names.get_by_role("link").click()
    page.go_back()
    expect(names).to_have_text(["chain-b"])
    page.reload()
    expect(box).to_have_value("alerts v2.0.0")
    expect(names).to_have_text(["chain-b"])


def test_the_pictures_and_the_units_pages_have_the_edges_of_graph(page, estate):
    units = estate.report("graph")["units"]
    edges = {(needed, own["path"]) for own in units for needed in own["dependencies"]}
    for unit in [own["path"] for own in units if "/tenants/" not in own["path"]]:
        visit(page, estate, page_of(unit))
        for title, others in [
            ("Depends on", {needed for needed, own in edges if own == unit}),
            ("Needed by", {own for needed, own in edges if needed == unit}),
        ]:
            links = page.locator(f"dl > div:has(> dt:has-text('{title}')) a")
            hrefs = links.evaluate_all("(all) => all.map((own) => own.getAttribute('href'))")
            assert set(hrefs) == {page_of(own) for own in others}, unit

    visit(page, estate, "foundation.html")
    drawn = set()
    for picture in page.locator(".picture").all():
        for ends in picture.evaluate(EDGES):
            left, right = (
                page.locator(f'[id="{end[1:]}"] a').evaluate_all(
                    "(all) => all.map((own) => own.getAttribute('href'))"
                )
                if end.startswith("#")
                else [end]
                for end in ends
            )
            drawn |= {(one, other) for one in left for other in right}
    deployed = {
        (page_of(needed), page_of(own)) for needed, own in edges if not own.endswith("/test")
    }
    assert drawn == {(one, other) for one, other in deployed if one != other}
    tests = [own for _, own in edges if own.endswith("/test")]
    counts = page.locator(".undrawn").all_text_contents()
    assert sum(int(text.split()[0]) for text in counts) == len(tests) > 0


def test_each_control_has_the_modules_and_platforms_of_compliance_tree(page, estate):
    visit(page, estate, "compliance.html")
    for control in estate.report("compliance tree")["controls"]:
        row = page.locator("tr", has_text=control["id"])
        status = "In use" if control["platforms"] else "Not in use" if control["modules"] else "Gap"
        places = [re.sub("foundations/|platforms/", "", own) for own in control["platforms"]]
        expect(row.locator("[data-label=Status]")).to_have_text(status)
        expect(row.locator("[data-label='Claimed by'] a")).to_have_text(control["modules"])
        expect(row.locator("[data-label='In use on']")).to_have_text(", ".join(places))
    marked = page.locator("[data-label='Claimed by'] li:has(.badge) a")
    expect(marked).to_have_text(["local/vault", "local/spare"])


def test_a_wide_picture_fits_a_wide_window(page, repository):
    for number in range(5):
        dependency = f'dependencies {{ paths = ["../step-{number - 1}"] }}' if number else ""
        repository.write(f"{TENANTS}/../step-{number}/terragrunt.hcl", dependency)
    append(
        repository,
        f"{TENANTS}/webshop/terragrunt.hcl",
        'dependencies { paths = ["../../step-4"] }\n',
    )
    repository.site()
    for width in [1920, 1280]:
        page.set_viewport_size({"width": width, "height": 900})
        visit(page, repository, "foundation.html")
        assert int(page.locator(".picture svg").get_attribute("width")) > 1600
        for part in [".picture", "html"]:
            assert page.locator(part).evaluate("(own) => own.scrollWidth - own.clientWidth") == 0
