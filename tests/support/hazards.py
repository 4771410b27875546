"""The commands that the proofs take to have an effect, or to reach some files."""

from functools import cache

from policylint.hazards.catalog import load_catalog
from policylint.hazards.spellings import called, having, wrapped
from tests.support.projects import PLACES


@cache
def commands_having(effect):
    catalog = load_catalog()
    return having(catalog, catalog.forms(effect))


def commands_touching(access, paths):
    catalog = load_catalog()
    spellings = (form.spellings_for(paths, PLACES) for form in catalog.file_forms(access))
    return wrapped(catalog, called(spellings))
