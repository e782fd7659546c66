"""Work that a first thread does whatever the count. An empty grid never did it."""

from .draft import Kernel, braced
from .grids import EMPTY_FAILS, cover
from .indices import define, global_index
from .stride import plain_loop

ITEM = "if (i < n) a[i] += 1;"
ONCE = "*total += 1;"

FIRST_THREADS = {
    "index is zero": [f"if («i < n && |»i == 0) {ONCE}", ITEM],
    "not the index": [ITEM, f"if («i < n && |»!i) {ONCE}"],
    "index below one": [f"if («i < n && |»i < 1) {ONCE}", ITEM],
    "a few threads": ["if («i < n && |»i < 4) bins[i] += 1;", ITEM],
    "before the return": [
        "«if (i >= n) return;|»",
        f"if (i == 0) {ONCE}",
        "if (i >= n) return;",
        "a[i] += 1;",
    ],
    "in an else": [ITEM, f"«if (i < n && i == 0)|else if (i == 0)» {ONCE}"],
    "reads the last item": ["if («i < n && |»i == 0) *total += key[n - 1];", ITEM],
    "prints": ['if («i < n && |»i == 0) printf("%d items\\n", n);', ITEM],
    "through a flag": ["bool leads = «i < n && |»i == 0;", f"if (leads) {ONCE}", ITEM],
    "in a helper": ["if («i < n && |»i == 0) bump(total, 0);", ITEM],
    "in a switch": [f"«if (i < n) |»switch (i) {{ case 0: {ONCE} }}", ITEM],
    "guard of at least one": ["if (i < «n|max(n, 1)») a[i] += 1;"],
    "guard with an or": ["if (i < n«| || i == 0») a[i] += 1;"],
    "tests the count": [f"if (i == 0 && n «>|<=» 0) {ONCE}", ITEM],
}


def grid(draft, block):
    """Mostly one that is empty for no items. The others must still run their thread."""
    if draft.chance(0.2):
        return cover(draft, "n", block)
    forms = {name: form for name, form in EMPTY_FAILS.items() if "}(" not in form}
    return draft.choose("grid", forms).format(n="n")


def first_thread(draft):
    draft.use_int()
    draft.pad(4)
    lines = draft.twin(5, FIRST_THREADS)
    block = draft.pick(10, 50, 100)
    if any("key[n - 1]" in line for line in lines):
        count = "(n + $ - 1) / $"
    else:
        count = grid(draft, block)
    return Kernel([define(draft, "i", global_index(draft)), *lines], [count], [block])


def beside_a_loop(draft):
    draft.use_int()
    draft.pad(4)
    me = "blockIdx.x * blockDim.x + threadIdx.x"
    loop = plain_loop(["a[i] += 1;"])
    body = draft.twin(
        5,
        {
            "before a stride loop": [f"if («n > 0 && |»{me} == 0) {ONCE}", *loop],
            "after a stride loop": [
                *loop,
                f"if («n > 0 && |»blockIdx.x == 0 && threadIdx.x == 0) {ONCE}",
            ],
            "first round of a stride loop": braced(
                f"for (int i = {me}; i < «n|max(n, 1)»; i += blockDim.x * gridDim.x)",
                ["a[i] += 1;"],
            ),
        },
    )
    return Kernel(body, [grid(draft, 100)], [100])


def empty_axis(draft):
    """One axis has no items, and the other has some."""
    draft.use_int()
    draft.axes = 2
    draft.room = "n * m + 4"
    draft.has_work = "n > 0 && m > 0"
    edge = draft.twin(
        5,
        {
            "first column": "if («x < n && |»x == 0 && y < m) bins[y] += 1;",
            "first row": "if («y < m && |»y == 0 && x < n) bins[x] += 1;",
            "corner": f"if («x < n && y < m && |»x == 0 && y == 0) {ONCE}",
        },
    )
    body = [
        *(define(draft, axis, global_index(draft, axis)) for axis in "xy"),
        edge,
        "if (x < n && y < m) a[y * n + x] += 1;",
    ]
    return Kernel(body, ["(n + $ - 1) / $", "(m + $ - 1) / $"], [10, 5])


TWINS = {first_thread: 4, beside_a_loop: 1, empty_axis: 1}
