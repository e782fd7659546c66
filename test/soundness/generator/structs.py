"""A count that reaches the kernel inside a struct."""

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


TWINS = {count_in_struct: 4}
