#!/usr/bin/env python3
"""Writes programs of random floating-point kernels, in each form whose loops a fix changes.

A program prints a hash of each kernel's output, which a safe fix must not change.
"""

import argparse
import random
import re
from pathlib import Path

X = "blockIdx.x * blockDim.x + threadIdx.x"
Y = X.replace(".x", ".y")

# The code around the work for item i, the launch's shape, and n.
FORMS = [
    ("for (int i = 0; i < n; i++) {@}", "1, 1", 4096),
    ("for (int i = 0; i < 64; i++) {@}", "1, 1", 64),
    ("if (n != 64) return; for (int i = 0; i < n; i++) {@}", "1, 1", 64),
    ("for (int i = 0; i < 1100; i++) {@}", "1, 1", 1100),
    ("for (int i = 0; i < 2048; i++) {@}", "1, 1", 2048),
    ("for (int i = 0; i < 4096; i++) {@}", "1, 1", 4096),
    ("for (int r = 0; r < n; r++) for (int c = 0; c < 64; c++) {int i = r * 64 + c;@}", "1, 1", 64),
    ("for (int r = 0; r < n; r++) for (int c = 0; c < n; c++) {int i = r * n + c;@}", "1, 1", 64),
    (f"int i = {X}; if (i < n) {{@}}", "n, 1", 4096),
    (f"int c = {X}; int r = {Y}; if (r < n && c < n) {{int i = r * n + c;@}}", "dim3(n, n), 1", 64),
    ("for (int i = threadIdx.x; i < n; i += blockDim.x) {@}", "1, 64", 4096),
    ("for (int i = threadIdx.x; i < 4096; i += 256) {@}", "1, 256", 4096),
    (f"for (int i = {X}; i < n; i += 512) {{@}}", "4, 128", 4096),
    (
        (
            f"int t = {X}; int s = (n + 255) / 256; "
            "for (int i = t * s; i < min(n, (t + 1) * s); i++) {@}"
        ),
        "2, 128",
        4096,
    ),
    (
        f"int t = {X}; for (int i = t * 16; i < (t + 1) * 16; i++) {{if (i >= n) continue;@}}",
        "2, 128",
        4096,
    ),
    (
        (
            "int r = blockIdx.x; "
            "for (int c = threadIdx.x; c < n; c += blockDim.x) {int i = r * n + c;@}"
        ),
        "4, 64",
        1024,
    ),
    ("int i = threadIdx.x; if (i < n) {@}", "1, n", 1000),
    ("int i = blockIdx.x;@", "n, 1", 4096),
    ("int r = blockIdx.y; int c = threadIdx.x; int i = r * 64 + c;@", "dim3(1, n), 64", 64),
]

# Each capital is replaced by one of its choices, until none is left.
GRAMMAR = {
    "W": [
        *["y[i] = S;"] * 6,
        "real v = T; if (Q) v *= L; y[i] = v + T;",
        "real v = T; if (Q) v += T; y[i] = v;",
        "real v = P; if (Q) y[i] = v + T; else y[i] = v;",
        "real v = P; y[i] = (v + T) * (v - T);",
        "y[i] = K * x[i] + K * x[i + 1] + K * x[i + 2];",
        "y[i] = x[i + 1] * x[i + 1] - x[i] * x[i];",
        "y[i] = P; if (Q) y[i] += T;",
        "y[i] = C;",
        "real v = T; for (int k = 0; k < 3; k++) v += z[k] * L; y[i] = v + T;",
        "real v = L; for (int k = 0; k < flag; k++) v += z[k] * L; y[i] = v * L + T;",
    ],
    "S": ["T + T", "T + T", "T - T", "T + T + T", "T + T - T"],
    "T": [*["L"] * 7, *["P"] * 9, "(Q ? T : T)", "F(L * L + real(3))", "L / L"],
    "P": [*["L * L"] * 9, "(S) * L", "-(L * L)", "L / real(4)", "K * x[i + 1]", "K * x[i / 2]"],
    "L": [*["x[i]", "z[i]"] * 3, "a", "b", "(real(1) - a)", "real(0.3)", "real(i)", "z[7]"],
    "K": ["a", "a", "(real(1) - a)", "real(0.3)", "real(i % 2 ? -1 : 1) * b"],
    # A table, whose entries the compiler may work out.
    "C": ["N - N * N", "N + N / N", "N * N + N * N", "F(N * N) * N", "N * N - N", "L + F(N)"],
    "N": ["real(i)", "real(i + 1)", "real(0.3)", "real(0.7)", "a"],
    "Q": ["i > 0", "i % 2", "i < 9", "flag", "flag > 5", "x[i] > real(1.5)", "i == n - 1"],
    "F": ["sqrt", "sin", "exp", "log", "fabs"],
}
IN_ROWS = {"L": ["real(r)", "real(c)", "z[r]"], "Q": ["r > 0", "c > 0", "r == c"]}
FOR_HALVES = {"F": ["hsqrt", "hsin", "hexp", "hlog"]}

