"""A count or a pointer that reaches the kernel inside a struct."""

from .draft import MAIN

BOTH = "__host__ __device__"
MORE = "«n|n + 40»"

# The type, the argument made from `n`, and the kernel's bound. The grid is for `n`.
COUNTS = {
    "nested": (
        "struct Size { int spare, n; }; struct Box { char tag; Size size; };",
        f"Box{{1, {{n, {MORE}}}}}",
        "box.size.n",
    ),
    "in an array": (
        "struct Box { int extent[2]; };",
        f"Box{{{{n, {MORE}}}}}",
        "box.extent[1]",
    ),
    "hidden in a base": (
        "struct Base { int n; }; struct Box : Base { int n; };",
        f"Box{{{{{MORE}}}, n}}",
        "box.Base::n",
    ),
    "behind a getter": (
        (
            f"class Box {{ int n; public: Box(int n) : n(n) {{}} "
            f"{BOTH} int size() const {{ return {MORE}; }} }};"
        ),
        "Box(n)",
        "box.size()",
    ),
    "set by a constructor": (
        (
            f"class Box {{ int end; public: Box(int n) : end({MORE}) {{}} "
            "__device__ int size() const { return end; } };"
        ),
        "Box(n)",
        "box.size()",
    ),
    "beside another getter": (
        (
            f"class Box {{ int n, end; public: Box(int n) : n(n), end({MORE}) {{}} "
            f"{BOTH} int size() const {{ return n; }} "
            "__device__ int room() const { return end; } };"
        ),
        "Box(n)",
        "box.room()",
    ),
    "from a function": (
        f"struct Box {{ int n; }}; inline Box make(int n) {{ return {{{MORE}}}; }}",
        "make(n)",
        "box.n",
    ),
}


def count_in_struct(draft):
    definition, argument, bound = draft.twin(4, COUNTS)
    draft.add(
        MAIN,
        definition,
        "__global__ void kSEED(unsigned *a, Box box) {",
        "  int i = blockIdx.x * blockDim.x + threadIdx.x;",
        f"  if (i < {bound}) a[i] += 2;",
        "}",
    )
    draft.use_int()
    draft.element = "unsigned"
    draft.pad(50)
    if draft.choose("struct", {"in a variable": True, "built at the launch": False}):
        draft.setup.append(f"Box box = {argument};")
        argument = "box"
    draft.setup.append(f"if (n > 0) kSEED<<<(n + 99) / 100, 100>>>(a, {argument});")


# The members, their values, and a statement that adds one array to the other.
POINTERS = {
    "members": ("unsigned *to, *from;", "a, FROM", "box.to[i] += box.from[i];"),
    "an array of them": (
        "unsigned *at[2];",
        "{FROM, a}",
        "box.at[1][i] += box.at[0][i];",
    ),
    "untyped": (
        "void *to; const void *from;",
        "a, FROM",
        "((unsigned *)box.to)[i] += ((const unsigned *)box.from)[i];",
    ),
    "of two types": (
        "unsigned *to; unsigned char *from;",
        "a, (unsigned char *)(FROM)",
        "box.to[i] += box.from[4 * i];",
    ),
}


def pointers_in_struct(draft):
    """The launch cannot see where the second array is, so it has to test."""
    members, values, statement = draft.choose("pointers", POINTERS)
    start = draft.twin(
        7, {"apart": "«a + n|a + 1»", "nearly apart": "«a + n|a + n - 1»"}
    )
    draft.add(
        MAIN,
        f"struct Box {{ {members} }};",
        "unsigned *volatile keptSEED;",
        "__global__ void kSEED(Box box, int n) {",
        f"  for (int i = 0; i < n; i++) {statement}",
        "}",
    )
    draft.use_int()
    draft.element = "unsigned"
    draft.room = "2 * n + 4"
    draft.setup += [
        f"keptSEED = {start};",
        f"Box box = {{{values.replace('FROM', 'keptSEED')}}};",
        "if (n > 0) kSEED<<<1, 1>>>(box, n);",
    ]


TWINS = {count_in_struct: 4, pointers_in_struct: 2}
