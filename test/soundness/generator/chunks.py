"""Kernels in which each thread takes a run of neighbouring items."""

from . import stride, work
from .draft import braced
from .indices import global_index, thread_total

ROUNDED_UP = "S share = (n + all - 1) / all;"
LOOP = "for (S i = begin; i < end; i++)"

# The statements before the loop, and its head. The near misses skip or repeat items.
RUNS = {
    "fraction": (
        [],
        "for (S i = n * me / all; i < «n * (me + 1) / all|n * me / all + n / all»; ++i)",
    ),
    "min": (
        [
            "S share = «(n + all - 1)|n» / all;",
            "S begin = me * share;",
            "S end = min(begin + share, n);",
        ],
        LOOP,
    ),
    "clamped": (
        [
            ROUNDED_UP,
            "S begin = me * share, end = begin + share«| - (share > 1)»;",
            "if (end > n) end = n;",
        ],
        LOOP,
    ),
    "tested in the loop": (
        ["S share = n / all + 1;", "S begin = «me|(me + 1)» * share;"],
        "for (S i = begin; i < begin + share && i < n; i++)",
    ),
    "remainder to the last": (
        [
            "S share = n / all;",
            "S begin = me * share;",
            "S end = me == all - 1 ? n«| - n % all» : begin + share;",
        ],
        LOOP,
    ),
    "remainder to the first threads": (
        [
            "S share = n / all, extra = n % all;",
            "S begin = me * share + (me < extra ? me : extra);",
            "S end = begin + share + (me «|+ 1 »< extra);",
        ],
        LOOP,
    ),
    "idle threads return": (
        [
            "S begin = n * me / all, end = n * (me + 1) / all;",
            "if («begin|me» >= n) return;",
        ],
        LOOP,
    ),
    "share rounded in a branch": (
        [
            "S share = n / all;",
            "if (n % all «!= 0|> 9») share++;",
            "S begin = me * share;",
            "S end = begin + share < n ? begin + share : n;",
        ],
        LOOP,
    ),
}

# The statements before the loop, and its body. Each depends on the runs.
BY_RUN = {
    "place in the run": ([], ["a[i] += i - begin;"]),
    "length of the run": ([], ["a[i] += share;"]),
    "first of the run": ([], ["a[i] += b[begin];"]),
    "the one before": ([], ["if (i > begin) a[i] += a[i - 1];"]),
    "running sum": (["T run = 0;"], ["run += b[i];", "a[i] += run;"]),
    "early end": ([], ["if (key[i] > 200) break;", "a[i] += 1;"]),
    "slot of the thread": ([], ["c[me % (n + 1)] = 1;", "a[i] += 1;"]),
}


def with_runs(draft, before, head, lines):
    draft.index_type = draft.size_type
    kernel = stride.on_fixed_grid(draft, [])
    in_one_block = kernel.grid == ["1"] and draft.chance(0.5)
    body = [
        f"S me = {'threadIdx.x' if in_one_block else global_index(draft)};",
        f"S all = {'blockDim.x' if in_one_block else thread_total(draft)};",
        *before,
        *braced(head, lines),
    ]
    kernel.body = [line.replace("S ", f"{draft.size_type} ") for line in body]
    return kernel


def runs(draft):
    before, head = draft.twin(4, RUNS)
    return with_runs(draft, before, head, work.independent(draft))


def work_in_runs(draft):
    more, lines = [], ["a[i] += b[i];"]
    draft.pad(2)
    if draft.near_miss:
        more, lines = draft.hazard(6, BY_RUN)
    before = [ROUNDED_UP, "S begin = me * share;", *more]
    if draft.chance(0.5):
        head = "for (S i = begin; i < min(begin + share, n); i++)"
    else:
        head = "for (S turn = 0; turn < share; turn++)"
        lines = ["S i = begin + turn;", "if (i >= n) break;", *lines]
    return with_runs(draft, before, head, lines)


TWINS = {runs: 4, work_in_runs: 2}
