"""Which of Tensile's kernels a GPU may choose from, for a number of columns."""

from hypothesis import given
from hypothesis import strategies as st

from repack.tensile_grids import within_grids

TILES_AND_PARTS = st.lists(st.tuples(st.sampled_from([1, 8, 32, 128]), st.integers(1, 60)))


def holds(predicate, gfx, columns):
    value = predicate["value"]
    match predicate["type"]:
        case "Not":
            return not holds(value, gfx, columns)
        case "AMDGPU":
            return gfx in [each["value"] for each in value["value"]]
    assert (predicate["type"], predicate["index"]) == ("SizeLessThan", 1)
    return columns < value


def offered(library, *problem):
    if "table" in library:
        return [row["index"] for row in library["table"]]
    rows = (row for row in library["rows"] if holds(row["predicate"], *problem))
    return next((offered(row["library"], *problem) for row in rows), [])


@given(TILES_AND_PARTS, st.integers(0, 8192), st.integers(0, 1))
def test_gfx12_gets_just_the_kernels_that_fit_and_others_all(kernels, multiple, more):
    columns = 1024 * multiple + more
    solutions = [
        {"index": index, "sizeMapping": {"macroTile": [64, tile, 1], "globalSplitU": parts}}
        for index, (tile, parts) in enumerate(kernels)
    ]
    table = {"table": [{"index": each["index"]} for each in solutions]}
    library = within_grids({"solutions": solutions, "library": table})["library"]
    fit = [i for i, (tile, parts) in enumerate(kernels) if -(-columns // tile) * parts <= 65536]
    assert offered(library, "gfx1200", columns) == offered(library, "gfx1201", columns) == fit
    assert offered(library, "gfx1100", columns) == [*range(len(kernels))]
