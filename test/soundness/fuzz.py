#!/usr/bin/env python3
"""Generates CUDA programs, rewrites them, and checks that their results stay.

Exit status: 0, all agree; 1, some do not; 2, the test itself could not be run.
"""

import argparse
import itertools
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from batch import Batch
from compare import COMPILER, Failure, compare
from cpu import HARNESS, Cpu, HarnessError
from generator.layout import preambles
from generator.program import FAMILIES, generate

BATCH_SIZE = 200
SPEED_RULES = (
    "single-thread-block,partial-warp,small-block,single-block,fixed-grid,"
    "underfilled-grid,excess-threads,uncoalesced-index"
)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("launchfix", help="the executable to test")
    add("--seed", type=int, default=0, help="of the first program; the rest count up")
    add("--count", type=int, default=200, help="how many programs")
    add("--strategy", choices=["occupancy", "grid-stride"], default="occupancy")
    add("--repairs", action="store_true", help="fix the limits group, and not speed")
    add("--cuda-path", default="none", help="for launchfix (default: none)")
    only = parser.add_mutually_exclusive_group().add_argument
    only("--condition", type=int, help="only near misses of this safety condition")
    only("--family", choices=FAMILIES, help="only programs of this family")
    add("--min-rewritten", type=int, default=0, help="fail if fewer are rewritten")
    add("--show", type=int, default=3, help="how many failures to print in full")
    add("--traits", action="store_true", help="count the programs by trait")
    add("--compiler", default=COMPILER)
    options = parser.parse_args()
    if options.seed < 0 or options.count < 1:
        parser.error("--seed must be at least 0, and --count at least 1")
    if options.condition not in (None, *range(1, 11)):
        parser.error("--condition must be from 1 to 10")
    if not shutil.which(options.launchfix):
        parser.error(f"cannot run {options.launchfix}")
    return options


def choose_programs(options):
    programs = []
    for seed in itertools.count(options.seed):
        program = generate(seed)
        if options.condition not in (None, program.breaks):
            continue
        if options.family in (None, program.family):
            programs.append(program)
        if len(programs) == options.count:
            return programs


def launchfix_flags(options):
    return ["--strategy", options.strategy, "--cuda-path", options.cuda_path]


def rewrite(repository, batch, options):
    """Runs launchfix on the batch's files; returns their new text and the launches."""
    launchfix = Path(shutil.which(options.launchfix)).absolute()
    # A launch with an error gets no new shape, and these are the hardest to resize.
    ignored = "uncovered-work,unguarded-tail,crossed-axes,shared-size,reduction-block"
    flags = ["--format", "json", "-j", "1", "--ignore", ignored]
    if options.repairs:
        flags += ["--select", "limits", "--ignore", SPEED_RULES]
    process = subprocess.run(
        [launchfix, *flags, *launchfix_flags(options), "."],
        cwd=repository,
        capture_output=True,
        text=True,
        check=False,
    )
    if process.returncode not in (0, 1) or not process.stdout:
        raise HarnessError(
            f"launchfix exited with {process.returncode}\n{process.stderr}"
        )
    files = {name: (repository / name).read_text() for name in batch.preambles}
    return Batch.parse(files), json.loads(process.stdout)["launches"]


def seeds_with(status, launches):
    """A kernel's name holds the seed of its program."""
    names = (launch["kernel"] for launch in launches if launch["status"] == status)
    return {int(seed[1]) for name in names if (seed := re.search(r"k(\d+)", name))}


class Session:
    """The counts and failures of all batches so far."""

    def __init__(self, options, folder):
        self.options = options
        self.cpu = Cpu(options.compiler, folder)
        self.folder = folder
        self.rewritten = set()
        self.not_analysed = set()
        self.failures = []

    def rewrite_twice(self, programs):
        """Three versions of programs that share a repository, and their launches."""
        files = {program.seed: program.files for program in programs}
        before = Batch(files, preambles(files.values()))
        # Apart from the build, which takes launchfix.cuh from lib/Runtime.
        repository = Path(tempfile.mkdtemp(dir=self.folder))
        (repository / ".git").mkdir()
        shutil.copy(HARNESS / "inputs.h", repository)
        for name, text in before.files().items():
            (repository / name).write_text(text)
        if programs[0].family == "regrouped":
            (repository / ".launchfix.yaml").write_text("select: [hard-coded-block]\n")
        after, launches = rewrite(repository, before, self.options)
        again = after
        if after.changed_from(before):
            again, _ = rewrite(repository, after, self.options)
        return before, after, again, launches

    def test(self, programs):
        repositories = {}
        for program in programs:
            repositories.setdefault(program.repository, []).append(program)
        *versions, reports = zip(*map(self.rewrite_twice, repositories.values()))
        before, after, again = map(Batch.join, versions)
        launches = list(itertools.chain(*reports))
        fixed = seeds_with("fixed", launches)
        self.rewritten |= fixed
        self.not_analysed |= seeds_with("not-analysed", launches)

        for failure in compare(self.cpu, before, after):
            self.fail(failure, before, after)
        for seed in again.changed_from(after):
            self.fail(
                Failure(seed, "unstable", "a second run changes it"), after, again
            )
        for seed in sorted(fixed ^ set(after.changed_from(before))):
            self.fail(
                Failure(seed, "misreported", "the report and the file disagree"),
                before,
                after,
            )

    def fail(self, failure, before, after):
        self.failures.append(failure)
        print(failure, flush=True)
        if len(self.failures) > self.options.show:
            return
        command = [sys.argv[0], self.options.launchfix, *launchfix_flags(self.options)]
        command += ["--repairs"] * self.options.repairs
        print(f"--- before\n{before.show(failure.seed)}", end="")
        print(f"--- after\n{after.show(failure.seed)}", end="")
        print(f"--- reproduce\n{shlex.join(command)} --seed {failure.seed} --count 1\n")

    def print_traits(self, programs):
        def count(seeds):
            chosen = (each for each in programs if each.seed in seeds)
            return Counter(trait for each in chosen for trait in each.traits)

        total = count({each.seed for each in programs})
        rewritten = count(self.rewritten)
        failed = count({failure.seed for failure in self.failures})
        print("programs rewritten failed")
        for trait in sorted(total):
            print(f"{total[trait]:8} {rewritten[trait]:9} {failed[trait]:6}  {trait}")

    def print_summary(self, programs):
        near_misses = {each.seed for each in programs if each.breaks}
        print(
            f"{len(programs)} programs, {len(self.rewritten)} rewritten "
            f"({len(self.rewritten & near_misses)} of {len(near_misses)} near misses), "
            f"{len(self.not_analysed)} not analysed, "
            f"{len({failure.seed for failure in self.failures})} failed"
        )


def main():
    options = parse_options()
    programs = choose_programs(options)
    try:
        with tempfile.TemporaryDirectory() as folder:
            session = Session(options, Path(folder))
            for start in range(0, len(programs), BATCH_SIZE):
                session.test(programs[start : start + BATCH_SIZE])
    except (HarnessError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    if options.traits:
        session.print_traits(programs)
    session.print_summary(programs)
    if len(session.rewritten) < options.min_rewritten:
        print(f"fewer than {options.min_rewritten} programs were rewritten")
        return 1
    return 1 if session.failures else 0


if __name__ == "__main__":
    sys.exit(main())
