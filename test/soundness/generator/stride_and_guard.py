"""A stride loop with a guard: along another axis, or within each round."""

from .draft import Kernel

INDICES = [
    "int column = blockIdx.x * blockDim.x + threadIdx.x;",
    "int top = blockIdx.y * blockDim.y + threadIdx.y;",
]
ROWS = "for (int row = top; row < m; row += blockDim.y * gridDim.y)"
AT = "row * n + column"
COVER = "(n + $ - 1) / $"
# The condition that each breaks, its body, and its blocks along x.
BESIDE = {
    "too few columns": (
        4,
        f"if (column < n) {ROWS} a[{AT}] += b[{AT}];",
        f"«{COVER}|1»",
    ),
    "work after the loop": (
        6,
        f"if (column >= n) return; {ROWS} a[{AT}] += 1;«| atomicAdd(total, 1u);»",
        COVER,
    ),
    "running value": (
        6,
        f"int seen = 0; {ROWS} if (column < n) a[{AT}] = seen «=|+=» key[{AT}];",
        COVER,
    ),
    "work beside the guard": (
        5,
        f"{ROWS} {{ if (column < n) a[{AT}] += 1; «if (column < n) |»atomicAdd(total, 1u); }}",
        COVER,
    ),
}
ROUNDS = {
    "work outside the guard": "if (i < n) a[i] += b[i];«| atomicAdd(total, 1u);»",
    "start of the round": "if (i < n) a[i] += «i|base»;",
    "place in the round": "if (i < n) a[i] += «i|own»;",
    "wider guard": "if (i < n«| + 40») a[i] += 1;",
    "rounds are counted": "++rounds; if (i < n) a[i] += «1|rounds»;",
}


def beside(draft):
    draft.use_int()
    draft.axes, draft.room, draft.has_work = 2, "n * m", "n > 0 && m > 0"
    name = draft.pick(*BESIDE)
    condition, *rest = BESIDE[name]
    body, across = draft.twin(condition, {name: rest})
    return Kernel([*INDICES, body], [across, "2"], [draft.pick(10, 16), 2])


def in_rounds(draft):
    draft.use_int()
    draft.pad(40)
    work = draft.twin(6, ROUNDS)
    body = [
        "int own = blockIdx.x * blockDim.x + threadIdx.x;",
        *(["int rounds = 0;"] if "rounds" in work else []),
        "for (int base = 0; base < n; base += gridDim.x * blockDim.x) {",
        f"  int i = base + own; {work}",
        "}",
    ]
    return Kernel(body, [draft.pick("2", "3")], [draft.pick(50, 64)])


TWINS = {beside: 3, in_rounds: 2}
