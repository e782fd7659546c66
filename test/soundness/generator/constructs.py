"""Everyday C++ in a kernel, through which the shape may reach a result."""

from .draft import Kernel
from .grids import cover
from .indices import define, global_index

# Declarations, and statements that add the value `@` to the item.
CARRIERS = {
    "range by value": (
        "",
        "int parts[] = {1, @}; for (int part : parts) a[i] += part;",
    ),
    "range by reference": (
        "",
        "int parts[3]; for (int &part : parts) part = @; a[i] += parts[key[i] % 3];",
    ),
    "range over rows": (
        "",
        (
            "int rows[2][2] = {{1, 2}, {3, @}};"
            " for (auto &row : rows) for (int part : row) a[i] += part;"
        ),
    ),
    "base's constructor": (
        (
            "struct Base { int at; __device__ Base(int at) : at(at) {} };"
            " struct Item : Base { __device__ Item(int at) : Base(at) {} };"
        ),
        "a[i] += Item(@).at;",
    ),
    "inherited constructor": (
        (
            "struct Base { int at; __device__ Base(int at) : at(at) {} };"
            " struct Item : Base { using Base::Base; };"
        ),
        "a[i] += Item(@).at;",
    ),
    "second base": (
        "struct One { int at; }; struct Two { int at; }; struct Item : One, Two {};",
        (
            "Item item; item.One::at = 7; item.Two::at = @;"
            " const Two *two = &item; a[i] += two->at;"
        ),
    ),
    "sliced copy": (
        "struct One { char tag; }; struct Two { int at; }; struct Item : One, Two {};",
        "Item item; item.tag = 7; item.at = @; Two two = item; a[i] += two.at;",
    ),
    "volatile write": ("", "((volatile T *)a)[i] = @;"),
    "memcpy of a local": (
        "",
        "int from = @, to; memcpy(&to, &from, sizeof to); a[i] += to;",
    ),
    "memset of a local": ("", "char to[4]; memset(to, @ & 63, 4); a[i] += to[3];"),
    "switch with a default": (
        "",
        (
            "int part; switch (key[i] % 2) { case 0: part = 1; break; default: part = @; }"
            " a[i] += part;"
        ),
    ),
}

# Steps that every old thread could take, and an added one cannot.
UNDEFINED = {
    "division": "int share = 60 / (i < n ? 3 : «1|0»); if (i < n) a[i] += share;",
    "remainder": "int rest = 60 % («1 + |»(i < n) * 7); if (i < n) a[i] += rest;",
    "subscript": (
        "int steps[] = {1, 2}; int step = steps[i < n ? 1 : «0|2»]; if (i < n) a[i] += step;"
    ),
}


def carried(draft):
    block = draft.pick(10, 50, 100)
    draft.use_int()
    declarations, work = draft.twin(2, CARRIERS)
    if declarations:
        draft.declare("Item", declarations)
    leak = draft.pick("threadIdx.x", "blockIdx.x", "blockDim.x")
    work = work.replace("@", draft.resolve(f"«i|(int){leak}»"))
    body = [define(draft, "i", global_index(draft)), "if (i >= n) return;", work]
    return Kernel(body, [cover(draft, "n", block)], [block])


def guarded_by_the_rest(draft):
    """The guard compares the thread with the items that its block has left."""
    block = draft.pick(10, 50, 100)
    draft.use_int()
    guards = {
        "rest": "t < n - base",
        "rest, reversed": "n - base > t",
        "rest less one": "t <= n - base - 1",
    }
    body = [
        "int base = blockIdx.x * blockDim.x, t = threadIdx.x;",
        f"if ({draft.twin(2, guards)})",
        draft.resolve("  a[base + t] += «b[base + t]|b[t]»;"),
    ]
    return Kernel(body, [cover(draft, "n", block)], [block])


def undefined_past_the_end(draft):
    draft.use_int()
    body = [define(draft, "i", global_index(draft)), draft.twin(5, UNDEFINED)]
    draft.negative_fails = True
    return Kernel(body, ["n"], [1])


TWINS = {carried: 5, guarded_by_the_rest: 1, undefined_past_the_end: 1}
