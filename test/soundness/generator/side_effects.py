"""Parts of a launch whose evaluation shows. Each must still happen once, and in order."""

from .draft import MAIN, UNPARSED
from .stride import plain_loop

# The body, the grid and the block.
KERNELS = {
    "guard": (
        "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] += b[i];",
        "(n + 99) / 100",
        "100",
    ),
    "stride loop": (" ".join(plain_loop(["a[i] += b[i];"])), "4", "64"),
    "serial loop": ("for (int i = 0; i < n; i++) a[i] += b[i];", "1", "1"),
}

NOTED = "template <class V> V noted(V value) { «|++calls; »return value; }"
# Declarations, and an expression with the value of `@` that may count its evaluation.
EFFECTS = {
    "comma": ("", "(«0|++calls», @)"),
    "arithmetic": ("", "(@ + 0 * «calls|calls++»)"),
    "function": (NOTED, "noted(@)"),
    "lambda": ("", "[&] { «|++calls; »return @; }()"),
    "macro": ("#define NOTED_SEED(value) («0|++calls», value)", "NOTED_SEED(@)"),
    "constructor": (
        "struct Tick { int none = 0; Tick() { «|++calls;» } };",
        "(@ + Tick().none)",
    ),
    "destructor": (
        "struct Tick { int none = 0; ~Tick() { «|++calls;» } };",
        "(@ + Tick().none)",
    ),
    "conversion": (
        "struct { operator int() const { «|++calls; »return 0; } } none;",
        "(@ + (int)none)",
    ),
    "subscript operator": (
        "struct { int operator[](int) const { «|++calls; »return 0; } } zeros;",
        "(@ + zeros[0])",
    ),
    "default argument": (
        "int none(int = «0|++calls») { return 0; }",
        "(@ + none())",
    ),
    "unparsed function": ("int unseen();", "(@ + unseen())"),
}
PLACES = ["grid", "block", "bytes", "stream", "count", "count", "pointer", "variable"]


def evaluated_once(draft):
    body, grid, block = draft.choose("kernel with effects", KERNELS)
    declarations, effect = draft.twin(10, EFFECTS)
    place = draft.choose("effect in", {each: each for each in PLACES})
    parts = {"grid": grid, "block": block, "pointer": "a", "count": "n"}
    if place in ("bytes", "stream") or draft.chance(0.3):
        # Chevrons are evaluated before arguments, so this stream shows a hoisted count.
        parts |= {"bytes": "64", "stream": "calls" if place == "count" else "16"}
    if place == "variable":
        draft.setup.append(f"int blocks = {effect.replace('@', grid)};")
        parts["grid"] = "blocks"
    else:
        parts[place] = effect.replace("@", parts[place])
    shape = f"{parts['grid']}, {parts['block']}"
    if "stream" in parts:
        shape += f", {parts['bytes']}, (cudaStream_t)(size_t){parts['stream']}"
    launch = f"kSEED<<<{shape}>>>({parts['pointer']}, b, {parts['count']})"

    draft.use_int()
    draft.add(MAIN, f"__global__ void kSEED(T *a, const T *b, int n) {{ {body} }}")
    draft.add(MAIN, "int calls;", declarations)
    if "unseen" in effect:
        unseen = "int unseen() { «|++calls; »return 0; }"
        draft.add(UNPARSED, "extern int calls;", draft.resolve(unseen))
    statement = draft.pick(
        *["@;"] * 3, "if (n > 1) @;", "for (int r = 0; r < 2; ++r) @;"
    )
    draft.setup.insert(0, "calls = 0;")
    draft.setup += [statement.replace("@", launch), 'printf("%d calls\\n", calls);']


TWINS = {evaluated_once: 7}
