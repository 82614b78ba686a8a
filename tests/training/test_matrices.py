"""Counting the papers that use each term."""

from collections import Counter
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from brundage.scoring.terms import bag_of_words
from brundage_training.matrices import papers_per_term

BATCHES = st.lists(st.lists(st.text("abc ", max_size=12), max_size=4), min_size=1, max_size=4)


@given(BATCHES, st.integers(1, 3), st.integers(1, 50))
def test_the_counts_are_the_same_however_the_work_is_cut_up(batches, fewest, keys_a_range):
    texts = [text for batch in batches for text in batch]
    plain = Counter(key for text in texts for key in bag_of_words([text]).keys.tolist())
    with patch("brundage_training.matrices._KEYS_A_RANGE", keys_a_range):
        keys, counts = papers_per_term(list(map(bag_of_words, batches)), fewest)
    expected = sorted(pair for pair in plain.items() if pair[1] >= fewest)
    assert list(zip(keys.tolist(), counts.tolist(), strict=True)) == expected
