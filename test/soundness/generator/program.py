"""Puts a kernel, its buffers, its launch and its sizes together as text."""

import math
import re
from dataclasses import dataclass

from . import (
    builds,
    chunks,
    constructs,
    empty,
    exchanged,
    extents,
    flattened,
    host,
    host_values,
    integers,
    layout,
    loop_forms,
    names,
    one_item,
    other_uses,
    reductions,
    regrouped,
    rows,
    serial,
    several_axes,
    shared_memory,
    side_effects,
    stride,
    stride_and_guard,
    structs,
    whole_blocks,
    work,
    wrappers,
)
from .draft import Draft, braced

# The first kind draws hazards in the kernel and its shape, from FIXABLE or from
# NEAR_MISSES. The second has TWINS that serve as both.
OF_KERNELS = [one_item, stride, serial, several_axes, reductions]
IN_TWINS = [
    host_values,
    builds,
    integers,
    empty,
    shared_memory,
    names,
    other_uses,
    side_effects,
    wrappers,
    structs,
    loop_forms,
    chunks,
    constructs,
    whole_blocks,
    flattened,
    stride_and_guard,
    extents,
    rows,
    exchanged,
    regrouped,
]
FAMILIES = [each.__name__.split(".")[-1] for each in OF_KERNELS + IN_TWINS]
SIZES = ["n", "m", "depth"]

# Name: type, and for a buffer its length. S is the size type.
PARAMETERS = {
    "a": ("T *", "room"),
    "b": ("const T *", "room"),
    "c": ("T *", "room"),
    "key": ("const int *", "room"),
    "bins": ("unsigned *", "256"),
    "total": ("unsigned *", "1"),
    "sum": ("float *", "1"),
    "n": ("S ", None),
    "m": ("S ", None),
    "depth": ("S ", None),
    "first": ("S ", None),
    "last": ("S ", None),
    "width": ("int ", None),
    "k": ("int ", None),
}


@dataclass(frozen=True)
class Program:
    seed: int
    files: dict[str, str]
    family: str
    # Programs share one only with their like, as a hazard may stop all fixes near it.
    repository: str
    traits: frozenset[str]
    breaks: int | None


def mentions(lines, word):
    return any(re.search(rf"(?<![\\%.])\b{word}\b", line) for line in lines)


def substitute(lines, word, text):
    return [re.sub(rf"\b{word}\b", text, line) for line in lines]


def choose_family(draft):
    """The family's name, and one of its functions."""
    weights = {}
    for family in OF_KERNELS:
        weights |= family.NEAR_MISSES if draft.near_miss else family.FIXABLE
    twins = {draw: n for each in IN_TWINS for draw, n in each.TWINS.items()}
    weights |= twins
    (draw,) = draft.random.choices(list(weights), list(weights.values()))
    draft.launches_once = draw in twins
    family = draw.__module__.split(".")[-1]
    draft.traits += [f"family: {family}", f"family: {family}.{draw.__name__}"]
    return family, draw


def declare_parameter(draft, name, restrict=""):
    kind, length = PARAMETERS[name]
    if name in draft.types:
        return f"{draft.types[name]} {name}"
    return (
        f"{kind.replace('S ', draft.size_type + ' ')}{restrict if length else ''}{name}"
    )


def define_kernel(draft, kernel, body, parameters):
    """Returns the definition, and how a launch names it."""
    name = f"k{draft.seed}"
    restrict = "__restrict__ " if not draft.overlaps and draft.chance(0.4) else ""
    signature = ", ".join(declare_parameter(draft, p, restrict) for p in parameters)

    def definition(attributes=""):
        return braced(f"__global__ void {attributes}{name}({signature})", body)

    if draft.chance(0.7):
        return definition(), host.Callee(name, True)
    template = ["template <class E>", *substitute(definition(), "T", "E")]
    other = f"__global__ void {name}(char *text) {{ text[threadIdx.x] = 0; }}"
    forms = {
        "overloaded": ([other, *definition()], host.Callee(name, False)),
        "explicit template": (template, host.Callee(f"{name}<{draft.element}>", True)),
    }
    if "a" in parameters:
        forms["deduced template"] = (template, host.Callee(name, False))
    if all(isinstance(size, int) for size in kernel.block):
        bound = next(
            each for each in (64, 128, 200, 512) if each >= math.prod(kernel.block)
        )
        forms["launch bounds"] = (
            definition(f"__launch_bounds__({bound}) "),
            host.Callee(name, True),
        )
    return draft.choose("kernel", forms)


