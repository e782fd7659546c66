"""What a kernel does for one item, whose index is written `@`.

Nearly all of it accumulates, so that an item that runs twice shows.
"""


def retried(kept, added):
    """Adds to what is kept of `*total`, which is called `was`, atomically."""
    return [
        "{",
        f"  unsigned found = 0, was, more = {added};",
        "  do {",
        "    was = found;",
        f"    found = atomicCAS(total, was, {kept} + more);",
        "  } while (was != found);",
        "}",
    ]


INDEPENDENT = {
    "add": ["a[@] += b[@];"],
    "scale": ["a[@] = a[@] * k + b[@];"],
    "one array": ["a[@] += 3;"],
    "index as a value": ["a[@] += @ % 7 + 1;"],
    "local": ["T value = b[@];", "a[@] += value * value;"],
    "two outputs": ["a[@] += b[@];", "c[@] += a[@];"],
    "branch": ["if (key[@] > 100) a[@] += b[@];", "else a[@] += 1;"],
    "gather": ["a[@] += b[key[@] % (@ + 1)];"],
    "pointer arithmetic": ["*(a + @) += *(b + @);"],
    "inner loop": ["for (int r = 0; r < key[@] % 4; ++r) a[@] += r + 1;"],
    "inner break": [
        "for (int r = 0; r < 4; ++r) {",
        "  if (r > key[@] % 4) break;",
        "  a[@] += b[@];",
        "}",
    ],
    "switch": [
        "switch (key[@] % 3) {",
        "case 0: a[@] += 1; break;",
        "default: a[@] += b[@];",
        "}",
    ],
    "helper": ["a[@] += twice(b[@]);"],
    "helper that writes": ["bump(a, @);"],
    "read stencil": ["a[@] += b[@] + b[@ + 1];"],
    "pairs": ["a[2 * @] += b[@];", "a[2 * @ + 1] += 2;"],
    "histogram": ["atomicAdd(&bins[key[@]], 1u);"],
    "integer sum": ["atomicAdd(total, (unsigned)key[@]);"],
    "retried sum": retried("was", "key[@]"),
    "maximum": ["atomicMax(total, 251u + key[@] * (unsigned)@);", "a[@] += 1;"],
}

# Right only while a thread has one item; a loop around them needs care.
ONCE_PER_THREAD = {
    "return": ["if (key[@] > 200) return;", "a[@] += b[@];"],
    "return in a loop": [
        "for (int r = 0; r < 3; ++r) {",
        "  if (key[@] % 5 == r) return;",
        "  a[@] += 1;",
        "}",
        "a[@] += 10;",
    ],
    "changed scalar": ["k += key[@];", "a[@] += k;"],
    "changed pointer": ["a += @;", "*a += 2;"],
    "changed by reference": ["advance(k);", "a[@] += k;"],
    "unordered print": [
        'if (@ % 97 == 0) printf("~item %d\\n", (int)@);',
        "a[@] += 1;",
    ],
}

# Each of these gives every item a result that depends on the shape.
LEAKS = {
    "threadIdx": ["a[@] += threadIdx.x;"],
    "blockIdx": ["a[@] += blockIdx.x;"],
    "retried sum of blocks": retried("was", "blockIdx.x"),
    "blockDim": ["a[@] += blockDim.x;"],
    "gridDim": ["a[@] += gridDim.x;"],
    "thread total": ["a[@] += gridDim.x * blockDim.x;"],
    "lane": ["a[@] += threadIdx.x % warpSize + 1;"],
    "leader": ["if (threadIdx.x == 0) a[@] += 5;"],
    "in a subscript": ["a[@] += b[@ - threadIdx.x];"],
    "in a helper": ["a[@] += rank_in_block();"],
    "copied dim3": ["dim3 shape = blockDim;", "a[@] += shape.x;"],
    "default argument": ["a[@] += plus_block(1);"],
    "constructor": ["Place place;", "a[@] += place.block;"],
    "lambda": ["auto where = [] { return blockIdx.x; };", "a[@] += where();"],
    "bin per block": ["atomicAdd(&bins[blockIdx.x % 256], (unsigned)key[@]);"],
}
UNSEEN = {
    "device-only branch": [
        "a[@] += 1;",
        "#ifdef __CUDA_ARCH__",
        "a[@] += blockIdx.x + blockDim.x;",
        "#endif",
    ],
    "architecture test": [
        "#if __CUDA_ARCH__ >= 700",
        "a[@] += threadIdx.x + gridDim.x;",
        "#else",
        "a[@] += 1;",
        "#endif",
    ],
}

# Declared in the programs that name them.
HELPERS = {
    "twice": "template <class V> __device__ V twice(V value) { return value + value; }",
    "bump": "template <class V> __device__ void bump(V *data, size_t at) { data[at] += 4; }",
    "advance": "__device__ inline void advance(int &state) { state = state * 5 % 1009 + 1; }",
    "rank_in_block": "__device__ inline int rank_in_block() { return threadIdx.x + blockDim.x; }",
    "plus_block": "__device__ inline int plus_block(int v, int by = blockDim.x) { return v + by; }",
    "Place": "struct Place {\n  int block;\n  __device__ Place() : block(blockIdx.x) {}\n};",
}


def at(index, lines):
    return [line.replace("@", index) for line in lines]


def independent(draft, index="i", extra=None):
    lines = draft.choose("work", INDEPENDENT | (extra or {}))
    if lines is INDEPENDENT["read stencil"]:
        draft.room += " + 1"
    if lines is INDEPENDENT["pairs"]:
        draft.room = f"2 * ({draft.room})"
    if lines is INDEPENDENT["add"] and draft.chance(0.3):
        draft.traits.append("pointers: the same twice")
        draft.overlap("b", "a")
    return at(index, lines)


def once_per_thread(draft, index="i"):
    return independent(draft, index, ONCE_PER_THREAD)


def repeatable(index="i"):
    """Work that several threads may do for the same item without a race."""
    return at(index, ["atomicAdd(&a[@], (T)2);"])


def shape_dependent(draft, index="i"):
    lines = draft.hazard(1, UNSEEN) if draft.chance(0.12) else draft.hazard(2, LEAKS)
    return at(index, lines)
