"""Rows along x and columns along y, which a fix exchanges in the kernel."""

from .draft import Kernel, braced
from .indices import define, global_index
from .several_axes import covering_grid, stride_over

# `@` is the place of the element in row x and column y.
WORK = {
    "row in the result": "a[@] += «x|threadIdx.x»;",
    "column in the result": "a[@] += «y|blockIdx.y»;",
    "width of the block": "a[@] += b[@] + «2|blockDim.x»;",
    "column in a helper": "a[@] += «b[@]|lane()»;",
}
LANE = "__device__ inline int lane() { return threadIdx.y; }"
COLUMN = "__device__ inline int column() { return blockIdx.y * blockDim.y + threadIdx.y; }"


def draw_work(draft):
    draft.use_int()
    draft.axes = 2
    draft.room = "n * m"
    draft.has_work = "n > 0 && m > 0"
    work = draft.twin(2, WORK).replace("@", "x * m + y")
    if "lane()" in work:
        draft.declare("lane", LANE)
    return work, list(draft.pick((32, 1), (32, 4), (64, 2)))


def strided_rows(draft):
    work, block = draw_work(draft)
    columns = stride_over(draft, "y", "m", [work])
    return Kernel(stride_over(draft, "x", "n", columns), ["2", "3"], block)


def guarded_rows(draft):
    """Only rows that surely fit the grid's y are exchanged."""
    work, block = draw_work(draft)
    rows = draft.choose("rows", {"few": "3", "any number": "n"})
    draft.room = f"{rows} * m"
    column = global_index(draft, "y")
    if draft.chance(0.3):
        draft.traits.append("column: from a function")
        column = draft.declare("column", COLUMN) + "()"
    body = [
        define(draft, "x", global_index(draft, "x")),
        define(draft, "y", column),
        *braced(f"if (x < {rows} && y < m)", [work]),
    ]
    if rows != "n":
        draft.has_work = "m > 0"
    return Kernel(body, covering_grid(draft, [rows, "m"], block), block)


TWINS = {strided_rows: 2, guarded_rows: 2}
