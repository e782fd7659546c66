"""Mixed integer types, with values near their limits. Few items run all the same."""

from .draft import Kernel, braced
from .work import at

INDEX = "blockIdx.x * blockDim.x + threadIdx.x"
WIDE_INDEX = "(size_t)blockIdx.x * blockDim.x + threadIdx.x"
TOTAL = "blockDim.x * gridDim.x"
WORK = "atomicAdd(&bins[(unsigned)i % 251], 1u);"

# `whole` is a multiple of every block size here, so the original has no spare thread.
WHOLE = "int whole = n > 0 ? (n + 99) / 100 * 100 : 100;"


def span(first, last):
    """The declarations of the kernel's two scalars, as the host has them too."""
    return {"first": first.split(" = "), "last": last.split(" = ")}


# The scalars, and the count of items in terms of them.
COUNTS = {
    "wide product": (
        span("int = «4000|50000» + n", "int = 50000"),
        "(size_t)first * last / 1048576",
    ),
    "wide product, shifted": (
        span("unsigned = «4000|70000» + n", "unsigned = 70000"),
        "((uint64_t)first * last >> 22)",
    ),
    "triangle": (
        span("int = «40000|60000» + n", "int = 1"),
        "(long long)first * (first - last) / 2 / 1000000",
    ),
    "wide sum": (
        span("int = «1000|2000000000»", "int = 2000000000 + n"),
        "((long long)first + last) / 4000000",
    ),
    "wide difference": (
        span("int = «1000|-2000000000»", "int = 2000000000 + n"),
        "((int64_t)last - first) / 4000000",
    ),
    "wide literal": (
        span("int = «1000|3000000» + n", "int = 2000000"),
        "first * 1000LL / last",
    ),
    "ring counters": (
        span("unsigned = «1000|4294967200u»", "unsigned = first + whole"),
        "(last - first)",
    ),
    "16-bit ring counters": (
        span("uint16_t = «1000|65500»", "uint16_t = first + whole"),
        "(uint16_t)(last - first)",
    ),
    "product that is meant to wrap": (
        span("unsigned = «3|2654435761u»", "unsigned = 1000 + n"),
        "(first * last % 1999)",
    ),
    "signed and unsigned": (
        span("int = «40|-40»", "unsigned = whole"),
        "(last + first)",
    ),
    "unsigned quotient": (
        span("int = «2000000000|-2000000000»", "unsigned = 2000000 + n"),
        "(first / last)",
    ),
    "narrowing cast": (
        span("int = «0|65536»", "int = whole"),
        "(unsigned short)(first + last)",
    ),
    "scoped enumeration": (
        span("int = 0", "«int|Size» = «int|Size»(whole)"),
        "(first + static_cast<int>(last))",
    ),
}

# The scalars, the index's declaration, the guard, and the count for the grid.
RANGES = {
    "top of 32 bits under a wide end": (
        span(
            "uint32_t = «100000|(1ull << 32)» - whole",
            "uint64_t = 0ull + first + whole",
        ),
        f"uint32_t i = first + {INDEX};",
        "i < last",
        "last - first",
    ),
    "top of unsigned": (
        span("unsigned = «100000|UINT_MAX» - whole", "unsigned = first + whole"),
        f"unsigned i = first + {INDEX};",
        "i < last",
        "last - first",
    ),
    "top of int": (
        span("int = «100000|INT_MAX» - whole", "long = first + whole"),
        f"int i = first + {INDEX};",
        "i < last",
        "last - first",
    ),
    "top of 16 bits": (
        span("int = 65535 - whole", "int = 65535"),
        f"«int|unsigned short» i = first + {INDEX};",
        "i < last",
        "last - first",
    ),
    "top of a short": (
        span("int = 32767 - whole", "int = 32767"),
        f"int i = («int|short»)(first + {INDEX});",
        "i < last",
        "last - first",
    ),
    "top of 8 bits": (
        span("int = 55", "int = 255"),
        f"auto i = static_cast<«int|uint8_t»>(first + {INDEX});",
        "i < last",
        "last - first",
    ),
    "8 bits that go round": (
        span("int = 0", "int = whole + 200"),
        f"«int|unsigned char» i = {INDEX};",
        "i < last",
        "last",
    ),
    "bit-field that goes round": (
        span("int = 0", "int = whole + 200"),
        f"struct {{ unsigned bits«| : 8»; }} at{{{INDEX}}}; int i = at.bits;",
        "i < last",
        "last",
    ),
    "narrow result of a function": (
        span("int = 0", "int = whole + 200"),
        f"int i = [](unsigned v) -> «int|uint8_t» {{ return v; }}({INDEX});",
        "i < last",
        "last",
    ),
    "no limit": (
        span("size_t = «1000000|SIZE_MAX»", "size_t = whole"),
        f"size_t i = {INDEX};",
        "i < first && i < last",
        "last",
    ),
    "negative limit, compared unsigned": (
        span("int = 0", "int = «whole|-1»"),
        f"size_t i = {WIDE_INDEX};",
        "i < last",
        "whole",
    ),
    "one unsigned test for both ends": (
        span("int = «0|8»", "int = whole"),
        f"int i = {INDEX} - first;",
        "(unsigned)i < (unsigned)last",
        "last + first",
    ),
    "unsigned index below zero": (
        span("int = «0|8»", "int = whole"),
        f"unsigned i = {INDEX} - first;",
        "i < last",
        "last + first",
    ),
}

