"""Turns what people type for a GPU into target names."""

import re
from collections.abc import Iterator, Mapping, Sequence

# Words of a product name that say nothing about the chip.
_BRAND_WORDS = {"amd", "radeon", "rx", "instinct"}
_LONGEST_CARD = 8


def _card_key(text: str) -> str:
    """The same for "AMD Radeon RX 7900 XT" and "rx7900xt"."""
    parts = re.findall(r"[a-z]+|[0-9]+", text.lower())
    return "".join(part for part in parts if part not in _BRAND_WORDS)


def _target_name(word: str) -> str:
    if version := re.fullmatch(r"([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{1,2})", word):
        # As for HSA_OVERRIDE_GFX_VERSION, where 9.0.10 is gfx90a.
        major, minor, stepping = map(int, version.groups())
        if max(minor, stepping) < 16:
            return f"gfx{major}{minor:x}{stepping:x}"
    # A target's packages hold the code for all of its modes.
    return re.sub(r"(:(xnack|sramecc)[+-])+$", "", word, flags=re.IGNORECASE)


def target_names(text: str, cards: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """`cards` has each target's product names. A word that means nothing stays as typed."""
    by_card = {_card_key(card): target for target in cards for card in cards[target]}
    for item in re.split(r"[,;]", text):
        words = item.split()
        while words:
            # The longest first, or "RX 6800 XT" would be an RX 6800 and a stray word.
            for length in range(min(len(words), _LONGEST_CARD), 0, -1):
                if target := by_card.get(_card_key(" ".join(words[:length]))):
                    break
            yield target or _target_name(words[0])
            del words[:length]
