"""The page, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.projects import claude

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")

SETTINGS = ".claude/settings.json"
HOSTILE = [
    "</script><script>document.title='run'</script>",
    '"><img src=x.png onerror=document.title=1>',
    "<!--<style>body{display:none}",
    "&lt;b&gt; é",
]
TOKEN = "ghp_" + "a1B2c3D4e5" * 4


@pytest.fixture
def show(tmp_path):
    """Opens a page offline. It may ask for nothing, and break no rule of its own policy."""
    troubles = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(offline=True)
        file = tmp_path / "report.html"
        page.on("request", lambda own: own.url == file.as_uri() or troubles.append(own.url))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", troubles.append)

        def show(run):
            file.write_text(run.out, "ascii")
            page.goto(file.as_uri())
            return page

        yield show
    assert troubles == []


def names(page):
    return [text.strip() for text in page.locator("tbody:not([hidden]) th").all_text_contents()]


def test_hostile_text_stays_text(policylint, show):
    rules = [f"Tool{n}({text})" for n, text in enumerate((*HOSTILE, "a\u202eb"))]
    rules.append(f"Bash(login {TOKEN})")
    folder = "<i onclick=x>&amp;"
    policylint.write(
        {f"{own}/{SETTINGS}": {"permissions": {"deny": rules}} for own in (folder, "b")}
    )
    page = show(policylint("check", "--format", "html"))
    assert page.title() == "policylint check"
    assert page.locator("img, i, script, style").count() == 2
    assert names(page) == [folder, "b"]
    page.locator("tbody button").first.click()
    shown = page.locator("tbody").first.inner_text()
    assert all(text in shown for text in (*HOSTILE, r"a\u202eb"))
    assert TOKEN not in page.content()


def test_a_route_is_shown_as_its_steps(policylint, show):
    policylint.write(claude(allow=["Edit", "Bash(python3 *)"]))
    words = ("prove", "--assert", 'never read "~/.ssh/id_rsa"', "--format")
    (result,) = policylint(*words, "json").json["results"]
    page = show(policylint(*words, "html"))
    steps = page.locator("article ol li").all_inner_texts()
    actions = result.get("steps") or [result["witness"]["action"]]
    assert len(steps) == len(actions)
    for text, action in zip(steps, actions, strict=True):
        assert action.get("path", action.get("command")) in text


def test_a_thousand_repositories_are_sorted_and_filtered(policylint, show):
    for number in range(1000):
        rules = [f"Tool{own}(x)" for own in range(12 if number == 500 else number % 3)]
        policylint.write({f"repo{number}/{SETTINGS}": {"permissions": {"deny": rules}}})
    page = show(policylint("check", "--select", "inert-rule", "--format", "html"))
    assert (len(names(page)), names(page)[0]) == (1000, "repo500")
    heads = page.locator("thead button")
    heads.nth(0).click()
    assert names(page)[:3] == ["repo0", "repo1", "repo2"]
    heads.nth(2).click()
    assert names(page)[0] == "repo500"
    heads.nth(2).click()
    assert names(page)[-1] == "repo500"
    page.locator("#words").fill("TOOL11")
    assert names(page) == ["repo500"]
    expect(page.locator("article:visible")).to_have_count(1)
    page.locator("#causes button").nth(1).click()
    expect(page.locator("#shown")).to_have_text("333 of 1000")
    page.locator("#words").fill("")
    page.locator("#tally").select_option("error")
    assert names(page) == []
