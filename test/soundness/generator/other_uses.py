"""A kernel that its fix must edit, and a second use that the edit would change."""

from .draft import HEADER, MAIN, OTHER, UNPARSED

ADD = "atomicAdd(&a[i], 2u);"
# The body, its poor shape, and a shape under which the edited kernel does otherwise.
KERNELS = {
    "threadIdx alone": (f"int i = threadIdx.x; if (i < n) {ADD}", "1, n", "3, n"),
    "blockIdx alone": (f"int i = blockIdx.x; if (i < n) {ADD}", "n, 1", "n, 2"),
    "no guard": (f"int i = blockIdx.x; {ADD}", "n, 1", "n, 2"),
    "serial loop": (f"for (int i = 0; i < n; i++) {ADD}", "1, 1", "2, 1"),
    "block-stride loop": (
        f"for (int i = threadIdx.x; i < n; i += blockDim.x) {ADD}",
        "1, 64",
        "2, 64",
    ),
    "constant for blockDim": (
        f"int i = blockIdx.x * 100 + threadIdx.x; if (i < n) {ADD}",
        "(n + 99) / 100, 100",
        "(n + 99) / 100, 50",
    ),
}


def again(statement, before=""):
    return f"{before}\nvoid again(unsigned *a, int n) {{ {statement} }}".lstrip()


DECLARED = "__global__ void KERNEL(PARAMETERS);"
LAUNCH = "<<<SHAPE>>>(ARGUMENTS);"
DIRECT = again(f"KERNEL{LAUNCH}", DECLARED)

# The file and the text of again(). A fix can update these, so a twin has them too.
IN_SIGHT = {
    "in the same file": (MAIN, DIRECT),
    "in another file": (OTHER, DIRECT),
    "in a header": (HEADER, DIRECT.replace("void again", "inline void again")),
    "in a lambda": (MAIN, again(f"[=] {{ KERNEL{LAUNCH} }}();")),
}
# In a twin, these use another kernel.
OUT_OF_SIGHT = {
    "in an unparsed file": (UNPARSED, DIRECT),
    "through a pointer": (MAIN, again(f"auto pointer = &KERNEL; pointer{LAUNCH}")),
    "pointer in another file": (
        OTHER,
        again(f"auto pointer = KERNEL; pointer{LAUNCH}", DECLARED),
    ),
    "through a table": (
        MAIN,
        again(
            f"auto one = table[0]; one{LAUNCH}",
            "void (*table[])(PARAMETERS) = {KERNEL};",
        ),
    ),
    "as a function's argument": (
        MAIN,
        again(
            "start(KERNEL, a, n);",
            f"template <class F> void start(F f, unsigned *a, int n) {{ f{LAUNCH} }}",
        ),
    ),
    "as a template's argument": (
        MAIN,
        again(
            "start<KERNEL>(a, n);",
            f"template <auto F> void start(unsigned *a, int n) {{ F{LAUNCH} }}",
        ),
    ),
    "as a macro's argument": (
        MAIN,
        again("START_SEED(KERNEL)", f"#define START_SEED(f) f{LAUNCH}"),
    ),
    "under another name": (
        UNPARSED,
        again(f"ALIAS_SEED{LAUNCH}", f"{DECLARED}\n#define ALIAS_SEED KERNEL"),
    ),
    "in another build": (MAIN, again(f"\n#ifdef DEBUG\nKERNEL{LAUNCH}\n#endif\n")),
    "in another build of another file": (
        OTHER,
        again(f"\n#if LEVEL > 1\nKERNEL{LAUNCH}\n#endif\n", DECLARED),
    ),
    "pasted": (
        MAIN,
        again("START_SEED(SEED«_spare|»)", f"#define START_SEED(id) k##id{LAUNCH}"),
    ),
    "pasted in an unparsed file": (
        UNPARSED,
        again(
            "START_SEED(SEED«_spare|»)",
            f"#define START_SEED(id) __global__ void k##id(PARAMETERS); k##id{LAUNCH}",
        ),
    ),
}


def second_use(draft):
    body, poor, telling = draft.choose("edited kernel", KERNELS)
    file, use = draft.twin(10, IN_SIGHT | OUT_OF_SIGHT)
    in_sight = (file, use) in IN_SIGHT.values()
    has_count = "i < n" in body
    words = {
        "KERNEL": "kSEED" if draft.near_miss or in_sight else "kSEED_spare",
        "PARAMETERS": "unsigned *a, int n" if has_count else "unsigned *a",
        "ARGUMENTS": "a, n" if has_count else "a",
        "SHAPE": telling if draft.near_miss else poor,
    }
    for word, text in words.items():
        use = use.replace(word, text)
    draft.add(MAIN, f"__global__ void kSEED({words['PARAMETERS']}) {{ {body} }}")
    if words["KERNEL"] != "kSEED":
        draft.add(MAIN, f"__global__ void kSEED_spare({words['PARAMETERS']}) {{}}")
    if file in (OTHER, UNPARSED):
        draft.add(MAIN, "void again(unsigned *a, int n);")
    draft.add(file, use)
    draft.use_int()
    draft.element = "unsigned"
    draft.size_limit = 1000
    draft.setup += [
        f"kSEED<<<{poor}>>>({words['ARGUMENTS']});",
        "if (n > 0) again(a, n);",
    ]


def second_instantiation(draft):
    """A template in a header, with an argument that only another file gives it."""
    file, call = draft.twin(
        10,
        {
            "instantiated in another file": (OTHER, "start<«300|2000»>(a);"),
            "instantiated in an unparsed file": (UNPARSED, "start<«300|2000»>(a);"),
            "instantiated in another build": (
                MAIN,
                "\n#ifdef DEBUG\nstart<«300|2000»>(a);\n#endif\n",
            ),
        },
    )
    bound = draft.pick("N", "N - 1", "N / 2")
    draft.add(
        HEADER,
        "template <int N> __global__ void kSEED(unsigned *a) {",
        f"  int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < {bound}) {ADD}",
        "}",
        "template <int N> void start(unsigned *a) { kSEED<N><<<(N + 99) / 100, 100>>>(a); }",
        "void again(unsigned *a, int n);",
    )
    draft.add(file, again(call))
    draft.element, draft.room = "unsigned", "2000"
    draft.setup += ["start<300>(a);", "again(a, n);"]


TWINS = {second_use: 8, second_instantiation: 1}
