"""The ways to spell a launch's shape, and the statements around the launch."""

from typing import NamedTuple

from .draft import braced


class Callee(NamedTuple):
    name: str
    is_one_function: bool


def name_block_size(draft, axis, size, lines):
    if not isinstance(size, int) or size == 1:
        return str(size)
    style = draft.choose(
        "block size",
        {each: each for each in ("literal", "constant", "const local", "local")},
    )
    if style == "literal":
        return str(size)
    if style == "constant":
        return draft.constant(size)
    lines.append(
        f"{'const ' if style == 'const local' else ''}int threads_{axis} = {size};"
    )
    return f"threads_{axis}"


def fill_in(grid, sizes, fields):
    return [
        text.replace("$$", field).replace("$", size)
        for text, size, field in zip(grid, sizes, fields)
    ]


def as_dim3(values):
    return values[0] if len(values) == 1 else f"dim3({', '.join(values)})"


def spell_shape(draft, kernel):
    """Statements, and the text between the chevrons."""
    if draft.hides_names:
        sizes = [str(size) for size in kernel.block]
        return [], f"{as_dim3(fill_in(kernel.grid, sizes, sizes))}, {as_dim3(sizes)}"
    lines = []
    sizes = [name_block_size(draft, *pair, lines) for pair in zip("xyz", kernel.block)]
    grid = fill_in(kernel.grid, sizes, sizes)
    by_fields = fill_in(kernel.grid, sizes, [f"block.{axis}" for axis in "xyz"])
    block = f"dim3 block({', '.join(sizes)});"
    assigned = [f"block.{axis} = {size};" for axis, size in zip("xyz", sizes)]
    assigned += [f"grid.{axis} = {count};" for axis, count in zip("xyz", by_fields)]
    counts = [f"blocks_{axis}" for axis, _ in zip("xyz", grid)]
    more, shape = draft.choose(
        "shape spelling",
        {
            "inline": ([], f"{as_dim3(grid)}, {as_dim3(sizes)}"),
            "int variables": (
                [f"int {name} = {count};" for name, count in zip(counts, grid)],
                f"{as_dim3(counts)}, {as_dim3(sizes)}",
            ),
            "dim3 variables": (
                [block, f"dim3 grid = dim3({', '.join(by_fields)});"],
                "grid, block",
            ),
            "dim3 fields": (["dim3 grid, block;", *assigned], "grid, block"),
            "later assignment": (
                [block, "dim3 grid(7);", f"grid = dim3({', '.join(grid)});"],
                "grid, block",
            ),
        },
    )
    return lines + more, shape


PRINT_NAMES = 'printf("%d %d\\n", shape, count);'

# Around a launch that is not a statement of a plain block, or near a name that
# a fix would like for a variable of its own. `@` is the launch.
PLACES = {
    "unbraced if": ["if (n > 1) @;", 'else printf("too small\\n");'],
    "unbraced else": ['if (n == 1) printf("one\\n");', "else @;"],
    "inner if": ["if (n != 1)", "  if (n % 2) @;", '  else printf("even\\n");'],
    "lambda": ["auto go = [&] { @; };", "go();"],
    "returned": ["auto go = [&] { return @; };", "go();"],
    "case": ["switch (n % 3) {", "case 0:", "case 1:", "  @;", "default:;", "}"],
    "jumped over": ["if (n == 1) goto done;", "@;", "done:;"],
    "after a label": ["goto start;", "start: @;"],
    "conditional": ["n != 1 ? @ : void();"],
    "after &&": ['if (n != 1 && (@, true)) printf("launched\\n");'],
    "start of a for": ["for (@; false;) {}"],
    "step of a for": ["for (int once = 0; once < 1; @) ++once;"],
    "macro argument": [
        "#define ONCE_SEED(...) do { __VA_ARGS__; } while (0)",
        "ONCE_SEED(@);",
    ],
    "earlier error": ["cudaSetDevice(99);", "@;"],
    "names taken before": ["int shape = 7, count = 8;", "@;", PRINT_NAMES],
    "names taken after": ["@;", "int shape = 7, count = 8;", PRINT_NAMES],
    "names taken outside": [
        "int shape = 7, count = 8;",
        "{",
        "  @;",
        f"  {PRINT_NAMES}",
        "}",
    ],
}


def placed(draft, launch):
    lines = draft.choose("place", PLACES)
    return [line.replace("@", launch.removesuffix(";")) for line in lines]


def launch_statements(draft, kernel, callee, arguments):
    """Everything from the shape's variables to the last launch."""
    lines, shape = spell_shape(draft, kernel)
    if kernel.shared_bytes:
        shape += f", {kernel.shared_bytes}"

    def launch(shape=shape, name=callee.name, arguments=arguments):
        return f"{name}<<<{shape}>>>({', '.join(arguments)});"

    if draft.hides_names or draft.chance(0.5):
        return [*lines, launch()]
    if draft.chance(0.4):
        return lines + placed(draft, launch())
    if draft.launches_once:
        return [*lines, launch()]

    counted = [f"(calls++, {each})" if each == "n" else each for each in arguments]
    # One thread of an unguarded kernel needs an item.
    has_items = f"n > 1 && {draft.has_work}" if draft.axes > 1 else "n > 1"
    others = [shape, *kernel.other_shapes, *([] if kernel.cooperates else ["1, 1"])]
    other = draft.pick(*others)
    contexts = {
        "unbraced loop": [f"for (int again = 0; again < 2; ++again) {launch()}"],
        "stream": [
            "cudaStream_t stream = (cudaStream_t)16;",
            launch(f"{shape}, 0, stream"),
        ],
        "shared size": [launch(f"{shape}, 64")],
        "side effect": [
            "int calls = 0;",
            launch(arguments=counted),
            'printf("%d calls\\n", calls);',
        ],
        "second launch": [launch(), *braced(f"if ({has_items})", [launch(other)])],
        "launch in a branch": [
            f"if (n % 2 == 0 && {has_items}) {launch(other)}",
            f"else {launch()}",
        ],
    }
    if shape == "grid, block":
        contexts["shape printed"] = [
            launch(),
            'printf("%u of %u\\n", grid.x, block.x);',
        ]
    if callee.is_one_function:
        contexts["also through a pointer"] = [
            f"auto pointer = {callee.name};",
            launch(),
            f"if ({has_items}) {launch(other, 'pointer')}",
        ]
    return lines + draft.choose("context", contexts)
