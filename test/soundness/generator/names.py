"""Names that mean one thing where a fix copies them from, and another where it puts them."""

from .draft import MAIN, Kernel
from .indices import global_index

INDEX = "blockIdx.x * blockDim.x + threadIdx.x"
SIDE = "const int side = 30;"

# Declarations, the guard's bound (900), what follows the kernel, and host statements.
HIDDEN_BOUNDS = {
    "local hides a constant": (SIDE, "side * side", "", "const int «edge|side» = 2;"),
    "local hides a macro's constant": (
        f"{SIDE}\n#define CELLS_SEED (side * side)",
        "CELLS_SEED",
        "",
        "int «edge|side» = 2;",
    ),
    "local hides an enumerator": (
        "enum { cells = 900 };",
        "cells",
        "",
        "enum { «few|cells» = 4 };",
    ),
    "local hides a function": (
        "__host__ __device__ constexpr int cells() { return 900; }",
        "cells()",
        "",
        "auto «few|cells» = [] { return 4; };",
    ),
    "local type hides a type": (
        "struct Board { static const int cells = 900; };",
        "Board::cells",
        "",
        "struct «Tile|Board» { enum { cells = 4 }; };",
    ),
    "local type hides a cast": (
        "typedef int whole;\nconst long cells = 900;",
        "(whole)cells",
        "",
        "typedef unsigned char «byte|whole»;",
    ),
    "local hides the operand of sizeof": (
        "typedef char Row[900];",
        "(int)sizeof(Row)",
        "",
        "int «line|Row» = 0;",
    ),
    "using declaration": (
        f"{SIDE}\nnamespace small {{ const int side = 2; }}",
        "side * side",
        "",
        "«|using small::side;»",
    ),
    "macro defined again": (
        "#define CELLS_SEED 900",
        "CELLS_SEED",
        "«|#undef CELLS_SEED\n#define CELLS_SEED 4»",
        "",
    ),
    "macro that has ended": (
        "#define CELLS_SEED 900",
        "CELLS_SEED",
        "«|#undef CELLS_SEED»",
        "",
    ),
    "macro hides a constant": (SIDE, "side * side", "#define «edge|side» 2", ""),
}

# A fix adds a parameter and an index to this kernel. NAME is what it may call them.
# Declarations, the work for item `@`, and what follows the kernel.
CAPTURES = {
    "constant": ("const int NAME = 20;", "a[@] += NAME;", ""),
    "constant in a macro": (
        "const int NAME = 20;\n#define STEP_SEED (NAME + 1)",
        "a[@] += STEP_SEED;",
        "",
    ),
    "function in a macro": (
        "__device__ int NAME() { return 20; }\n#define STEP_SEED NAME()",
        "a[@] += STEP_SEED;",
        "",
    ),
    "type in a macro": (
        "typedef char NAME;\n#define STEP_SEED sizeof(NAME)",
        "a[@] += STEP_SEED;",
        "",
    ),
    "unused macro": ("#define NAME 20", "a[@] += 1;", "#undef NAME"),
    "inner local": ("", "for (int NAME = 0; NAME < 3; ++NAME) a[@] += NAME;", ""),
    "local in a macro": (
        "#define THRICE_SEED(code) for (int NAME = 0; NAME < 3; ++NAME) code",
        "THRICE_SEED(atomicAdd(&a[@], (T)1));",
        "",
    ),
    "later local": ("", "a[@] += 1; int NAME = 2; a[@] += NAME;", ""),
}

# What follows the kernel, statements before the launch, and statements after it.
PRINT = 'printf("%d\\n", (int)NAME);'
BYSTANDERS = {
    "global used afterwards": ("int NAME = 7;", "", PRINT),
    "global used by a macro": (
        f"int NAME = 7;\n#define SHOW_SEED {PRINT}",
        "",
        "SHOW_SEED",
    ),
    "function called afterwards": ("int NAME() { return 7; }", "", "NAME();"),
    "type used afterwards": ("struct NAME {};", "", "NAME object;"),
    "local type": ("", "struct NAME {};", ""),
    "local declared by a macro": (
        "#define DECLARE_SEED int NAME = 7;",
        "",
        "DECLARE_SEED",
    ),
    "local of another build": ("", "", f"#ifdef DEBUG\nint NAME = 7; {PRINT}\n#endif"),
    "macro": ("#define NAME 7", "", PRINT),
    "function-like macro": ("#define NAME(...) 7", "", ""),
}
OF_THE_HELPER = ["shape", "shape", "count", "grid", "block", "each", "launchfix"]

