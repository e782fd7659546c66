"""Loops that deal items to whole blocks or warps, so that only the grid may change."""

from .draft import Kernel, braced

FILL = "tile[t] = b[at];"
MIRROR = "__syncthreads(); a[at] += tile[BLOCK - 1 - t]; __syncthreads();"

# One turn of the loop. `tile` starts as zeros, and `at` is the thread's element.
TURNS = {
    "running tile": f"tile[t] «=|+=» b[at]; {MIRROR}",
    "conditional fill": f"if (key[row] % 2) {FILL} «else tile[t] = 1;|» {MIRROR}",
    "short fill": "for (int j = t; j < «BLOCK|key[row] % BLOCK»; j += blockDim.x)"
    f" tile[j] = b[row * BLOCK + j]; {MIRROR}",
    "constant step": "for (int j = t; j < «BLOCK|key[row] % BLOCK»; j += BLOCK)"
    f" tile[j] = row; {MIRROR}",
    "bounded by min": "int left = key[row] % 100; if (t < left) tile[t] = b[at];"
    " __syncthreads(); for (int j = 0; j < min(BLOCK, left«| + 1»); ++j)"
    " a[at] += tile[j]; __syncthreads();",
    "unrolled by four": "int left = min(BLOCK, key[row] % 100); if (t < left) tile[t] = b[at];"
    " __syncthreads(); for (int j = 0; j < left - (left & «3|1») && j < BLOCK - 3; j += 4)"
    " a[at] += tile[j + 3]; __syncthreads();",
    "return from a loop": "[&] { for (int j = 0; j < key[row] % 2; ++j) «seen = 0|return»;"
    f" {FILL} }}(); {MIRROR}",
    "broadcast": "if (t == 0«| && key[row] % 2») tile[0] = b[row]; __syncthreads();"
    " a[at] += tile[0]; __syncthreads();",
    "tree": "tile[t] «=|+=» b[at]; __syncthreads();"
    " for (int half = BLOCK / 2; half > 0; half /= 2)"
    " { if (t < half) tile[t] += tile[t + half]; __syncthreads(); }"
    " if (t == 0) a[row] = tile[0];",
    "block's number": f"tile[t] = «row|blockIdx.x»; {MIRROR}",
    "number of blocks": f"tile[t] = «blockDim.x|gridDim.x»; {MIRROR}",
    "running local": f"seen «=|+=» key[at]; tile[t] = seen; {MIRROR}",
    "scratch in memory": "int own = «row|blockIdx.x» * BLOCK; c[own + t] += b[at];"
    " __syncthreads(); a[at] += c[own + BLOCK - 1 - t]; __syncthreads();",
}

# Right for one item a block, whichever side is taken.
ENDINGS = {
    "last barrier": f"{FILL} __syncthreads(); a[at] += tile[BLOCK - 1 - t];"
    " «__syncthreads();|»",
    "first barrier": f"«__syncthreads();|» {FILL} __syncthreads(); a[at] += tile[0];",
    "own element": f"{FILL} __syncthreads(); a[at] += tile[«t|BLOCK - 1 - t»];",
    "barrier for some items": f"{FILL} __syncthreads(); a[at] += tile[BLOCK - 1 - t];"
    " «|if (key[row] % 2) »__syncthreads();",
}

# The first row of a warp, and the step to its next.
WARP_ROWS = {
    "of the block": ("blockIdx.x * (BLOCK / 32) + t / 32", "gridDim.x * (BLOCK / 32)"),
    "of the grid": (
        "(blockIdx.x * blockDim.x + t) / 32",
        "gridDim.x * blockDim.x / 32",
    ),
    "by shifts": (
        "blockIdx.x * (blockDim.x >> 5) + (t >> 5)",
        "gridDim.x * (blockDim.x >> 5)",
    ),
}


def kernel_of(draft, before, loop, turn, grid):
    draft.use_int()
    block = draft.pick(64, 128)
    draft.room = f"n * {block}"
    draft.size_limit = 512
    body = ["const int t = threadIdx.x;", *before, *braced(loop, turn)]
    body = [line.replace("BLOCK", str(block)) for line in body]
    return Kernel(body, [grid], [block], cooperates=True)


def over_rows(draft, turn, grid):
    before = ["__shared__ T tile[BLOCK];", "tile[t] = 0;", "__syncthreads();"]
    if "seen" in turn:
        before.append("int seen = 0;")
    loop = "for (int row = blockIdx.x; row < n; row += gridDim.x)"
    return kernel_of(draft, before, loop, ["int at = row * BLOCK + t;", turn], grid)


def tiles(draft):
    grid = draft.choose("blocks", {"constant": "3", "capped": "n < 5 ? n : 5"})
    return over_rows(draft, draft.twin(3, TURNS), grid)


def one_item_a_block(draft):
    return over_rows(draft, draft.twin(3, ENDINGS), "512")


def warp_rows(draft):
    start, step = draft.choose("warp's row", WARP_ROWS)
    turn = [
        "int at = row * 32 + t % 32;",
        draft.resolve("mine «=|+=» key[at];"),
        "for (int by = 16; by; by /= 2) mine += __shfl_xor_sync(~0u, mine, by);",
        "if (t % 32 == 0) a[row] = mine % 1000;",
    ]
    draft.twin(6, {"sum of a warp's rows": None})
    loop = f"for (int row = {start}; row < n; row += {step})"
    return kernel_of(draft, ["unsigned mine = 0;"], loop, turn, "3")


TWINS = {tiles: 6, one_item_a_block: 2, warp_rows: 2}
