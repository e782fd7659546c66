"""Poor block sizes, and the ways to spell a grid that covers a count."""

from .draft import SIGNED

# These give no legal grid for a count of zero or less.
EMPTY_FAILS = {
    "add and divide": "({n} + $$ - 1) / $$",
    "add less one": "({n} + ($$ - 1)) / $$",
    "block first": "($$ + {n} - 1) / $$",
    "float ceil": "(int)ceil((float){n} / $)",
    "double ceil": "(int)ceil({n} / (double)$$)",
    "macro": "{macro}({n}, $$)",
    "function": "{function}({n}, $)",
}
OTHERS = {
    "remainder test": "{n} / $ + ({n} % $ != 0)",
    "conditional": "{n} % $ == 0 ? {n} / $ : {n} / $ + 1",
    "one more": "{n} / $ + 1",
}
SIGNED_ONLY = {"less one, plus one": "({n} - 1) / $ + 1"}


def poor_block(draft):
    return draft.pick(1, 10, 24, 32, 32, 50, 100, 100, 200, 500)


def covering(draft, count, block):
    """A grid with at least `count` threads, and whether it fails without work."""
    if block == 1:
        return count, True
    forms = EMPTY_FAILS | OTHERS | (SIGNED_ONLY if draft.host_type in SIGNED else {})
    form = draft.choose("grid", forms)
    names = {"n": count if count.isidentifier() else f"({count})"}
    if "{macro}" in form:
        names["macro"] = draft.macro("DIV_UP", "(x, y) (((x) + (y) - 1) / (y))")
    if "{function}" in form:
        text = "inline int div_up(int x, int y) { return (x + y - 1) / y; }"
        names["function"] = draft.declare("div_up", text)
    return form.format(**names), form in EMPTY_FAILS.values()


def cover(draft, count, block):
    return covering(draft, count, block)[0]
