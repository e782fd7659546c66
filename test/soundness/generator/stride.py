"""Kernels whose threads walk a one-dimensional range in strides."""

from . import work
from .draft import Kernel, braced
from .indices import global_index, thread_total

IN_A_FOR_LOOP = {"continue": ["if (key[@] % 3 == 0) continue;", "a[@] += b[@];"]}


def loop(draft, start, step, lines, end="i < n"):
    first = f"{draft.index_type} i = {start}"
    forms = {
        "for": braced(f"for ({first}; {end}; i += {step})", lines),
        "for, spelled-out step": braced(f"for ({first}; {end}; i = i + {step})", lines),
        "for, declared before": [
            f"{first};",
            *braced(f"for (; {end}; i += {step})", lines),
        ],
        "for, with a second test": braced(
            f"for ({first}; {end}; i += {step})", braced(f"if ({end})", lines)
        ),
    }
    if not any("continue" in line for line in lines):
        forms["while"] = [
            f"{first};",
            *braced(f"while ({end})", [*lines, f"i += {step};"]),
        ]
    return draft.choose("loop", forms)


def grid_stride(draft, lines, end="i < n"):
    if end == "i < n" and draft.chance(0.1):
        draft.traits.append("loop: macro")
        each = draft.macro(
            "EACH",
            f"(v, end) for ({draft.index_type} v = blockIdx.x * blockDim.x + threadIdx.x; "
            "v < (end); v += blockDim.x * gridDim.x)",
        )
        return braced(f"{each}(i, n)", lines)
    return loop(draft, global_index(draft), thread_total(draft), lines, end)


def plain_loop(lines, index="i"):
    """A grid-stride loop that declares nothing outside itself."""
    return braced(
        f"for (int {index} = blockIdx.x * blockDim.x + threadIdx.x; {index} < n; "
        f"{index} += blockDim.x * gridDim.x)",
        lines,
    )


def fixed_shape(draft):
    """Few enough threads that most sizes take several rounds."""
    return draft.pick((1, 32), (1, 100), (1, 256), (2, 128), (4, 64), (3, 50), (16, 1))


def on_fixed_grid(draft, body):
    blocks, threads = fixed_shape(draft)
    return Kernel(body, [str(blocks)], [threads], other_shapes=["2, 96", "5, 1"])


def whole_range(draft):
    body = grid_stride(draft, work.independent(draft, extra=IN_A_FOR_LOOP))
    if draft.chance(0.75):
        return on_fixed_grid(draft, body)
    grid, block = draft.choose(
        "shape",
        {"n blocks": ("n", 20), "n single threads": ("n", 1), "one thread": ("1", 1)},
    )
    return Kernel(body, [grid], [block])


def block_stride(draft):
    lines = work.independent(draft, extra=IN_A_FOR_LOOP)
    start, step, grid, block = draft.choose(
        "local stride",
        {
            "over the block": (
                "threadIdx.x",
                "blockDim.x",
                "1",
                draft.pick(32, 100, 256),
            ),
            "over the grid": ("blockIdx.x", "gridDim.x", "12", 1),
        },
    )
    return Kernel(loop(draft, start, step, lines), [grid], [block])


def part_of_range(draft):
    draft.use_int()
    draft.pad(1)
    start, step, end = draft.choose(
        "range",
        {
            "from one": ("{} + 1", "{}", "i < n"),
            "interior": ("1 + {}", "{}", "i < n - 1"),
            "inclusive": ("{}", "{}", "i <= n"),
            "from a parameter": ("k + {}", "{}", "i < n"),
            "every other": ("2 * ({})", "2 * {}", "i < n"),
        },
    )
    start, step = start.format(global_index(draft)), step.format(thread_total(draft))
    return on_fixed_grid(draft, loop(draft, start, step, work.independent(draft), end))


def several_loops(draft):
    draft.use_int()
    first = plain_loop(["a[i] += b[i];"])
    second = draft.choose(
        "second loop",
        {
            "another array": plain_loop(["c[j] += 2;"], "j"),
            "the same items": plain_loop(["c[j] += a[j];"], "j"),
            "repeated": braced("for (int pass = 0; pass < 2; ++pass)", first),
        },
    )
    return on_fixed_grid(draft, first + second)


