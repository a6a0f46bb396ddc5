"""Maths functions, conversions and printf give what an H200 gave, at the edges of their ranges too."""

import json

import numpy as np
import pytest

import sim
from tests.sim.hardware.special_values import measure

MEASURED = json.loads((measure.HERE / "h200.json").read_text())
TOLERANCES = {"half": 2e-3, "half2": 2e-3, "float": 1e-5}
FAST_SINES = ("__sinf", "__tanf", "__sincosf")  # their error is absolute, so they lose a small angle


def test_every_call_gives_what_the_gpu_gave():
    wrong = {}
    for call in measure.calls():
        expected, given = np.array(MEASURED["calls"][call].split(), float), np.array(measure.arguments(call))
        launch = f"k<<<1, {expected.size}>>>(zeros({given.size}), zeros({expected.size}))"
        ours = sim.run(measure.PRELUDE + measure.kernel(call), launch, inputs={"in": given}).buffers["out"]
        relative = TOLERANCES.get(call.split(":")[0], 1e-11)
        absolute = 1e-7 if any(name in call for name in FAST_SINES) else 0
        same = np.isclose(ours, expected, relative, absolute, equal_nan=True)
        same &= np.isnan(expected) | (np.signbit(ours) == np.signbit(expected))
        if not same.all():
            wrong[call] = given.reshape(-1, 3)[~same], ours[~same], expected[~same]
    assert wrong == {}


def test_printf_prints_what_the_gpu_printed_or_has_a_note():
    source = (measure.HERE / "printf.cu").read_text()
    run = sim.run(source, "k<<<1, 1>>>()")
    lines = [number for number, line in enumerate(source.splitlines(), 1) if line.startswith("    printf")]
    noted = {int(note.split(":")[0].removeprefix("Line ")) for note in run.notes}
    printed = zip(lines, run.output.splitlines(), MEASURED["printf"], strict=True)
    differing = {line for line, ours, theirs in printed if ours != theirs.replace("-nan", "nan")}
    assert differing <= noted
    assert len(noted - differing) == 1  # %f of a small int, which is 0.000000 on both


@pytest.mark.parametrize(
    ("call", "result"), [("__powf(-2, 2)", np.nan), ("powf(-2, 2)", 4), ("__fdividef(1, 1e38)", 0)]
)
def test_constant_arguments_change_nothing(call, result):
    run = sim.run(f"__global__ void k(float *out) {{ *out = {call}; }}", "k<<<1, 1>>>(zeros(1))")
    np.testing.assert_equal(run.buffers["out"][0], result)
