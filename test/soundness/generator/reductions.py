"""Blocks that cooperate: each thread gathers, the block combines, one publishes."""

from .draft import Kernel, braced
from .stride import grid_stride

SUM = {
    "type": "unsigned",
    "start": "0",
    "gather": "mine += key[i];",
    "combine": "{} += {};",
    "publish": "atomicAdd(total, {});",
}
MAXIMUM = SUM | {
    "gather": "mine = max(mine, key[i] * (unsigned)i);",
    "combine": "{0} = max({0}, {1});",
    "publish": "atomicMax(total, {});",
}
GRID_DEPENDENT = {
    "starts at one": {"start": "1"},
    "starts at a parameter": {"start": "k"},
    "gathers a polynomial": {"gather": "mine = mine * 3 + key[i];"},
    "gathers with a cap": {"gather": "if (mine < 300) mine += key[i];"},
    "gathers the last": {"gather": "mine = key[i];"},
    "sums maxima": {"gather": "mine = max(mine, (unsigned)key[i]);"},
    "maximum of sums": {"publish": "atomicMax(total, {});"},
    "maximum within the block": {"combine": "{0} = max({0}, {1});"},
    "adds one per block": {"publish": "atomicAdd(total, {} + 1);"},
    "divides per block": {"publish": "atomicAdd(total, {} / 7);"},
    "narrows per block": {"publish": "atomicAdd(total, (unsigned char){});"},
    "tests per block": {"publish": "if ({0} % 2) atomicAdd(total, {0});"},
    "slot per block": {"publish": "atomicAdd(&bins[blockIdx.x], {});"},
    "first block only": {"publish": "if (blockIdx.x == 0) atomicAdd(total, {});"},
}


def tree(draft, parts, block):
    size = draft.constant(block)
    step = parts["combine"].format("cache[threadIdx.x]", "cache[threadIdx.x + half]")
    whole = draft.pick(size, "blockDim.x")
    return [
        f"__shared__ {parts['type']} cache[{size}];",
        "cache[threadIdx.x] = mine;",
        "__syncthreads();",
        *braced(
            f"for (int half = {whole} / 2; half > 0; half {draft.pick('/= 2', '>>= 1')})",
            [f"if (threadIdx.x < half) {step}", "__syncthreads();"],
        ),
        f"if (threadIdx.x == 0) {{ {parts['publish'].format('cache[0]')} }}",
    ]


def shuffles(draft, parts, _block):
    shuffle = draft.pick("__shfl_down_sync", "__shfl_xor_sync")
    step = parts["combine"].format("mine", f"{shuffle}(0xffffffff, mine, lanes)")
    return [
        f"for (int lanes = 16; lanes > 0; lanes /= 2) {step}",
        f"if (threadIdx.x % 32 == 0) {{ {parts['publish'].format('mine')} }}",
    ]


def reduction(draft, parts, combine=None, blocks=None):
    combine = combine or draft.choose("reduction", {"tree": tree, "shuffles": shuffles})
    block = draft.pick(32, 64, 128)
    body = [
        f"{parts['type']} mine = {parts['start']};",
        *grid_stride(draft, [parts["gather"]]),
        *combine(draft, parts, block),
    ]
    return Kernel(body, [blocks or draft.pick("2", "3", "4")], [block], cooperates=True)


def integer_reduction(draft):
    return reduction(draft, draft.choose("operation", {"sum": SUM, "maximum": MAXIMUM}))


def grid_dependent(draft):
    return reduction(draft, SUM | draft.hazard(3, GRID_DEPENDENT))


def single_block(draft):
    condition, name, parts = draft.pick(
        (3, "plain store", {"publish": "*total = {};"}),
        (3, "plain update", {"publish": "*total += {};"}),
        (
            8,
            "float tree",
            {
                "type": "float",
                "gather": "mine += b[i];",
                "publish": "atomicAdd(sum, {});",
            },
        ),
    )
    draft.hazard(condition, {name: None})
    draft.element = "float"
    return reduction(draft, SUM | parts, tree, blocks="1")


