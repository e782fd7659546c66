"""Arrays that lie side by side, or share one element, out of launchfix's sight."""

from .draft import Kernel

# What item j reads of b, and the number of elements that all items reach.
READS = {
    "every other": ("b[2 * j + 1]", "2 * n"),
    "stencil": ("b[j] + b[j + 2]", "n + 2"),
    "step at run time": ("b[j * k]", "3 * n - 2"),
    "offset at run time": ("b[j + k]", "n + 3"),
    "longer of two": ("b[j + 9] + b[j * k]", "max(n + 9, 3 * n - 2)"),
    "three at a time": ("b[3 * j] + b[3 * j + 1] + b[3 * j + 2]", "3 * n"),
    "through a pointer": ("*(b + 4 * j + k)", "4 * n"),
}
# The place that item j writes of a, whose last element may be b's first.
WRITES = {
    "every other": ("a[2 * j]", "2 * n - 1"),
    "offset at run time": ("a[j + k]", "n + 3"),
    "step at run time": ("a[3 * j + k]", "3 * n + 1"),
}


def side_by_side(draft, lower, upper, reach, work):
    draft.use_int()
    draft.room = "6 * n + 20"
    draft.twin(7, {f"{upper} starts in {lower}": None})
    draft.setup += [
        "T *all = filled<T>(room);",
        draft.resolve(f"T *rest = (T *)latestAllocation() + {reach}«| - 1»;"),
    ]
    draft.overlap(lower, "all")
    draft.overlap(upper, "rest")
    return Kernel([f"for (int j = 0; j < n; ++j) {work}"], ["1"], [1])


def read_extent(draft):
    value, reach = draft.choose("reads", READS)
    return side_by_side(draft, "b", "a", reach, f"a[j] += {value};")


def written_extent(draft):
    place, reach = draft.choose("writes", WRITES)
    return side_by_side(draft, "a", "b", reach, f"{place} += b[j];")


TWINS = {read_extent: 3, written_extent: 2}
