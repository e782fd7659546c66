"""What the parts of one program agree on while it is drawn."""

import random
import re
import textwrap
from dataclasses import dataclass, field

FIXABLE_SHARE = 0.55
SIGNED = ("int", "long", "long long")

# launchfix parses the first three. It is not told that the build has the last.
MAIN, HEADER, OTHER, UNPARSED = "main.cu", "kernels.cuh", "other.cu", "other.cpp"

ALTERNATIVES = re.compile(r"«([^|»]*)\|([^»]*)»")


@dataclass
class Kernel:
    """A body and the shape that it is launched with.

    The body takes the parameters of program.PARAMETERS that it names, and `T` is
    its element type. In a grid, `$` is that axis's block size as an int, and
    `$$` is the same in any type.
    """

    body: list[str]
    grid: list[str]
    block: list[int | str]
    cooperates: bool = False
    shared_bytes: str = ""
    # Shapes for a second launch, besides the first one again and one thread.
    other_shapes: list[str] = field(default_factory=list)


def indent(lines):
    return [textwrap.indent(line, "  ") for line in lines]


def braced(head, lines):
    return [f"{head} {{", *indent(lines), "}"]


class Draft:
    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.traits = []
        self.near_miss = not self.chance(FIXABLE_SHARE)
        self.breaks = None  # the safety condition, in a near miss

        self.element = self.pick("int", "unsigned", "float")
        self.index_type = self.pick(
            *["int"] * 6, "unsigned", "unsigned", "size_t", "long"
        )
        self.size_type = self.pick(
            "int", "int", self.index_type, self.index_type, "size_t"
        )
        self.host_type = self.pick("int", "int", self.size_type)

        self.declarations = {}  # before the kernel, by name
        self.preamble = []  # the kernel's first statements
        self.setup = []  # host statements before the launch
        self.afterwards = []  # and after it
        self.grid_reads_setup = True  # besides what the kernel is passed
        self.arguments = {}  # for the parameters that get no plain variable
        self.types = {}  # for parameters of another type; None if it is no parameter
        self.additions = {}  # lines by file; only in HEADER do they precede the kernel

        self.axes = 1
        self.room = "n"  # elements in each array
        self.has_work = "n > 0"
        self.largest = None  # a size to try in place of the usual largest
        self.size_limit = None
        self.negative_fails = False  # a negative n never reaches the kernel
        self.overlaps = False
        self.launches_once = False  # nothing is known of the kernel in other shapes
        self.hides_names = False  # the host code may declare nothing more

    def pick(self, *options):
        return self.random.choice(options)

    def chance(self, probability):
        return self.random.random() < probability

    def choose(self, topic, table):
        """One value of the table; its key becomes a trait of the program."""
        key = self.pick(*table)
        self.traits.append(f"{topic}: {key}")
        return table[key]

    def hazard(self, condition, table):
        self.breaks = condition
        return self.choose(f"breaks {condition}", table)

    def resolve(self, entry):
        """Takes one side of each `«harmless|harmful»`."""
        if isinstance(entry, str):
            return ALTERNATIVES.sub(r"\2" if self.near_miss else r"\1", entry)
        if isinstance(entry, list):
            return [self.resolve(each) for each in entry]
        if isinstance(entry, dict):
            return {key: self.resolve(each) for key, each in entry.items()}
        if isinstance(entry, tuple):
            return tuple(self.resolve(each) for each in entry)
        return entry

    def twin(self, condition, table):
        """One value of the table: a hazard in a near miss, or else its harmless twin."""
        if self.near_miss:
            return self.resolve(self.hazard(condition, table))
        return self.resolve(self.choose(f"twin of {condition}", table))

    def add(self, file, *lines):
        self.additions.setdefault(file, []).extend(filter(None, lines))

    def declare(self, name, text):
        self.declarations[name] = text
        return name

    def macro(self, name, rest):
        """Macros ignore namespaces, so the name gets the seed."""
        name = f"{name}_{self.seed}"
        return self.declare(name, f"#define {name}{rest}")

    def constant(self, value):
        """A name for the value that both the kernel and the host can use."""
        if self.seed % 2:
            return self.macro(f"SIZE{value}", f" {value}")
        name = f"kSize{value}"
        return self.declare(name, f"constexpr int {name} = {value};")

    def use_int(self):
        """For arithmetic that goes below zero."""
        self.index_type = self.size_type = self.host_type = "int"

    def pad(self, elements):
        self.room = f"n + {elements}"

    def overlap(self, parameter, argument):
        self.arguments[parameter] = argument
        self.overlaps = True

    def allows_negative(self):
        compares_signed = self.index_type in SIGNED and self.size_type in SIGNED
        return self.host_type in SIGNED and (compares_signed or self.negative_fails)
