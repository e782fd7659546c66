# ruff: noqa: F821
# lit supplies `config`.
import os
import shutil
import subprocess

import lit.formats

config.name = "launchfix"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test", ".cu"]
config.excludes = ["Inputs", "unit", "benchmark"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.build_dir, "bin"),
        config.llvm_tools_dir,
        # Where conda-forge keeps FileCheck.
        os.path.join(config.llvm_tools_dir, "..", "libexec", "llvm"),
        os.environ["PATH"],
    ]
)
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")

# Commits depend on no one's settings.
config.environment["GIT_CONFIG_GLOBAL"] = os.devnull
for role in ("AUTHOR", "COMMITTER"):
    config.environment[f"GIT_{role}_NAME"] = "test"
    config.environment[f"GIT_{role}_EMAIL"] = "test@example.invalid"

config.substitutions.append(("%root", config.source_dir))
config.substitutions.append(("%build", config.build_dir))
# A file with one launch that has a safe fix.
config.substitutions.append(("%poor", os.path.join(config.test_source_root, "Inputs/poor.cu")))
# `%exits 2 command` succeeds if the command's status is exactly 2.
config.substitutions.append(("%exits", """sh -c '"$@"; test $? = $0'"""))
# Quicker than parsing the toolkit's headers, and the same on every machine.
config.substitutions.append(("%launchfix", "launchfix --cuda-path none"))
# Unpacks the test's files into a repository of their own, and goes there.
config.substitutions.append(
    ("%unpack", "rm -rf %t && split-file %s %t && cd %t && git init -q")
)


def has_gpu():
    smi = shutil.which("nvidia-smi")
    if not smi:
        return False
    return b"GPU" in subprocess.run([smi, "-L"], capture_output=True, check=False).stdout


if shutil.which("pre-commit"):
    config.available_features.add("pre-commit")
if shutil.which("nvcc"):
    config.available_features.add("nvcc")
    if has_gpu():
        config.available_features.add("gpu")
    toolkit = os.path.dirname(os.path.dirname(os.path.realpath(shutil.which("nvcc"))))
    for folder in ("include", "extras/CUPTI/include"):
        if os.path.exists(os.path.join(toolkit, folder, "cupti.h")):
            config.available_features.add("cupti")
            config.substitutions.append(("%cupti", os.path.join(toolkit, folder)))
            break
