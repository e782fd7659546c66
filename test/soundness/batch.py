"""Many programs in the same few files, because starting a compiler costs the most.

In each file, a program's part begins at the line `// program SEED`. One part
defines `pSEED::test()`. The line `// also built with FLAGS` asks for one more build.
"""

import re
from dataclasses import dataclass

HEADING = re.compile(r"^(?=// program \d+$)", re.MULTILINE)
OTHER_BUILD = re.compile(r"^// also built with (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Batch:
    programs: dict[int, dict[str, str]]  # by seed, then by file
    preambles: dict[str, str]  # each file's text before its first program

    @staticmethod
    def parse(files):
        batch = Batch({}, {})
        for name, text in files.items():
            batch.preambles[name], *parts = HEADING.split(text)
            for part in parts:
                batch.programs.setdefault(int(part.split()[2]), {})[name] = part
        return batch

    @staticmethod
    def join(batches):
        """All their programs, after all their preambles."""
        joined = Batch({}, {})
        for batch in batches:
            joined.programs.update(batch.programs)
            for name, text in batch.preambles.items():
                joined.preambles[name] = joined.preambles.get(name, "") + text
        return joined

    def parts(self, name):
        """The text of each program in one file."""
        return {s: files[name] for s, files in self.programs.items() if name in files}

    def files(self):
        return {
            name: preamble + "".join(self.parts(name).values())
            for name, preamble in self.preambles.items()
        }

    def show(self, seed):
        return "".join(
            f"// in {name}\n{text}"
            for name, text in sorted(self.programs[seed].items())
        )

    def other_builds(self):
        """The seeds that ask for each set of flags."""
        builds = {}
        for seed in self.programs:
            for flags in OTHER_BUILD.findall(self.show(seed)):
                builds.setdefault(flags, []).append(seed)
        return builds

    def only(self, seeds):
        return Batch({seed: self.programs[seed] for seed in seeds}, self.preambles)

    def changed_from(self, earlier):
        return [s for s, old in earlier.programs.items() if self.programs[s] != old]
