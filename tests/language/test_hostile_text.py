"""Paths, templates and values that once crashed or stalled what read them."""

from decimal import Decimal

import pytest

from flowstudio.language import codec
from flowstudio.language.parse_cache import ParseCache
from flowstudio.language.paths import Path, parse_path
from flowstudio.language.templates import parse_template, spell
from flowstudio.language.values import TooLargeError, measure
from tests.support.definitions import flow, messages, says


@pytest.mark.parametrize("half", ["\\ud83d", "\\ude00"])
def test_half_a_character_is_no_key(half):
    said = messages(flow(says(f'{{{{$["{half}"]}}}}')))

    assert parse_path(f'$["{half}"]') is None
    assert half in codec.loads(codec.dumps(said))[0]
    assert parse_path('$["\\ud83d\\ude00"]') == Path(("😀",))


def test_slots_that_never_close_are_scanned_once():
    text = '["{{"]' * 200_000

    assert parse_template(text + "{{$.a}}") == ((text, Path(("a",))), (), True)


def test_long_texts_do_not_pile_up_among_the_parsed():
    lengths = ParseCache(len)

    assert [lengths["x" * size] for size in range(99_800, 100_000)] == [*range(99_800, 100_000)]
    assert sum(lengths.values()) < 9_000_000


@pytest.mark.parametrize("number", ["1E+399", "1E-399"])
def test_a_number_weighs_what_a_template_would_write(number):
    assert measure(Decimal(number)) >= len(spell(Decimal(number))) >= 400


def test_a_part_that_is_shared_is_weighed_once_and_counted_every_time():
    doubled = [1]
    for _ in range(60):
        doubled = [doubled, doubled]

    assert measure(doubled, room=2**70) == 8 * 2**60 - 3


def test_a_shared_part_is_held_to_the_depth_of_each_place():
    part = [["x" * 20_000]]

    with pytest.raises(TooLargeError, match="nested"):
        measure([part, [part]], depth=3)
