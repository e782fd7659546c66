"""One block for each row: short rows are joined, and long ones are spread along y."""

from .draft import Kernel

# `@` is the place of the thread's element.
SHORT = {
    "length of a row": "a[@] += «WIDTH|blockDim.x * gridDim.x»;",
    "deduced column": "auto own = threadIdx.x; a[@] += «own|(own - 1) / 2 % 1000»;",
    "column in a helper": "a[@] += «threadIdx.x|lane()»;",
    "row in a byte": "a[@] += «(int)|(unsigned char)»blockIdx.x;",
    "below zero": "a[@] += «threadIdx.x + 1|(threadIdx.x - 1) % 7»;",
    "barrier": "c[@] += 1; «|__syncthreads();» a[@] += c[«@|blockIdx.x * WIDTH»];",
}
LONG = {
    "thread's number": "a[@] += «j|threadIdx.x»;",
    "thread's number in a helper": "a[@] += «b[@]|lane()»;",
    "thread's slot": "a[blockIdx.x * n + «j|threadIdx.x»] += b[@];",
    "thread's last item": "if (j >= WIDTH) a[@] += «b|a»[@ - WIDTH];",
    "running value": "a[@] = seen «=|+=» key[@];",
}
# A thread walks down its column of an entry, whose rows are `across` long.
COLUMNS = {
    "columns that meet": ("«across|across - 1»", "a[@] = a[@] / 2 + column;"),
    "neighbouring column": ("across", "if (j > 0) a[@] += «b|a»[@ - 1];"),
    "thread's number": ("across", "a[@] += «column|threadIdx.x»;"),
    "running value": ("across", "a[@] = «key[@]|seen += key[@]»;"),
    "row above": ("across", "if (j > across) a[@] += «b[@ - across]|a[@ - across - 1]»;"),
}
LANE = "__device__ inline int lane() { return threadIdx.x; }"


def spelled(draft, work, place, width):
    draft.use_int()
    if "lane()" in work:
        draft.declare("lane", LANE)
    return work.replace("@", place).replace("WIDTH", str(width))


def short_rows(draft):
    width = draft.pick(3, 5, 20)
    draft.room = f"n * {width}"
    draft.size_limit = 600
    place = "blockIdx.x * WIDTH + threadIdx.x"
    return Kernel([spelled(draft, draft.twin(2, SHORT), place, width)], ["n"], [width])


def long_rows(draft):
    width = draft.pick(64, 128)
    draft.room = "n * 3"
    step = draft.choose("row's step", {"built-in": "blockDim.x", "constant": width})
    work = spelled(draft, draft.twin(7, LONG), "blockIdx.x * n + j", width)
    body = [
        *(["int seen = 0;"] if "seen" in work else []),
        f"for (int j = threadIdx.x; j < n; j += {step}) {{ {work} }}",
    ]
    return Kernel(body, ["3"], [width])


def columns(draft):
    """A near miss has one thread a block where its columns would race."""
    step, work = draft.twin(7, COLUMNS)
    races = draft.near_miss and ("a[@ -" in work or step != "across")
    draft.room = "n * 3"
    work = spelled(draft, work, "blockIdx.x * n + j", 0)
    body = [
        f"const int across = {draft.pick(260, 300, 'n / 2 + 2')};",
        *(["int seen = 0;"] if "seen" in work else []),
        "for (int column = threadIdx.x; column < across; column += blockDim.x)",
        f"  for (int j = column; j < n; j += {step}) {{ {work} }}",
    ]
    return Kernel(body, ["3"], [1 if races else draft.pick(32, 64)])


TWINS = {short_rows: 3, long_rows: 3, columns: 2}
