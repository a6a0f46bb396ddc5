#!/usr/bin/env python3
"""Run the calls of calls.txt and the lines of printf.cu on the local GPU, and print the results as JSON.

usage: measure.py > h200.json      (needs nvcc)
"""

import json
import re
import subprocess
import tempfile
from itertools import product
from math import inf, nan
from pathlib import Path

HERE = Path(__file__).parent
# A call with more arguments takes fewer values for each, from the start of its list.
REALS = [nan, inf, -inf, 0.0, -0.0, 1.0, -2.0, 0.5, 2.0, -1.0, 3.0, 1e38, 1e-40, -0.5, 2.5, -2.5, 1.5, -1e-40, 1e-6]
REALS += [100.0, -100.0, 200.0, -200.0, 7e4, -7e4, 3e9, -3e9, 1e19, -1e19, -1e38]
INTEGERS = [0, 1, -1, 2**31 - 1, -(2**31), 0x89ABCD, 33, -7, 2**24 + 1, 2**53, -(2**63), 65520]
VALUES_FOR_EACH = {1: 30, 2: 13, 3: 6}
PRELUDE = """#include <cstdint>
#include <cuda_fp16.h>
template <class T> __device__ double widen(T value) { return value; }
__device__ double widen(half value) { return __half2float(value); }
__device__ double widen(half2 value) { return __low2float(value); }
"""
CONVERSIONS = {"half": "__double2half({})", "half2": "__halves2half2(__double2half({}), __float2half(1))"}


def calls() -> list[str]:
    """Each is the type of x, y and z, a colon, and an expression."""
    rows = (line.split(": ") for line in (HERE / "calls.txt").read_text().splitlines())
    return [f"{kind}: {form.replace('F', name)}" for kind, form, names in rows for name in names.split()]


def arguments(call: str) -> list[float]:
    """The x, y and z of each thread in turn."""
    count = len(set(re.findall(r"\b[xyz]\b", call)))
    values = (REALS if call.startswith(("half", "float", "double")) else INTEGERS)[: VALUES_FOR_EACH[count]]
    return [float(value) for row in product(values, repeat=count) for value in (*row, 0, 0)[:3]]


def kernel(call: str, name: str = "k") -> str:
    kind, expression = call.split(": ")
    conversion = CONVERSIONS.get(kind, "{}" if kind in ("float", "double") else "(long long){}")
    variables = ", ".join(f"{v} = {conversion.format(f'in[3 * threadIdx.x + {i}]')}" for i, v in enumerate("xyz"))
    body = f"{kind} {variables}; double d[2]; float f[2]; int n; out[threadIdx.x] = widen(({expression}));"
    return f"__global__ void {name}(const double *in, double *out) {{ {body} }}\n"


def output_of(source: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.cu").write_text(source)
        subprocess.run(["nvcc", "-std=c++17", "-arch=sm_90", "-w", "main.cu", "-o", "main"], cwd=folder, check=True)
        return subprocess.run([f"{folder}/main"], check=True, stdout=subprocess.PIPE, text=True).stdout


def measure_calls() -> dict[str, str]:
    source = f"""{PRELUDE}#include <cstdio>
        #include <vector>
        void show(void (*k)(const double *, double *), std::vector<double> in) {{
            static double *memory, out[256];
            if (!memory) cudaMalloc(&memory, 1024 * 8);
            cudaMemcpy(memory, in.data(), in.size() * 8, cudaMemcpyHostToDevice);
            k<<<1, in.size() / 3>>>(memory, memory + 768);
            if (cudaMemcpy(out, memory + 768, sizeof out, cudaMemcpyDeviceToHost)) exit(1);
            for (int i = 0; i < in.size() / 3; i++) printf(out[i] == out[i] ? "%.12g " : "nan ", out[i]);
            puts("");
        }}\n"""
    tables = {tuple(map(repr, arguments(call))) for call in calls()}
    numbers = {table: number for number, table in enumerate(tables)}
    for table, number in numbers.items():
        values = ", ".join(table).replace("nan", "NAN").replace("inf", "INFINITY")
        source += f"const std::vector<double> in{number} = {{{values}}};\n"
    source += "".join(kernel(call, f"k{n}") for n, call in enumerate(calls()))
    shows = (f"show(k{n}, in{numbers[tuple(map(repr, arguments(call)))]});" for n, call in enumerate(calls()))
    rows = output_of(f"{source}int main() {{ {' '.join(shows)} }}").splitlines()
    return dict(zip(calls(), map(str.strip, rows), strict=True))


def measure_printf() -> list[str]:
    main = "int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }"
    return output_of((HERE / "printf.cu").read_text() + main).splitlines()


if __name__ == "__main__":
    print(json.dumps({"printf": measure_printf(), "calls": measure_calls()}, indent=0))
