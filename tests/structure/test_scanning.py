import re

from hypothesis import given, settings
from hypothesis import strategies as st

from finecomb.text.scanning import matches, narrow_lower


@settings(derandomize=True, max_examples=200)
@given(st.text(":; a“\n", max_size=30))
def test_matches_are_those_of_finditer(text):
    pattern = re.compile(r"[:;“][ :]*a?")
    assert [found.span() for found in matches(pattern, text, ":;“")] == [
        found.span() for found in pattern.finditer(text)
    ]


def test_lower_case_moves_no_offset():
    assert narrow_lower("İSTANBUL “Straße” 😀 Annex") == "?stanbul ?stra?e? ? annex"
