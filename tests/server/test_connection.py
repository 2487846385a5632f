"""A server that stops and comes back."""

import pytest
from conftest import running
from dashboard import tissue
from dashboard.screen import Groups, Screen
from playwright.sync_api import expect
from server.visitor import free_port


@pytest.mark.parametrize("view", ["explore", "groups"])
def test_a_notice_stays_until_the_page_has_reconnected(browser, data, cache, tmp_path, view):
    port, environment = free_port(), {"LANDSCAPE_EXPLORER_CACHE": str(cache)}
    with browser.new_context() as context:
        page = context.new_page()
        with running(["serve", "--data", data], tmp_path / "log", environment, port) as server:
            screen = Screen(page, f"{server.entrance}&{tissue.QUERY}")
            if view == "groups":
                Groups(page).type("seed", "7")
                page.wait_for_url("**/*groups.seed=7*")
        notice = page.get_by_text("The connection to the server is lost")
        expect(notice).to_be_visible()
        assert page.locator(".explorer > :not([inert])").count() == 1
        with running(["serve", "--data", data], tmp_path / "log", environment, port):
            expect(notice).to_have_count(0, timeout=60_000)
            if view == "groups":
                expect(page.locator(".cohort [name=seed]")).to_have_value("7", timeout=60_000)
                page.locator(".tabs").get_by_text("Explore").click()
            screen.settle()
            screen.assert_heatmap(tissue.landscape(screen.weights))
