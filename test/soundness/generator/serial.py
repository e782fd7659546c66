"""Loops that run on one thread, where any dependence and any order is fixed."""

from . import stride, work
from .draft import Kernel, braced

DEPENDENT = {
    "reads the next": ["a[i] += a[i + 1];"],
    "writes the next": ["a[i + 1] += a[i];"],
    "far shift": ["a[i + 300] += a[i];"],
    "shift by a parameter": ["a[i + k] += a[i];"],
    "reads the first": ["a[i] += a[0];"],
    "reads the last": ["a[i] += a[n - 1];"],
    "mirror": ["a[i] += a[n - 1 - i];"],
    "halved subscript": ["a[i / 2] += b[i];"],
    "doubled subscript": ["a[2 * i] += a[i];"],
    "overlapping pairs": ["a[2 * i] += 1;", "a[2 * i + 2] *= 2;"],
    "scatter": ["a[key[i]] += b[i];"],
    "gather in place": ["a[i] += a[key[i]];"],
    "plain sum": ["*total += key[i];"],
    "plain histogram": ["bins[key[i]]++;"],
    "last one wins": ["if (key[i] > 100) *total = i;"],
    "through a second array": ["c[i + 1] = b[i];", "a[i] += c[i];"],
    "through a local pointer": ["T *next = a + 1;", "next[i] += a[i];"],
    "through a helper": ["bump(a, i + 1);", "c[i] += a[i];"],
    "reads an atomic's target": ["atomicAdd(total, 1u);", "a[i] += *total;"],
    "scale that may be zero": ["a[i * (k - 3)] += b[i];"],
}
ORDERED = {
    "float sum": ["atomicAdd(sum, b[i]);"],
    "float bins": ["atomicAdd(&a[key[i] % 4], b[i]);"],
    "output slot": ["a[atomicAdd(total, 1u)] += b[i];"],
    "ticket": ["a[i] += atomicAdd(total, 1u);"],
    "tested result": ["if (atomicMax(total, (unsigned)key[i]) < key[i]) a[i] += 1;"],
    "exchange": ["atomicExch(total, (unsigned)i);"],
    "retried mix": work.retried("was / 2", "key[i]"),
    "add and maximum": ["atomicAdd(total, 1u);", "atomicMax(total, 3u * key[i]);"],
    "print": ['if (i % 37 == 0) printf("item %d\\n", (int)i);', "a[i] += 1;"],
}
# Host statements, and then what is passed as b.
OVERLAPS = {
    "shifted argument": ([], "a + 1"),
    "address of an element": ([], "&a[2]"),
    "through a variable": (["T *view = a + 1;"], "view"),
    "half way": ([], "a + n / 2"),
    "through a function": (["T *view = (T *)disguised(a + 1);"], "view"),
    "for large sizes": (
        ["T *view = filled<T>(n);", "if (n > 200) view = a + 1;"],
        "view",
    ),
    "reassigned after cudaMalloc": (
        ["T *view;", "cudaMalloc(&view, 64);", "view = a + 1;"],
        "view",
    ),
}


def counted_loop(draft, lines):
    index = draft.index_type
    forms = {
        "for": braced(f"for ({index} i = 0; i < n; i++)", lines),
        "for, pre-increment": braced(f"for ({index} i = 0; i < n; ++i)", lines),
        "from one": braced(f"for ({index} i = 1; i < n; i += 1)", lines),
        "by twos": braced(f"for ({index} i = 0; i < n; i += 2)", lines),
        "declared before": [f"{index} i;", *braced("for (i = 0; i < n; i++)", lines)],
    }
    if not any("continue" in line for line in lines):
        forms["while"] = [f"{index} i = 0;", *braced("while (i < n)", [*lines, "i++;"])]
    if index == draft.size_type == "int":
        forms["inclusive"] = braced("for (int i = 0; i <= n - 1; i++)", lines)
        forms["downwards"] = braced("for (int i = n - 1; i >= 0; i--)", lines)
    return draft.choose("serial loop", forms)


def on_one_thread(body):
    return Kernel(body, ["1"], [1])


