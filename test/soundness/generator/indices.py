"""The ways to spell a thread's index, the number of threads, and a guard."""

from .draft import braced

INDICES = {
    "usual": "{bid} * {bdim} + {tid}",
    "size first": "{bdim} * {bid} + {tid}",
    "thread first": "{tid} + {bid} * {bdim}",
    "thread and size first": "{tid} + {bdim} * {bid}",
    "parentheses": "(({bid} * {bdim}) + {tid})",
    "C cast": "({type}){bid} * {bdim} + {tid}",
    "static_cast": "static_cast<{type}>({bid} * {bdim} + {tid})",
    "mul24": "__mul24({bid}, {bdim}) + {tid}",
    "umul24": "{tid} + __umul24({bdim}, {bid})",
}
TOTALS = ["{bdim} * {gdim}", "{gdim} * {bdim}", "({type}){gdim} * {bdim}"]


def built_ins(draft, axis):
    return {
        "tid": f"threadIdx.{axis}",
        "bid": f"blockIdx.{axis}",
        "bdim": f"blockDim.{axis}",
        "gdim": f"gridDim.{axis}",
        "type": draft.index_type,
    }


def behind_a_name(draft, name, expression, route):
    if route == "helper":
        text = (
            f"__device__ inline {draft.index_type} {name}() {{ return {expression}; }}"
        )
        return draft.declare(name, text) + "()"
    if route == "macro":
        return draft.macro(name.upper(), f" ({expression})")
    if route == "local":
        draft.preamble.append(f"const {draft.index_type} {name} = {expression};")
        return name
    return expression


def global_index(draft, axis="x", block=None):
    """With `block`, a constant may stand in for blockDim."""
    names = built_ins(draft, axis)
    route = draft.pick(
        *["inline"] * 5, "helper", "macro", "local", "aliases", "constant"
    )
    if route == "constant" and not isinstance(block, int):
        route = "inline"
    draft.traits.append(f"index route: {route}")
    if route == "aliases":
        draft.preamble.append(
            f"int t{axis} = {names['tid']}, b{axis} = {names['bid']};"
        )
        names |= {"tid": f"t{axis}", "bid": f"b{axis}"}
    if route == "constant":
        names["bdim"] = draft.constant(block)
    expression = draft.choose("index", INDICES).format(**names)
    return behind_a_name(draft, f"global_{axis}", expression, route)


def thread_total(draft, axis="x"):
    expression = draft.pick(*TOTALS).format(**built_ins(draft, axis))
    route = draft.pick("inline", "inline", "local", "local", "helper", "macro")
    return behind_a_name(draft, f"stride_{axis}", expression, route)


def define(draft, name, value):
    return f"{draft.pick('', '', 'const ')}{draft.index_type} {name} = {value};"


def guarded(draft, bounds, lines):
    """The lines, run only where each index of `bounds` is below its bound."""

    def tests(form, joint):
        return joint.join(form.format(*pair) for pair in bounds.items())

    nested = lines
    for index, bound in bounds.items():
        nested = braced(f"if ({index} < {bound})", nested)
    forms = {
        "if": braced(f"if ({tests('{} < {}', ' && ')})", lines),
        "nested ifs": nested,
        "mirrored": braced(f"if ({tests('{1} > {0}', ' && ')})", lines),
        "early return": [f"if ({tests('{} >= {}', ' || ')}) return;", *lines],
        "negated": [f"if (!({tests('{} < {}', ' && ')})) return;", *lines],
        "compound": braced(f"if ({tests('{} < {}', ' && ')} && k > 0)", lines),
        "return in else": [
            *braced(f"if ({tests('{} < {}', ' && ')})", lines),
            "else return;",
        ],
    }
    return draft.choose("guard", forms)
