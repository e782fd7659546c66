"""Deals the parts of a program out to files."""

import re
from dataclasses import dataclass, field

from .draft import HEADER, MAIN, OTHER, UNPARSED

# A program that names all the macros of a set is also built with it.
BUILDS = {
    "-DDEBUG": ["DEBUG"],
    "-DLEVEL=2": ["LEVEL"],
    "-DDEBUG -DLEVEL=2": ["DEBUG", "LEVEL"],
}
# What the header begins with, if some program has this text.
NEEDS = {
    "std::": "#include <algorithm>\n#include <utility>\n",
    "LEVEL": "#ifndef LEVEL\n#define LEVEL 1\n#endif\n",
}


@dataclass
class Parts:
    declarations: list[str] = field(default_factory=list)
    kernel: list[str] = field(default_factory=list)
    launcher: list[str] = field(default_factory=list)
    test: list[str] = field(default_factory=list)


def prototype(definition):
    return definition[0].removesuffix(" {") + ";"


def choose_files(draft, parts):
    declarations, kernel, launcher = parts.declarations, parts.kernel, parts.launcher
    if not kernel or draft.hides_names or draft.chance(0.8):
        return {MAIN: [*declarations, *kernel, *launcher]}
    static = [line.replace("__global__", "static __global__") for line in kernel]
    layouts = {"kernel in a header": {HEADER: declarations + static, MAIN: launcher}}
    if kernel[0].startswith("__global__") and kernel[0].endswith("{"):
        layouts["kernel in another file"] = {
            HEADER: [*declarations, prototype(kernel)],
            OTHER: kernel,
            MAIN: launcher,
        }
    # A launch of many blocks may assume that pointers from another file are apart.
    if launcher and not draft.overlaps:
        layouts["launch in another file"] = {
            HEADER: [*declarations, prototype(launcher)],
            OTHER: kernel + launcher,
        }
        layouts["launch in a header"] = {
            HEADER: [*declarations, *static, f"static {launcher[0]}", *launcher[1:]]
        }
    return draft.choose("files", layouts)


def enclose(draft, comments, lines):
    """One program's part of a file. No macro of its own reaches the next program."""
    text = re.sub(r"\bT\b", draft.element, "\n".join(lines))
    macros = re.findall(r"^\s*#define (\w+)", text, re.MULTILINE)
    unique = ("SEED", f"_{draft.seed}")
    lines = [
        f"// program {draft.seed}",
        *(f"// {comment}" for comment in comments),
        f"namespace p{draft.seed} {{",
        text.replace("SEED", str(draft.seed)),
        "}",
        *(f"#undef {name}" for name in macros if not name.endswith(unique)),
    ]
    return "\n".join(lines) + "\n\n"


def arrange(draft, parts):
    """The program's text, by file."""
    files = {MAIN: []} | choose_files(draft, parts)
    for name, lines in draft.additions.items():
        own = files.get(name, [])
        files[name] = lines + own if name == HEADER else own + lines
    files[MAIN] = files[MAIN] + parts.test

    text = "\n".join(line for lines in files.values() for line in lines)
    comments = [t for t in draft.traits if t.startswith(("family", "breaks", "twin"))]
    comments += [
        f"also built with {flags}"
        for flags, macros in BUILDS.items()
        if all(macro in text for macro in macros)
    ]
    return {
        name: enclose(draft, comments[1:] if name == MAIN else [], lines)
        for name, lines in files.items()
    }


def preambles(programs):
    """What each file begins with, given the files of all its programs."""
    texts = [text for files in programs for text in files.values()]
    needed = [NEEDS[word] for word in NEEDS if any(word in text for text in texts)]
    used = {name for files in programs for name in files}
    sources = [name for name in (MAIN, OTHER, UNPARSED) if name in used]
    return {
        HEADER: "".join(['#pragma once\n#include "inputs.h"\n', *needed, "\n"]),
        **dict.fromkeys(sources, f'#include "{HEADER}"\n\n'),
    }
