"""Kernels that keep their warps, and get them in blocks of another size."""

from .draft import Kernel, braced
from .indices import define, global_index, thread_total

# With `i` the global index, and as many threads as elements.
OF_THREAD = {
    "from the end": "a[i] += b[«{total}|gridDim.x * 32» - 1 - i];",
    "lane": "a[i] += threadIdx.x % «32|64»;",
    "lane by a mask": "a[i] += threadIdx.x & «15|47»;",
    "half a warp": "a[i] += «blockIdx.x * (blockDim.x / 16) + |»threadIdx.x / 16;",
    "shuffled": "a[i] += __shfl_xor_sync(~0u, «i|blockIdx.x», 5) % 7 + {total};",
}

# With a block of one warp for each row of 32.
OF_WARP = {
    "row in the result": "a[blockIdx.x * 32 + threadIdx.x] += «blockIdx.x|number()» + 1;",
    "rows from the end": (
        "a[blockIdx.x * 32 + threadIdx.x] += «gridDim.x|number()» * 3 - blockIdx.x;"
    ),
    "shuffled": (
        "a[blockIdx.x * 32 + threadIdx.x] +="
        " __shfl_xor_sync(~0u, «blockIdx.x|number()» + threadIdx.x, 9) % 7;"
    ),
}
NUMBER = "__device__ inline unsigned number() { return blockIdx.x; }"


def begin(draft):
    """Enough blocks of one warp that small devices make them larger."""
    draft.use_int()
    draft.room = "n * 32"
    draft.largest = 360
    draft.size_limit = 360


def of_threads(draft):
    begin(draft)
    work = draft.twin(2, OF_THREAD).format(total=f"({thread_total(draft)})")
    body = [define(draft, "i", global_index(draft)), work]
    return Kernel(body, ["n > 0 ? n : 0"], [32], cooperates=True)


def with_state(draft):
    """What an item gets depends on the number of threads, which stays."""
    begin(draft)
    seed = draft.twin(2, {"seed": "«i|threadIdx.x»", "seed by block": "«i / 32|blockIdx.x»"})
    total = thread_total(draft)
    body = [
        define(draft, "i", global_index(draft)),
        f"unsigned state = {seed};",
        *braced(
            f"for (int j = i; j < n * 32; j += {total})",
            ["state = state * 5 + 1;", "a[j] += state % 64;"],
        ),
    ]
    return Kernel(body, ["n > 0 ? (n + 1) / 2 : 0"], [32], cooperates=True)


def of_warps(draft):
    begin(draft)
    work = draft.twin(2, OF_WARP)
    if "number()" in work:
        draft.declare("number", NUMBER)
    return Kernel([work], ["n > 0 ? n : 0"], [32], cooperates=True)


TWINS = {of_threads: 2, with_state: 1, of_warps: 2}
