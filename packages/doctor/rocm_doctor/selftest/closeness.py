"""Compares a GPU's real or complex numbers with the CPU's."""

from collections.abc import Sequence


def differences(
    routine: str, actual: Sequence[complex], wanted: Sequence[complex], tolerance: float
) -> list[str]:
    pairs = list(zip(actual, wanted, strict=True))
    # Written so that NaN is wrong.
    wrong = [i for i, (got, want) in enumerate(pairs) if not abs(got - want) <= tolerance]
    if not wrong:
        return []
    first = f"at {wrong[0]}: {actual[wrong[0]]:g}, not {wanted[wrong[0]]:g}"
    return [f"{routine} got {len(wrong)} of {len(pairs)} values wrong ({first})"]