MAIN = """
void print(const char *name, void (*run)(real *, const real *, const real *, int), int n) {
  static real inputs[8192], *x, *y;
  static unsigned char output[4096 * sizeof(real)];
  if (!x) {
    for (real &each : inputs) each = 1 + rand() / double(RAND_MAX);
    cudaMalloc(&x, sizeof inputs);
    cudaMalloc(&y, sizeof output);
    cudaMemcpy(x, inputs, sizeof inputs, cudaMemcpyHostToDevice);
  }
  cudaMemset(y, 0, sizeof output);
  run(y, x, x + 4096, n);
  if (cudaMemcpy(output, y, sizeof output, cudaMemcpyDeviceToHost)) exit(1);
  unsigned long long hash = 0;
  for (unsigned char byte : output) hash = hash * 1000003 + byte;
  printf("%s %llx\\n", name, hash);
}
"""


def work(rng: random.Random, grammar: dict[str, list[str]]) -> str:
    text = "W"
    while re.search("[A-Z]", text):
        text = re.sub("[A-Z]", lambda capital: rng.choice(grammar[capital[0]]), text)
    return text


def program(rng: random.Random, real: str, kernels: int) -> str:
    lines = ["#include <cstdio>", "#include <cstdlib>"]
    lines += ["#include <cuda_fp16.h>"] if real == "__half" else []
    lines += [f"typedef {real} real;"]
    calls = []
    for name in (f"k{index}" for index in range(kernels)):
        form, shape, n = rng.choice(FORMS)
        grammar = GRAMMAR | (FOR_HALVES if real == "__half" else {})
        if "int r" in form:
            grammar |= {key: grammar[key] + more for key, more in IN_ROWS.items()}
        body = form.replace("@", f"\n    {work(rng, grammar)}\n  ")
        to = rng.choice(["*", "*__restrict__ "])
        lines += [
            f"__global__ void {name}(real {to}y, const real {to}x, const real {to}z,",
            f"    real a, real b, int flag, int n) {{\n  {body}\n}}",
            f"void run_{name}(real *y, const real *x, const real *z, int n) {{",
            f"  {name}<<<{shape}>>>(y, x, z, 1.1, 2.3, 3, n);\n}}",
        ]
        calls += [f'  print("{name}", run_{name}, {n});']
    return "\n".join([*lines, MAIN, "int main() {", *calls, "}", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--programs", type=int, default=4)
    parser.add_argument("--kernels", type=int, default=60, help="in each program")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    options.folder.mkdir(parents=True, exist_ok=True)
    for index in range(options.programs):
        real = ["float", "double", "float", "__half"][index % 4]
        path = options.folder / f"rounding{index}.cu"
        path.write_text(program(rng, real, options.kernels))


if __name__ == "__main__":
    main()