ONE_ITEM = f"int i = {INDEX}; if (i < BOUND)"
# Whole programs, because a template's arguments are theirs to choose.
TEMPLATES = {
    "macro over template parameters": (
        (
            "#define CELLS_SEED (W * H)\n"
            "template <int W, int H> __global__ void kSEED(T *a) {"
            f" {ONE_ITEM.replace('BOUND', '«W * H|CELLS_SEED»')} a[i] += 1; }}"
        ),
        "kSEED<30, 30><<<9, 100>>>(a);",
    ),
    "template parameter's name at the launch": (
        (
            "template <int W> __global__ void kSEED(T *a) {"
            f" {ONE_ITEM.replace('BOUND', 'W')} a[i] += 1; }}"
        ),
        "const int «V|W» = 4; kSEED<900><<<9, 100>>>(a);",
    ),
    "variable hides the deduced type": (
        (
            "struct cell { T value; };\n"
            "template <class V> __global__ void kSEED(V *a, int n) {"
            f" {ONE_ITEM.replace('BOUND', 'n')} a[i].value += 1; }}"
        ),
        (
            "auto *«cells|cell» = (struct cell *)a;"
            " kSEED<<<(n + 99) / 100, 100>>>(«cells|cell», n);"
        ),
    ),
    "deduced type has no name": (
        (
            "template <class F> __global__ void kSEED(T *a, int n, F step) {"
            f" {ONE_ITEM.replace('BOUND', 'n')} a[i] += step.by; }}\n"
            "struct «Step |»{ int by; } step{2};"
        ),
        "kSEED<<<(n + 99) / 100, 100>>>(a, n, step);",
    ),
}


def named(draft, entry, clashes):
    name = draft.pick(*clashes) if draft.near_miss else "spare"
    draft.traits.append(f"name: {name}")
    draft.use_int()
    draft.hides_names = True
    return name, [text.replace("NAME", name) for text in entry]


def hidden_bound(draft):
    declarations, bound, after, setup = draft.twin(10, HIDDEN_BOUNDS)
    draft.hides_names = True
    draft.room, draft.has_work = "900", "true"
    draft.declare("bound", declarations)
    draft.add(MAIN, after)
    draft.setup.append(setup)
    body = [f"int i = {global_index(draft)};", f"if (i < {bound}) a[i] += 1;"]
    return Kernel(body, ["9"], [100])


def captured_in_kernel(draft):
    name, (declarations, work, after) = named(
        draft, draft.twin(10, CAPTURES), ["n", "n", "i", "i", "count", "idx"]
    )
    draft.types[name] = None
    draft.negative_fails = True
    draft.declare("name", declarations)
    draft.add(MAIN, after)
    return Kernel([work.replace("@", "blockIdx.x")], ["n"], [1])


def bystander(draft):
    _, (after_kernel, setup, afterwards) = named(
        draft, draft.twin(10, BYSTANDERS), OF_THE_HELPER
    )
    draft.add(MAIN, after_kernel)
    draft.setup.append(setup)
    draft.afterwards.append(afterwards)
    # A stream or a shared size calls for the helper's longer form.
    body = [f"int i = {INDEX};", "if (i < n) a[i] += 1;"]
    return Kernel(body, ["(n + $ - 1) / $"], [100], shared_bytes=draft.pick("", "64"))


def template(draft):
    definition, launch = draft.twin(10, TEMPLATES)
    draft.use_int()
    draft.room = "n + 903"
    draft.add(MAIN, definition)
    draft.setup.append(launch)


TWINS = {hidden_bound: 3, captured_in_kernel: 3, bystander: 3, template: 1}
