"""Usage: names.py check HEADER, or names.py define HEADER TEXT..."""

import re
import sys
from pathlib import Path

KEYWORDS = """alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl
concept const const_cast consteval constexpr constinit continue decltype default defined delete do double
dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable
namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch
template this thread_local throw true try typedef typeid typename union unsigned using virtual void
volatile while xor xor_eq"""
MORE_WORDS = "errno error_t index min max print stderr size_t timespec strcmp memcmp"
OURS = r"[A-Za-z][A-Za-z0-9]*[a-z0-9]\w*_|[A-Za-z][a-z]_"


def is_taken(name):
    """Whether C++, the runtime or the helper has a claim on the name."""
    return name in KEYWORDS.split() or re.fullmatch(
        r"_[_A-Z]\w*|cuda[A-Z]\w*|CUDART_\w+|dim3|launchfix|LAUNCHFIX_\w+", name
    )


def check(text):
    text = re.sub(r"//.*", "", text)
    assert re.findall(r"#include (.*)", text) == ["<hip/hip_runtime_api.h>", "<cuda_runtime.h>"]
    assert all(name.startswith("LAUNCHFIX_") for name in re.findall(r"#define (\w+)", text))
    shielded = re.findall(r'#pragma push_macro\("(\w+)"\)\n#undef \1\n', text)
    assert shielded == re.findall(r'#pragma pop_macro\("(\w+)"\)', text)

    for unexpanded in (
        r"(?ms)^#ifdef LAUNCHFIX_CUH_AFTER_V1.*?^#endif",  # Version 1's own names.
        r"(?m)^#.*",
        r'"(\\.|[^"\\])*"',
        r"'(\\.|[^'\\])'",
        r"LAUNCHFIX_(API|LIBC)\(\w+\)",
    ):
        text = re.sub(unexpanded, "", text)
    names = set(re.findall(r"\b[A-Za-z_]\w*", text))
    plain = {name for name in names if not is_taken(name) and not re.fullmatch(OURS, name)}
    # Programs redefine `static`, `int` and `new`, and Clang expands the words of a pragma.
    plain |= (names & {*KEYWORDS.split(), "dim3"}) - {"defined"}
    plain |= {"push", "pop"}
    assert plain == set(shielded), plain ^ set(shielded)
    # BLAS and its relatives are built with -DAdd_.
    assert "Add_" not in names


def define(texts):
    words = set(re.findall(r"\b[A-Za-z]\w*", " ".join([*texts, MORE_WORDS])))
    words = {word.rstrip("_") for word in words}
    words |= {case(word) for word in words for case in (str.lower, str.upper, str.capitalize)}
    words = sorted(word for word in words if not is_taken(word))
    for number, word in enumerate(words):
        print(f'#pragma push_macro("{word}")\n#undef {word}\n#define {word} ({number})')
    print('#include "launchfix.cuh"')
    for number, word in enumerate(words):
        print(f'static_assert({word} == {number}, "");')
    # nvcc puts code of its own after the file's.
    for word in words:
        print(f'#pragma pop_macro("{word}")')


if __name__ == "__main__":
    contents = [Path(path).read_text() for path in sys.argv[2:]]
    if sys.argv[1] == "check":
        check(contents[0])
    else:
        define(contents)
