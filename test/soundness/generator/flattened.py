"""Kernels that number their threads through several dimensions."""

from .draft import Kernel, braced

# The index, the number of threads, and the sizes of grid and block along y.
BLOCKS = "gridDim.x * gridDim.y * blockDim.x"
NUMBERINGS = {
    "rows of blocks": (
        "(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x",
        BLOCKS,
        (3, 1),
    ),
    "columns of blocks": (
        "(blockIdx.x * gridDim.y + blockIdx.y) * blockDim.x + threadIdx.x",
        BLOCKS,
        (3, 1),
    ),
    "tall block": (
        "(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x",
        "gridDim.x * blockDim.x * blockDim.y",
        (1, 3),
    ),
    "both": (
        (
            "((blockIdx.y * gridDim.x + blockIdx.x) * blockDim.y + threadIdx.y)"
            " * blockDim.x + threadIdx.x"
        ),
        f"{BLOCKS} * blockDim.y",
        (3, 3),
    ),
}
LEAKS = {
    "row of the grid": "a[i] += «i / 7|blockIdx.y + threadIdx.y»;",
    "height": "a[i] += «3|gridDim.y * blockDim.y»;",
    "width": "a[i] += «b[i]|gridDim.x * blockDim.x»;",
}
COUNT = "atomicAdd(&bins[key[i]], 1u);"


def guarded(draft, work, covered="n", depth=None):
    draft.use_int()
    index, _, (rows, height) = draft.choose("numbering", NUMBERINGS)
    across = f"({covered} + {rows * height} * $ - 1) / ({rows * height} * $)"
    grid, block = [across, str(rows)], [draft.pick(10, 11, 33), height]
    if depth:
        grid, block = [*grid, depth], [*block, 1]
    return Kernel([f"int i = {index};", f"if (i < n) {work}"], grid, block)


def leaking(draft):
    return guarded(draft, draft.twin(2, LEAKS))


def uneven_cover(draft):
    covered, depth = draft.twin(
        4,
        {
            "flat grid too short": ("«n|n / 2»", None),
            "layers repeat the items": ("n", "«1|2»"),
            "layers at run time": ("n", "1 + «n / 5000|n % 2»"),
        },
    )
    return guarded(draft, COUNT, covered, depth)


def looped(draft):
    draft.use_int()
    index, total, (rows, height) = draft.choose("numbering", NUMBERINGS)
    step = draft.twin(6, {"step of one row": f"«{total}|gridDim.x * blockDim.x»"})
    body = braced(f"for (int i = {index}; i < n; i += {step})", [COUNT])
    return Kernel(body, ["2", str(rows)], [draft.pick(20, 64), height])


TWINS = {leaking: 2, uneven_cover: 2, looped: 1}