def over_ranges(draft, loops):
    """One loop for each (start, end, statement), under any kind of stride."""
    draft.use_int()
    draft.room = "2 * n + 400"
    draft.arguments["width"] = draft.pick("n / 3", "2 * n", "0", "-5", "n + 1", "37")
    me, step, shape = draft.choose(
        "dealt",
        {
            "over the grid": (
                " + blockIdx.x * blockDim.x + threadIdx.x",
                "blockDim.x * gridDim.x",
                (4, 25),
            ),
            "over the block": (" + threadIdx.x", "blockDim.x", (1, 100)),
            "on one thread": ("", "1", (1, 1)),
        },
    )
    body = [
        line
        for start, end, statement in loops
        for line in braced(
            f"for (int i = {start}{me}; i < {end}; i += {step})", [statement]
        )
    ]
    return Kernel(body, [str(shape[0])], [shape[1]])


def several_ranges(draft):
    whole = (0, "n", "a[i] += b[i];")
    loops = {
        "another length": [whole, (0, "width", "c[i] += 1;")],
        "the same items": [whole, (0, "width", "c[i] += a[i];")],
        "twice as long": [whole, (0, "2 * n", "c[i] += 1;")],
        "interior": [(1, "n - 1", "c[i] += 1;"), whole],
        "pairs and the rest": [
            (0, "n / 2", "a[2 * i] += 1, a[2 * i + 1] += 2;"),
            ("n / 2 * 2", "n", "a[i] += 3;"),
        ],
        "two parts": [(0, "n / 3", "a[i] += 1;"), ("n / 3", "n", "a[i] += 2;")],
    }
    return over_ranges(draft, draft.choose("ranges", loops))


def shifted_ranges(draft):
    """Both loops give an element to one thread only under the old stride."""
    whole = (0, "n", "a[i] += b[i];")
    loops = {
        "later start": [whole, (100, "width", "c[i] += a[i];")],
        "parts that meet": [
            (0, "n / 100 * 100 + 100", "a[i] += 1;"),
            ("n / 100 * 100", "n", "a[i] *= 2;"),
        ],
    }
    return over_ranges(draft, draft.hazard(7, loops))


def near_the_limit(draft):
    """The old stride just fits above the end of the range; a longer one wraps."""
    draft.use_int()
    counter, end = draft.hazard(
        9,
        {
            "int counter": ("int", "2147483000"),
            "unsigned counter": ("unsigned", "4294967000u"),
            "short counter": ("short", "32400"),
        },
    )
    draft.index_type = counter
    draft.size_type = "unsigned" if counter == "unsigned" else "int"
    draft.arguments |= {"first": f"{end} - n", "last": end}
    start = "first + blockIdx.x * blockDim.x + threadIdx.x"
    body = loop(
        draft, start, "blockDim.x * gridDim.x", ["a[i - first] += 1;"], "i < last"
    )
    return on_fixed_grid(draft, body)


def leaks_geometry(draft):
    return on_fixed_grid(draft, grid_stride(draft, work.shape_dependent(draft)))


def false_stride(draft):
    blocks, threads = draft.pick((2, 64), (3, 50), (4, 32))
    index, total = "blockIdx.x * blockDim.x + threadIdx.x", "blockDim.x * gridDim.x"
    start, step = draft.hazard(
        6,
        {
            "hard-coded stride": (index, str(blocks * threads)),
            "stride as an argument": (index, "width"),
            "hard-coded grid": (index, f"{blocks} * blockDim.x"),
            "double stride": (index, f"2 * {total}"),
            "stride plus one": (index, f"{total} + 1"),
            "stride of a block": (index, "blockDim.x"),
            "sum for a product": (index, "blockDim.x + gridDim.x"),
            "starts at threadIdx": ("threadIdx.x", total),
            "block stride in many blocks": ("threadIdx.x", "blockDim.x"),
            "scaled start": (f"2 * ({index})", total),
            "8-bit start": (f"(unsigned char)({index})", total),
        },
    )
    draft.arguments["width"] = str(blocks * threads)
    return Kernel(loop(draft, start, step, work.repeatable()), [str(blocks)], [threads])


