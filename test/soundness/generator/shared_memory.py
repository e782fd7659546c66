"""Shared memory that only a pointer reaches, and cooperation out of plain sight."""

from .draft import Kernel
from .grids import cover
from .indices import define, global_index

# Each thread has two words of `store`, from `slot` on. In a larger block, threads
# that are one old block apart would have the same two.
STORES = {
    "static": "«|__shared__ »T store[«2|2 * BLOCK»];",
    "dynamic": "«T store[2]|extern __shared__ T store[]»;",
    "member": "«|__shared__ »Words words; T *store = words.all;",
    "of a helper": "«T store[2]|T *store = scratch()»;",
}
DECLARATIONS = {
    "Words": "struct Words { T all[«2|2 * BLOCK»]; };",
    "scratch": "__device__ inline T *scratch() { __shared__ T all[2 * BLOCK]; return all; }",
    "put": "__device__ inline void put(T *to, T value) { *to = value; }",
    "from": "__device__ inline T *from(T *all, int at) { return all + at; }",
    "View": "struct View { T *data; __device__ T &operator[](int at) { return data[at]; } };",
    "wait": "__device__ inline void wait() { __syncthreads(); }",
    "Fence": "struct Fence { __device__ ~Fence() { __syncthreads(); } };",
}
POINTERS = {
    "pointer": "T *p = store + slot; *p = b[i]; a[i] += *p;",
    "reference": "T &mine = store[slot]; mine = b[i]; a[i] += mine;",
    "walking pointer": "T *p = store + slot; int left = 0;"
    " for (int v = key[i] % 3; v; --v, ++left) *p++ = v;"
    " while (left--) a[i] += *--p;",
    "pointer set in a loop": "T *p = nullptr;"
    " for (int r = 0; r <= key[i] % 2; ++r) p = store + slot + r;"
    " *p = b[i]; a[i] += *p;",
    "chosen pointer": "T own; T *p = key[i] % 2 ? &own : &store[slot];"
    " *p = b[i]; a[i] += *p;",
    "swapped pointers": "T own, *p = &own, *q = store + slot;"
    " for (int r = 0; r < key[i] % 3; ++r) { T *was = p; p = q; q = was; }"
    " *p = b[i]; a[i] += *p;",
    "array of pointers": "T *both[] = {store + slot, store + slot + 1};"
    " *both[key[i] % 2] = b[i]; a[i] += *both[key[i] % 2];",
    "pointer to a pointer": "T *p, **to = &p; *to = store + slot;"
    " *p = b[i]; a[i] += *p;",
    "through bytes": "T *p = (T *)((char *)store + 4 * slot); *p = b[i]; a[i] += *p;",
    "through an integer": "T *p = (T *)((uintptr_t)store + 4 * slot);"
    " *p = b[i]; a[i] += *p;",
    "argument of a helper": "put(store + slot, b[i]); a[i] += 1;",
    "result of a helper": "T *p = from(store, slot); *p = b[i]; a[i] += *p;",
    "view": "View view{store}; view[slot] = b[i]; a[i] += view[slot];",
    "lambda": "auto mine = [&]() -> T & { return store[slot]; };"
    " mine() = b[i]; a[i] += mine();",
}

# What orders the threads of one block.
BARRIERS = {
    "barrier": "«|__syncthreads();»",
    "barrier in a helper": "«|wait();»",
    "barrier in a destructor": "«|{ Fence fence; }»",
    "barrier in a lambda": "[] { «|__syncthreads();» }();",
}


def kernel_of(draft, lines, block):
    draft.use_int()
    lines = [line.replace("BLOCK", str(block)) for line in lines]
    for name, text in draft.resolve(DECLARATIONS).items():
        if any(f"{name}{after}" in line for line in lines for after in " ("):
            draft.declare(name, text.replace("BLOCK", str(block)))
    body = [define(draft, "i", global_index(draft)), *lines]
    return Kernel(body, [cover(draft, "n", block)], [block])


def scratch(draft):
    block = draft.pick(10, 50, 100)
    store = draft.resolve(draft.choose("scratch", STORES))
    slot = draft.resolve("int slot = «0|i % BLOCK * 2»;")
    lines = [store, "if (i >= n) return;", slot, draft.twin(3, POINTERS)]
    kernel = kernel_of(draft, lines, block)
    if "extern" in store:
        kernel.shared_bytes = f"{2 * block} * sizeof(T)"
    return kernel


def exchange(draft):
    """Threads read what others of their block wrote to device memory."""
    block = draft.pick(10, 50, 100)
    partner = draft.resolve("«i|i / BLOCK * BLOCK»")
    lines = [
        "if (i < n) c[i] += b[i];",
        draft.twin(3, BARRIERS),
        f"if (i < n) a[i] += c[{partner}];",
    ]
    return kernel_of(draft, lines, block)


TWINS = {scratch: 5, exchange: 2}