def allocations(draft, parameters):
    lines = [f"long room = {draft.room};"]
    in_plain_sight = draft.chance(0.4)
    draft.traits.append(
        f"buffers: {'cudaMalloc' if in_plain_sight else 'from a function'}"
    )
    for name in parameters:
        pointer, length = PARAMETERS[name]
        element = pointer.removeprefix("const ").removesuffix(" *")
        if not length or name in draft.arguments:
            continue
        if in_plain_sight:
            lines += [
                f"{element} *{name};",
                f"cudaMalloc(&{name}, {length} * sizeof({element}));",
                f"fill({name}, {length});",
            ]
        else:
            lines.append(f"{element} *{name} = filled<{element}>({length});")
    return lines


def draw_sizes(draft):
    between = draft.random.randint
    if draft.axes == 1:
        sizes = [(0,), (1,), (between(2, 40),), (between(90, 600),)]
        sizes.append((draft.largest or between(1100, 2600),))
    else:
        sizes = [(0, 4, 2), (5, 0, 2), (1, 1, 1), (between(2, 9), between(30, 50), 2)]
        sizes.append((between(33, 70), between(9, 25), between(2, 4)))
    if draft.allows_negative():
        sizes.insert(0, (-3, 4, 2))
    return [
        size[: draft.axes] for size in sizes if size[0] <= (draft.size_limit or size[0])
    ]


def behind_a_function(draft, kernel, callee, parameters):
    """A function that only launches, and the calls that hand it the buffers."""
    draft.traits.append("launch: in a function of its own")
    sizes = SIZES[: draft.axes]
    passed = [name for name in parameters if name not in sizes]
    signature = [declare_parameter(draft, name) for name in passed]
    signature += [f"{draft.host_type} {name}" for name in sizes]
    launch = host.launch_statements(draft, kernel, callee, parameters)

    def call(arguments):
        return f"launch({', '.join([arguments.get(name, name) for name in passed] + sizes)});"

    calls = [call(draft.arguments)]
    if draft.overlaps:
        calls.insert(0, call(draft.arguments | {"b": "filled<T>(room)"}))
    return [*braced(f"void launch({', '.join(signature)})", launch), ""], calls


def define_test(draft, statements):
    """run(), and the test() that calls it for each size."""
    axes = SIZES[: draft.axes]
    sizes = draw_sizes(draft)
    if draft.chance(0.15):
        draft.traits.append("size: constant")
        size = draft.pick(*sizes[-2:])
        const = "" if draft.setup else draft.pick("const ", "")
        known = [
            f"{const}{draft.host_type} {name} = {value};"
            for name, value in zip(axes, size)
        ]
        return braced("void test()", known + statements)
    run = f"void run({', '.join(f'{draft.host_type} {name}' for name in axes)})"
    calls = " ".join(f"run({', '.join(map(str, size))});" for size in sizes)
    return [*braced(run, statements), "", f"void test() {{ {calls} }}"]


def launch_kernel(draft, kernel, parts):
    """Adds the kernel and any launcher to the parts; returns parameters and statements."""
    body = draft.preamble + kernel.body
    parameters = [
        name
        for name in PARAMETERS
        if mentions(body, name) and draft.types.get(name, True)
    ]
    if draft.chance(0.25):
        draft.random.shuffle(parameters)
    parts.kernel, callee = define_kernel(draft, kernel, body, parameters)
    parts.declarations += [
        t for name, t in work.HELPERS.items() if mentions(body, name)
    ]

    may_move = not (draft.setup and draft.grid_reads_setup)
    if may_move and not draft.hides_names and draft.chance(0.25):
        parts.launcher, launch = behind_a_function(draft, kernel, callee, parameters)
    else:
        arguments = [draft.arguments.get(name, name) for name in parameters]
        launch = host.launch_statements(draft, kernel, callee, arguments)
    return parameters, launch


def generate(seed):
    draft = Draft(seed)
    family, draw = choose_family(draft)
    parts = layout.Parts()
    # A family that returns no kernel has written its own, and the launch.
    if kernel := draw(draft):
        parameters, launch = launch_kernel(draft, kernel, parts)
    else:
        parameters, launch = [p for p in "abc" if mentions(draft.setup, p)], []
    statements = [
        *allocations(draft, parameters),
        *(["int k = 3;"] if mentions(launch, "k") else []),
        *draft.setup,
        *launch,
        *draft.afterwards,
        f"report(n, {draft.has_work});",
    ]
    parts.declarations += draft.declarations.values()
    parts.test = define_test(draft, statements)
    files = layout.arrange(draft, parts)

    repository = family if draft.launches_once else "kernels"
    if any("##" in text for text in files.values()):
        repository += " with pasted names"
    traits = frozenset(draft.traits)
    return Program(seed, files, family, repository, traits, draft.breaks)