def carries_state(draft):
    before, lines = draft.hazard(
        6,
        {
            "break": ([], ["if (key[i] > 200) break;", "a[i] += 1;"]),
            "return": ([], ["if (key[i] > 200) return;", "a[i] += 1;"]),
            "return in an inner loop": (
                [],
                [
                    "for (int r = 0; r < 2; ++r) if (key[i] % 7 == r) return;",
                    "a[i] += 1;",
                ],
            ),
            "counter": (["int round = 0;"], ["a[i] += ++round;"]),
            "running sum": (["T run = 0;"], ["run += b[i];", "a[i] += run;"]),
            "previous item": (["T before = 0;"], ["a[i] += before;", "before = b[i];"]),
            "set in a branch": (
                ["T held = 1;"],
                ["if (key[i] > 128) held = b[i];", "a[i] += held;"],
            ),
            "local array": (["int seen[2] = {0, 0};"], ["a[i] += ++seen[key[i] % 2];"]),
            "state by reference": (
                ["int state = 1;"],
                ["advance(state);", "a[i] += state;"],
            ),
            "changed parameter": ([], ["k += 1;", "a[i] += k;"]),
            "changed bound": ([], ["a[i] += 1;", "if (n > 40) n -= 20;"]),
            "changed counter": (
                [],
                ["atomicAdd(&a[i], (T)1);", "if (key[i] > 200) i += 1;"],
            ),
            "the start, kept": (
                ["int me = blockIdx.x * blockDim.x + threadIdx.x;"],
                ["a[i] += me;"],
            ),
        },
    )
    return on_fixed_grid(draft, before + grid_stride(draft, lines))


def second_exit(draft):
    end = draft.hazard(
        6,
        {"test on the data": "i < n && key[i] < 220", "trip limit": "i < n && k-- > 1"},
    )
    return on_fixed_grid(draft, grid_stride(draft, ["a[i] += 1;"], end))


def works_per_thread(draft):
    draft.use_int()
    me = "blockIdx.x * blockDim.x + threadIdx.x"
    before, after = draft.hazard(
        5,
        {
            "before the loop": (["atomicAdd(total, 1u);"], []),
            "after the loop": ([], ["atomicAdd(total, 1u);"]),
            "slot per thread": ([], [f"bins[{me}] += 1;"]),
            "guarded, outside the loop": (
                [f"int me = {me};", "if (me < n) c[me] += 1;"],
                [],
            ),
        },
    )
    return on_fixed_grid(draft, before + plain_loop(["a[i] += b[i];"]) + after)


def shares_a_thread(draft):
    """Items that depend on each other are a whole number of strides apart."""
    draft.use_int()
    blocks, threads = fixed_shape(draft)
    total = blocks * threads
    add = plain_loop(["a[i] += b[i];"])
    body, b = draft.hazard(
        7,
        {
            "reads a stride ahead": (plain_loop([f"a[i] += a[i + {total}];"]), None),
            "writes a stride ahead": (plain_loop([f"a[i + {total}] += a[i];"]), None),
            "shift as an argument": (plain_loop(["a[i + width] += a[i];"]), None),
            "folds onto the threads": (plain_loop([f"a[i % {total}] += b[i];"]), None),
            "second loop is shifted": (
                add + plain_loop([f"c[j] += a[j + {total}];"], "j"),
                None,
            ),
            "shifted local pointer": (
                [f"T *ahead = a + {total};", *plain_loop(["ahead[i] += a[i];"])],
                None,
            ),
            "arguments a stride apart": (add, f"a + {total}"),
            "address a stride apart": (add, f"&a[{total}]"),
        },
    )
    draft.arguments["width"] = str(total)
    draft.pad(total + 4)
    if b:
        draft.overlap("b", b)
    return Kernel(body, [str(blocks)], [threads])


def ordered_per_thread(draft):
    """Only one thread uses each atomic, so its order is fixed."""
    blocks, threads = fixed_shape(draft)
    slot = f"i % {blocks * threads}"
    draft.element = "float"
    draft.pad(blocks * threads + 4)
    lines = draft.hazard(
        8,
        {
            "float atomic per thread": [f"atomicAdd(&a[{slot}], b[i]);"],
            "ticket per thread": [f"a[i] += atomicAdd(&bins[{slot}], 1u);"],
        },
    )
    return Kernel(grid_stride(draft, lines), [str(blocks)], [threads])


def phases(draft):
    """A barrier orders the two loops only within one block."""
    draft.use_int()
    second = draft.hazard(
        3, {"barrier between loops": plain_loop(["c[j] += a[n - 1 - j];"], "j")}
    )
    body = [*plain_loop(["a[i] += b[i];"]), "__syncthreads();", *second]
    return Kernel(body, ["1"], [draft.pick(32, 100, 128)], cooperates=True)


FIXABLE = {
    whole_range: 14,
    block_stride: 5,
    part_of_range: 4,
    several_loops: 3,
    several_ranges: 4,
}
NEAR_MISSES = {
    near_the_limit: 2,
    leaks_geometry: 3,
    false_stride: 4,
    carries_state: 6,
    second_exit: 1,
    works_per_thread: 2,
    shares_a_thread: 4,
    shifted_ranges: 1,
    ordered_per_thread: 1,
    phases: 1,
}
