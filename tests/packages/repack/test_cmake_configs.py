from hypothesis import given
from hypothesis import strategies as st

from repack.cmake_configs import relocate

CLIMB = 'get_filename_component(ROOT "${ROOT}" PATH)\n'


@given(st.integers(4, 7))
def test_both_ways_of_climbing_lose_one_level(levels):
    def config(count):
        return CLIMB * count + f'get_filename_component(P "${{DIR}}/{"../" * count}" ABSOLUTE)\n'

    assert relocate(config(levels)) == config(levels - 1)
    assert relocate(config(levels), moved_up=False) == config(levels)


@given(st.text().filter(lambda text: "/" not in text and "PATH" not in text))
def test_text_with_no_path_is_unchanged(text):
    assert relocate(text) == text


def test_no_system_folder_is_left():
    config = 'find_dependency(x HINTS ${R} PATHS "/opt/rocm")\nset(L "${P}/lib/x86_64-linux-gnu/a")'
    assert relocate(config) == 'find_dependency(x HINTS ${R})\nset(L "${P}/lib/a")'
