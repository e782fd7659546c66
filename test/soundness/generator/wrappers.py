"""One written launch, in a macro or a function, that several kernels go through."""

from .draft import HEADER, MAIN, OTHER, UNPARSED

INDEX = "int i = blockIdx.x * blockDim.x + threadIdx.x;"
SHAPE = "<<<(count + 99) / 100, 100>>>"
POINTER = "void (*kernel)(unsigned *, int)"

# The wrapper, and a use of it.
CALL = "startSEED(KERNEL, COUNT, a, BOUND);"
WRAPPERS = {
    "macro": (
        (
            "#define startSEED(kernel, count, ...) "
            "kernel<<<((count) + 99) / 100, 100>>>(__VA_ARGS__)"
        ),
        CALL,
    ),
    "macro with a local": (
        (
            "#define startSEED(kernel, count, ...) do { int blocks = ((count) + 99) / 100; "
            "kernel<<<blocks, 100>>>(__VA_ARGS__); } while (0)"
        ),
        CALL,
    ),
    "pack": (
        (
            "template <class K, class... A> void startSEED(K kernel, int count, A... all) "
            f"{{ kernel{SHAPE}(all...); }}"
        ),
        CALL,
    ),
    "pack of references": (
        (
            "template <class K, class... A> "
            "void startSEED(K kernel, int count, const A &...all) "
            f"{{ kernel{SHAPE}(all...); }}"
        ),
        CALL,
    ),
    "template argument": (
        (
            "template <auto kernel, class... A> void startSEED(int count, A... all) "
            f"{{ kernel{SHAPE}(all...); }}"
        ),
        "startSEED<KERNEL>(COUNT, a, BOUND);",
    ),
    "pointer": (
        (
            f"inline void startSEED({POINTER}, int count, unsigned *a, int bound) "
            f"{{ kernel{SHAPE}(a, bound); }}"
        ),
        CALL,
    ),
}

# What the second kernel adds, and the count and the bound that it is given.
SECOND_USES = {
    "reads its thread": ("«i|threadIdx.x»", "n", "n"),
    "has a larger bound": ("i", "n", "«n|n + 40»"),
    "has a smaller count": ("i", "«n|n / 2»", "n"),
    "has a sum for a count": ("i", "n + 7", "n + «7|47»"),
}
PLACES = {
    "the same file": (MAIN, "{}"),
    "another file": (OTHER, "{}"),
    "an unparsed file": (UNPARSED, "{}"),
    "another build": (MAIN, "\n#ifdef DEBUG\n{}\n#endif\n"),
    "a lambda": (MAIN, "[=] {{ {} }}();"),
}


def kernel(name, added):
    return (
        f"__global__ void {name}(unsigned *a, int n) "
        f"{{ {INDEX} if (i < n) a[i] += {added}; }}"
    )


def fill_in(use, name, count, bound):
    return use.replace("KERNEL", name).replace("COUNT", count).replace("BOUND", bound)


def add_uses(draft, first, file, second, added):
    draft.add(MAIN, kernel("kSEED", "2"), "void again(unsigned *a, int n);")
    draft.add(file, kernel("kSEED_second", added))
    draft.add(file, f"void again(unsigned *a, int n) {{ {second} }}")
    draft.use_int()
    draft.element = "unsigned"
    draft.pad(50)
    draft.setup += [f"if (n > 1) {{ {first} again(a, n); }}"]


def second_kernel(draft):
    wrapper, use = draft.choose("wrapper", WRAPPERS)
    added, count, bound = draft.twin(4, SECOND_USES)
    file, around = draft.choose("second use in", PLACES)
    draft.add(HEADER, wrapper)
    second = around.format(fill_in(use, "kSEED_second", count, bound))
    add_uses(draft, fill_in(use, "kSEED", "n", "n"), file, second, added)


def unseen_caller(draft):
    """In a twin, the second kernel is launched without the wrapper."""
    head = f"void startSEED({POINTER}, unsigned *a, int count)"
    direct = "kSEED_second<<<(n + 255) / 256, 256>>>(a, n);"
    file, before, call = draft.twin(
        10,
        {
            "a prototype": (OTHER, f"{head};", "startSEED"),
            "a prototype in an unparsed file": (UNPARSED, f"{head};", "startSEED"),
            "a pointer": (MAIN, "«|auto *chosen = startSEED;»", "chosen"),
        },
    )
    draft.add(MAIN, f"{head} {{ kernel{SHAPE}(a, count); }}")
    if draft.near_miss:
        draft.add(file, before)
    second = f"{call}(kSEED_second, a, n);" if draft.near_miss else direct
    add_uses(draft, "startSEED(kSEED, a, n);", file, second, "threadIdx.x")


TWINS = {second_kernel: 6, unseen_caller: 1}