# The scalars, the counter's type, and whether the loop strides already.
LOOPS = {
    "negative start": (span("int = «1|-1»", "size_t = whole"), "int", False),
    "negative end": (span("int = 0", "int = «whole|-5»"), "int", False),
    "serial to the top of int": (
        span("int = «100000|INT_MAX» - whole", "int = first + whole"),
        "int",
        False,
    ),
    "serial to the top of unsigned": (
        span("unsigned = «100000|UINT_MAX» - whole", "size_t = first + whole"),
        "unsigned",
        False,
    ),
    "serial 8-bit counter": (span("int = 50", "int = 250"), "«int|uint8_t»", False),
    "striding 16-bit counter": (
        span("int = 65300 - whole", "int = 65300"),
        "«int|uint16_t»",
        True,
    ),
    "striding under a wide end": (
        span("unsigned = «100000|4294967000u» - whole", "size_t = first + whole"),
        "unsigned",
        True,
    ),
}

# A fix replaces `@`, an unsigned built-in, with text of its own.
USES = {
    "added to a float": (
        "float t = k * «19.5f|19.09859f» + @; unsigned v = (t - (int)t) * 1048576;"
    ),
    "subtracted": "unsigned v = («9000|9» - @) / 7;",
    "multiplied": "unsigned v = «k|-k» * @ % 7;",
    "below zero": "unsigned v = (@ - «0|k») / 1000000;",
    "compared with a negative": "unsigned v = @ < k - «0|9» ? 1 : 2;",
    "product that wraps": "unsigned v = @ * «3u|2654435761u» >> 20;",
    "complemented": "unsigned v = «|~»@ % 1000;",
    "its size": "unsigned v = sizeof(«int|@») * @;",
    "its type": "auto copy = @; copy -= «0|k»; unsigned v = copy % 1000;",
    "picks an overload": "unsigned v = kind(«(int)|»@);",
    "argument of a constructor": "Cell cell«{@}|(@)»; unsigned v = cell.at;",
}
USED = {
    "kind": "template <class V> __device__ int kind(V) { return sizeof(V) + (V(-1) > 0); }",
    "Cell": "struct Cell { int at; __device__ Cell(unsigned v) : at(v) {} };",
}


def pass_scalars(draft, scalars):
    draft.use_int()
    draft.has_work = "true"
    draft.setup.append(WHOLE)
    const = draft.pick("", "const ")
    for name, (kind, value) in scalars.items():
        draft.types[name] = kind
        draft.setup.append(f"{const}{kind} {name} = {value};")
        if kind == "Size":
            draft.declare(kind, "enum class Size : int {};")


def guarded_items(draft, declaration, guard, count):
    block = draft.pick(10, 50, 100)
    draft.grid_reads_setup = "whole" in count
    body = draft.pick([f"if ({guard}) {WORK}"], [f"if (!({guard})) return;", WORK])
    return Kernel([declaration, *body], [f"({count} + $$ - 1) / $$"], [block])


def computed_count(draft):
    scalars, count = draft.twin(9, COUNTS)
    pass_scalars(draft, scalars)
    index = f"{draft.pick('size_t', 'long long')} i = {WIDE_INDEX};"
    return guarded_items(draft, index, f"i < {count}", count)


def range_at_a_limit(draft):
    scalars, *rest = draft.twin(9, RANGES)
    pass_scalars(draft, scalars)
    return guarded_items(draft, *rest)


def loop_at_a_limit(draft):
    scalars, counter, strides = draft.twin(9, LOOPS)
    pass_scalars(draft, scalars)
    start, step = (f"first + {INDEX}", f"i += {TOTAL}") if strides else ("first", "i++")
    body = braced(f"for ({counter} i = {start}; i < last; {step})", [WORK])
    return Kernel(body, ["2"], [64]) if strides else Kernel(body, ["1"], [1])


def replaced_built_in(draft):
    line = draft.twin(9, USES)
    draft.use_int()
    draft.negative_fails = True
    for name, text in USED.items():
        if name in line:
            draft.declare(name, text)
    body = [line, draft.pick("a[@] += v;", "atomicAdd(total, v);")]
    return Kernel(at("blockIdx.x", body), ["n"], [1])


TWINS = {
    computed_count: 3,
    range_at_a_limit: 5,
    loop_at_a_limit: 2,
    replaced_built_in: 2,
}
