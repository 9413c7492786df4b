import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, Route, expect, sync_playwright
from repository import Repository

# The default of five seconds is too little beside the other tests.
expect.set_options(timeout=60_000)

PLATFORMS = {
    "aws": "--region eu-west-1 --account-id 111122223333",
    "azure": "--region westeurope --tenant-id 11111111-1111-1111-1111-111111111111"
    " --subscription-id 99999999-9999-9999-9999-999999999999",
    "gcp": "--region europe-west1 --organization 123456789012 --project state-project"
    " --billing-account 012345-6789AB-CDEF01 --folder folders/1234567890",
}


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    """Playwright's event loop must not outlive these tests, so each module has its own."""
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not program:
        pytest.fail("install Chromium or Chrome, and put it on PATH or give its path in CHROMIUM")
    with sync_playwright() as playwright:
        # No name resolves, so neither a page nor the browser itself can reach another machine.
        arguments = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=arguments)


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """Fails its test on a console error, a dialog, or a request for anything but a file."""
    problems: list[str] = []

    def refuse(route: Route) -> None:
        problems.append(f"asked for {route.request.url}")
        route.abort()

    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        context.route(lambda url: not url.startswith(("file:", "data:")), refuse)
        page = context.new_page()
        page.on("console", lambda message: problems.append(f"{page.url}: {message.text}"))
        page.on("pageerror", lambda error: problems.append(f"{page.url}: {error}"))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        yield page
    assert problems == []


@pytest.fixture
def repository(tmp_path: Path) -> Repository:
    """The example, which belongs to one test."""
    return Repository(tmp_path)


@pytest.fixture(scope="module")
def clouds(tmp_path_factory: pytest.TempPathFactory) -> Repository:
    """The example with the whole hub, a platform for each cloud, and two tenants that are alike."""
    repository = Repository(tmp_path_factory.mktemp("hub"))
    repository.shell("heeler tenant new lab && heeler tenant new studio")
    for kind, settings in PLATFORMS.items():
        repository.shell(f"heeler platform new {kind} --type {kind} {settings}")
        repository.shell(f"heeler kit import {kind}")
    repository.site()
    return repository


@pytest.fixture(scope="module")
def hub_site(clouds: Repository) -> Path:
    return clouds.root / "_site"
