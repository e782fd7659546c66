"""Code that one parse does not see: other builds' branches, and unknown functions.

layout.BUILDS says which macros the other builds define.
"""

from . import host_values
from .draft import HEADER, OTHER, UNPARSED
from .grids import cover, poor_block
from .host_values import route
from .one_item import guarded_range, with_index
from .stride import grid_stride, on_fixed_grid


def either(test, then, otherwise=None):
    return "\n".join(
        [test, then, *(["#else", otherwise] if otherwise else []), "#endif"]
    )


def in_debug(then, otherwise=None):
    return either("#ifdef DEBUG", then, otherwise)


VALUE = "«2|blockIdx.x + blockDim.x»"
EXTRA = f"a[i] += {VALUE};"

# Declarations, and then the work for item i.
DEVICE_BRANCHES = {
    "#ifdef": ("", in_debug(EXTRA)),
    "#else": ("", either("#ifndef DEBUG", "a[i] += 5;", EXTRA)),
    "#if on a value": ("", either("#if LEVEL > 1", EXTRA)),
    "#elif": ("", either("#if 0\n#elif defined(DEBUG)", EXTRA)),
    "two macros at once": ("", in_debug(either("#if LEVEL == 2", EXTRA))),
    "part of an expression": ("", f"a[i] += 1\n{in_debug('+ ' + VALUE)}\n;"),
    "derived macro": (
        in_debug("#define CHECKED_SEED"),
        either("#ifdef CHECKED_SEED", EXTRA),
    ),
    "macro that drops its argument": (
        in_debug("#define TRACE_SEED(code) code", "#define TRACE_SEED(code)"),
        f"TRACE_SEED({EXTRA})",
    ),
    "macro that is empty": (
        in_debug(f"#define MARK_SEED {EXTRA}", "#define MARK_SEED"),
        "MARK_SEED if (k) a[i] += 1;",
    ),
    "macro with two values": (
        in_debug(f"#define STEP_SEED ({VALUE})", "#define STEP_SEED 1"),
        "a[i] += STEP_SEED;",
    ),
    "plain if": ("", f"if (LEVEL > 1) {EXTRA}"),
    "if constexpr": ("", f"if constexpr (LEVEL > 1) {EXTRA}"),
    "constant flag": (
        in_debug("constexpr bool checked = true;", "constexpr bool checked = false;"),
        f"if (checked) {EXTRA}",
    ),
    "function with two bodies": (
        in_debug(
            f"__device__ inline int step() {{ return {VALUE}; }}",
            "__device__ inline int step() { return 1; }",
        ),
        "a[i] += step();",
    ),
    "better overload": (
        "__device__ inline int step(long) { return 1; }\n"
        + in_debug(f"__device__ inline int step(int) {{ return {VALUE}; }}"),
        "a[i] += step(0);",
    ),
    "specialisation": (
        (
            "template <int> __device__ int step() { return 1; }\n"
            f"template <> __device__ inline int step<2>() {{ return {VALUE}; }}"
        ),
        "a[i] += step<LEVEL>();",
    ),
    "default member": (
        f"struct Step {{\n{in_debug(f'int by = {VALUE};', 'int by = 1;')}\n}};",
        "a[i] += Step{}.by;",
    ),
}

RETURN = f"{{ return {VALUE}; }}"
# Declarations, what another file defines, and the call.
CALLEES = {
    "function": ("__device__ int step();", f"__device__ int step() {RETURN}", "step()"),
    "method": (
        "struct Step { __device__ int get() const; };",
        f"__device__ int Step::get() const {RETURN}",
        "Step().get()",
    ),
    "namesake of a library function": (
        "__device__ float erff(float);",
        f"__device__ float erff(float) {RETURN}",
        "(int)erff(1.0f)",
    ),
    "overload of a library function": (
        "struct Tag {};\n__device__ int abs(Tag);",
        f"__device__ int abs(Tag) {RETURN}",
        "abs(Tag())",
    ),
    "behind a visible function": (
        "__device__ int step();\n__device__ inline int outer() { return step() + 1; }",
        f"__device__ int step() {RETURN}",
        "outer()",
    ),
}

HOST_BRANCHES = {
    "skipped assignment": route(f"int value = OLD;\n{in_debug('value = NEW;')}"),
    "two initialisers": route(in_debug("int value = NEW;", "int value = OLD;")),
    "choice by a macro's value": route("const int value = LEVEL > 1 ? NEW : OLD;"),
    "host macro that drops its argument": route(
        "int value = OLD; TRACE_SEED(value = NEW);",
        before=in_debug("#define TRACE_SEED(code) code", "#define TRACE_SEED(code)"),
    ),
    "host function with two bodies": route(
        "int value = choose(OLD, NEW);",
        before="int choose(int one, int two) {\n"
        f"{in_debug('return two;', 'return one;')}\n}}",
    ),
    "host default member": route(
        "Config config; int value = config.checked ? NEW : OLD;",
        before="struct Config {\n"
        f"{in_debug('bool checked = true;', 'bool checked = false;')}\n}};",
    ),
    "size of a host type": route(
        "int value = sizeof(real) == 8 ? NEW : OLD;",
        before=in_debug("typedef double real;", "typedef float real;"),
    ),
}

REAL = in_debug("typedef «float|double» real;", "typedef float real;")
# Declarations, host statements, the guard's bound, and the count for the grid.
EXTENTS = {
    "sizeof in the bound": (
        REAL,
        [],
        "n * (int)(sizeof(real) / 4)",
        "n * (int)(sizeof(real) / 4)",
    ),
    "sizeof in the bound alone": (REAL, [], "n * (int)sizeof(real) / 4", "n"),
    "constant in the bound": (
        in_debug("constexpr int parts = «1|2»;", "constexpr int parts = 1;"),
        [],
        "n * parts",
        "n * parts",
    ),
    "enumerator in the bound": (
        f"enum {{ One,\n{in_debug('«|Two,»')}\nParts }};",
        [],
        "n * Parts",
        "n * Parts",
    ),
    "macro in the bound alone": ("", [], "n * LEVEL", "n« * LEVEL|»"),
    "check that a build leaves out": (
        "",
        [
            "«if (n > 1000) n = 1000;|»",
            either("#ifndef DEBUG", "if (n > 1000) n = 1000;"),
        ],
        "n",
        "1000",
    ),
}


def around(draft, lines):
    if draft.chance(0.7):
        return guarded_range(draft, lines)
    return on_fixed_grid(draft, grid_stride(draft, lines))


def device_branch(draft):
    declarations, work = draft.twin(1, DEVICE_BRANCHES)
    draft.declare("branches", declarations)
    return around(draft, ["a[i] += 1;", work])


def callee_elsewhere(draft):
    declarations, definition, call = draft.twin(1, CALLEES)
    # Only a body that launchfix parses can be proved harmless.
    file = draft.pick(OTHER, UNPARSED, UNPARSED) if draft.near_miss else OTHER
    draft.add(HEADER, declarations)
    draft.add(file, definition)
    return around(draft, [f"a[i] += {call};"])


def host_branch(draft):
    return host_values.any_use(draft, 1, HOST_BRANCHES, host_values.COUNTS)


def extent(draft):
    declarations, setup, bound, count = draft.twin(1, EXTENTS)
    draft.use_int()
    draft.declare("extent", declarations)
    draft.setup += setup
    draft.room = "2 * n"
    block = poor_block(draft)
    lines = [f"if (i < {bound}) a[i] += 1;"]
    return with_index(draft, lines, cover(draft, count, block), block)


TWINS = {device_branch: 5, callee_elsewhere: 3, host_branch: 3, extent: 2}