def histogram(draft, clear="0", merge="atomicAdd(&bins[bin], local[bin]);"):
    each_bin = "for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)"
    body = [
        "__shared__ unsigned local[256];",
        f"{each_bin} local[bin] = {clear};",
        "__syncthreads();",
        *grid_stride(draft, ["atomicAdd(&local[key[i]], 1u);"]),
        "__syncthreads();",
        f"{each_bin} {merge}",
    ]
    draft.traits.append("reduction: shared histogram")
    return Kernel(body, [draft.pick("2", "4")], [draft.pick(64, 128)], cooperates=True)


def odd_histogram(draft):
    changes = draft.hazard(
        3,
        {
            "bins start at one": {"clear": "1"},
            "bins merge by maximum": {
                "merge": "atomicMax(&bins[bin], 250 + local[bin]);"
            },
            "counts blocks per bin": {
                "merge": "if (local[bin]) atomicAdd(&bins[bin], 1u);"
            },
        },
    )
    return histogram(draft, **changes)


def tested_result(draft):
    """Each thread tests what it has gathered, and only then publishes it."""
    start, gather, publish = draft.twin(
        3,
        {
            "positive count": (
                "int mine = 0;",
                "if (key[i] % 3 == 0) mine++;«| else mine--;»",
                "if (mine > 0) atomicAdd(total, (unsigned)mine);",
            ),
            "count above a bar": (
                "int mine = 0;",
                "mine += key[i] > 9;",
                "if (mine >= «1|2») atomicAdd(total, (unsigned)mine);",
            ),
            "maximum above a bar": (
                "unsigned mine = 0;",
                "mine = max(mine, (unsigned)key[i]);",
                "if (mine «>|<» 200) atomicMax(total, mine);",
            ),
            "maximum that has moved": (
                "unsigned mine = 7;",
                "mine = max(mine, (unsigned)key[i]);",
                "if (mine «!=|==» 7) atomicMax(total, mine);",
            ),
            "flag that stays set": (
                "bool found = false;",
                "«if (key[i] == 7) found = true;|found = key[i] == 7;»",
                "if (found) atomicMax(total, 300u);",
            ),
            "flag that stays clear": (
                "bool sound = true;",
                "if (key[i] == 7) sound = false;",
                "if («!|»sound) atomicMax(total, 300u);",
            ),
            "flag for an atomic": (
                "int found = 0;",
                "if (key[i] > 99) found = 1;",
                "if (found) atomic«Max|Add»(total, 300u);",
            ),
            "sum and maximum": (
                "unsigned mine = 0, most = 0;",
                "{ mine += key[i]; most = max(most, (unsigned)key[i]); }",
                "atomicAdd(total, mine); atomicMax(bins, «most|mine»);",
            ),
            "writes as it sums": (
                "unsigned mine = 0;",
                "{ mine += key[i]; a[i] = «key[i]|mine»; }",
                "atomicAdd(total, mine);",
            ),
            "sums in an inner loop": (
                "unsigned mine = 0;",
                "for (int j = 0; j < key[i] % 4; j++) mine += «j|mine + 1»;",
                "atomicAdd(total, mine);",
            ),
            "starts at an input": (
                "unsigned mine = n > 0 ? «k|k + gridDim.x * 999» : 0;",
                "mine = max(mine, (unsigned)key[i]);",
                "atomicMax(total, mine);",
            ),
        },
    )
    body = [start, *grid_stride(draft, [gather]), publish]
    return Kernel(body, [draft.pick("2", "3", "4")], [draft.pick(32, 64, 128)])


FIXABLE = {integer_reduction: 5, histogram: 2, tested_result: 4}
NEAR_MISSES = {grid_dependent: 5, single_block: 2, odd_histogram: 1, tested_result: 4}