def any_loop(draft, lines):
    return on_one_thread(draft.pick(counted_loop, stride.grid_stride)(draft, lines))


def independent(draft):
    lines = work.independent(draft, extra=stride.IN_A_FOR_LOOP)
    return on_one_thread(counted_loop(draft, lines))


def behind_a_test(draft):
    loop = counted_loop(draft, work.independent(draft, extra=stride.IN_A_FOR_LOOP))
    me = "int me = blockIdx.x * blockDim.x + threadIdx.x;"
    forms = {
        "first thread": braced("if (threadIdx.x == 0 && blockIdx.x == 0)", loop),
        "first index": [me, *braced("if (me < 1)", loop)],
        "others leave": [me, "if (me != 0) return;", *loop],
    }
    return on_one_thread(draft.choose("test for one thread", forms))


def behind_a_false_test(draft):
    loop = counted_loop(draft, ["a[i] += 1;"])
    forms = {
        "the only thread leaves": ["if (threadIdx.x == 0) return;", *loop],
        "a thread that is not there": braced("if (threadIdx.x == 1)", loop),
        "a test of the size too": braced("if (threadIdx.x == 0 && n > 100)", loop),
    }
    return on_one_thread(draft.hazard(2, forms))


def rows_and_columns(draft, table=None):
    draft.use_int()
    draft.axes = 2
    draft.room = "n * m + n + m + 4"
    lines = table or work.independent(draft, "(y * n + x)")
    columns = braced("for (int x = 0; x < n; x++)", lines)
    return on_one_thread(braced("for (int y = 0; y < m; y++)", columns))


def dependent_rows(draft):
    lines = draft.hazard(
        7,
        {
            "the row above": ["a[(y + 1) * n + x] += a[y * n + x];"],
            "column sums": ["a[x] += b[y * n + x];"],
            "rows that overlap": ["a[y * (n / 2) + x] += b[x];"],
            "diagonals": ["a[y + x] += b[x];"],
        },
    )
    return rows_and_columns(draft, lines)


def dependent(draft):
    draft.room = "2 * n + 320"
    return any_loop(draft, draft.hazard(7, DEPENDENT))


def overlapping(draft):
    draft.room = "2 * n + 12"
    if draft.chance(0.15):
        draft.overlap("b", draft.hazard(7, {"the same array under a stencil": "a"}))
        return any_loop(draft, ["a[i] += b[i + 1];"])
    setup, argument = draft.hazard(7, OVERLAPS)
    draft.setup += setup
    draft.grid_reads_setup = False
    draft.overlap("b", argument)
    return any_loop(draft, ["a[i] += b[i];"])


def ordered(draft):
    draft.element = "float"
    draft.room = "2 * n + 260"  # a second launch goes on from the same counter
    return any_loop(draft, draft.hazard(8, ORDERED))


def more_than_a_loop(draft):
    condition, before, lines, after = draft.pick(
        (5, ["*total += 1;"], ["a[i] += 1;"], []),
        (5, [], ["a[i] += 1;"], ["atomicAdd(total, 1u);"]),
        (6, ["T run = 0;"], ["run += b[i];", "a[i] += run;"], []),
        (6, ["unsigned all = 0;"], ["all += key[i];"], ["*total = all;"]),
        (6, [], ["if (key[i] > 245) break;", "a[i] += 1;"], []),
        (6, [], ["*a++ += b[i];"], []),
        (
            7,
            [],
            ["a[i] += b[i];"],
            ["for (int j = 0; j < n; j++) c[j] += a[n - 1 - j];"],
        ),
    )
    draft.hazard(condition, {f"serial `{' '.join(before + lines + after)}`": None})
    return on_one_thread(before + counted_loop(draft, lines) + after)


FIXABLE = {independent: 10, behind_a_test: 2, rows_and_columns: 2}
NEAR_MISSES = {
    dependent: 6,
    dependent_rows: 1,
    behind_a_false_test: 1,
    overlapping: 4,
    ordered: 6,
    more_than_a_loop: 3,
}
