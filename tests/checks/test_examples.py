"""The examples on each check's page are true, and the manual shows them."""

import pytest

from policylint.checks.pages import load_page
from policylint.model.finding import CHECK_IDS
from scripts import check_pages
from tests.support.projects import project_of


@pytest.mark.parametrize("check", CHECK_IDS)
def test_wrong_is_reported_and_right_is_not(check):
    examples = load_page(check).examples
    assert examples
    for example in examples:
        wrong, right = (project_of(files).check(fixes=False) for files in example[1:])
        assert check in {finding.check for finding in wrong.findings}, example.title
        assert check not in {finding.check for finding in right.findings}, example.title


def test_the_pages_in_the_manual_are_current():
    written = {path.name: path.read_text("utf-8") for path in check_pages.FOLDER.iterdir()}
    assert written == check_pages.pages(), "run: python -m scripts.check_pages"
