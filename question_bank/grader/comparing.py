"""Whether an answer's results are the solution's, allowing for another order of arithmetic."""

from functools import cached_property

import numpy as np

from question_bank.grader.dataflow import data_uses_of
from question_bank.grader.exercise import Array, Exercise, KernelTest
from question_bank.grader.inputs import written_contents
from question_bank.grader.launches import Launch
from sim.errors import SimError
from sim.record import Run

# Results may differ by this share of a value, or of a typical value in their buffer.
HALF_SHARE, FLOAT_SHARE, DOUBLE_SHARE = 1e-2, 1e-4, 1e-9
NUDGES = 4
ROUNDED_SHARE = 0.03  # of the integers that are made from floats: so many may fall on the other side of an edge


class Comparison:
    def __init__(self, exercise: Exercise, test: KernelTest, *, any_order: bool) -> None:
        self._exercise, self._test = exercise, test
        uses = self._uses = data_uses_of(exercise.compile(exercise.solution, test.launch).kernel)
        self._any_order = any_order and uses.claims_places
        has_halves = any(values.dtype == np.float16 for values in test.expected.buffers.values())
        share = HALF_SHARE if has_halves else DOUBLE_SHARE if uses.only_exact_doubles else FLOAT_SHARE
        self._share = min(100 * share, 0.05) if test.far_from_zero else share
        self._floor = share / 10 if test.far_from_zero else 0  # there, all of a sigmoid's results are next to nothing

    def find_difference(self, run: Run) -> str | None:
        """Names no index or value, unless the test may be shown."""
        expected = self._test.expected.buffers
        shapes = [[(values.dtype, values.shape) for values in each.values()] for each in (run.buffers, expected)]
        if shapes[0] != shapes[1]:
            return "the buffers have the wrong types. Keep the starter's parameters."
        for (name, got), (key, wanted) in zip(run.buffers.items(), expected.items(), strict=True):
            differs = self._differences(key, got, wanted)
            if differs.any() and (not self._any_order or self._differences(key, np.sort(got), np.sort(wanted)).any()):
                index = int(differs.argmax())
                detail = f": `{name}[{index}]` is {got[index]!s}, and should be {wanted[index]!s}."
                return f"`{name}` comes out wrong" + (detail if self._test.shown else ".")
        return None

    def _differences(self, name: str, got: Array, wanted: Array) -> Array:
        differs: Array = got != wanted
        if not differs.any() or (wanted.dtype.kind != "f" and not self._uses.rounded):
            return differs
        with np.errstate(all="ignore"):
            error = np.abs(got.astype(float) - wanted.astype(float))
            if wanted.dtype.kind == "f":
                allowed = self._tolerance(wanted)
                differs &= ~(error <= allowed) & ~(np.isnan(got) & np.isnan(wanted))
            else:
                allowed = np.zeros(1)
                if differs.mean() <= ROUNDED_SHARE and (error.max() <= 1 or self._test.description):
                    return np.zeros_like(differs)
            if differs.any():
                differs &= ~(error <= allowed + self._sensitivity.get(name, 0))
        return differs

    def _tolerance(self, wanted: Array) -> Array:
        sizes = np.where(np.isfinite(wanted), np.abs(wanted.astype(float)), 0)
        slack = self._share * sizes.mean() + self._floor
        # Sums of small whole numbers are exact in any order, so there an error of one is an error.
        if not (sizes % 1).any() and sizes.max() < 1 / np.finfo(wanted.dtype).eps:
            return np.array(min(slack, 0.25))
        return np.asarray(self._share * sizes + min(slack, 0.25))

    @cached_property
    def _sensitivity(self) -> dict[str, Array]:
        """How far each result moves when the inputs move in their last digits. Where terms cancel, that is far."""
        test, exercise = self._test, self._exercise
        inputs = written_contents(Launch(exercise, test.launch)) | dict(test.inputs)
        floats = {name: values for name, values in inputs.items() if values.dtype.kind == "f" and values.any()}
        moved: dict[str, Array] = {}
        for nudge in range(NUDGES if floats else 0):
            random, size = np.random.RandomState(nudge // 2), (-1) ** nudge * self._share / 4
            nudged = {name: each * (1 + size * random.uniform(-1, 1, each.size)) for name, each in floats.items()}
            try:
                run = exercise.run(exercise.solution, test.launch, inputs | nudged)
            except SimError:
                continue
            for name, wanted in test.expected.buffers.items():
                distance = np.abs(run.buffers[name].astype(float) - wanted.astype(float))
                moved[name] = np.fmax(moved.get(name, 0), 4 * distance)
        if any((values % 1).any() for values in floats.values()):
            return moved
        # Whole numbers often sit exactly on a threshold. A nudge across it is no rounding error, and excuses nothing.
        most = min(0.25, self._share * max((float(np.abs(values).max()) for values in floats.values()), default=0))
        return {name: np.minimum(distances, most) for name, distances in moved.items()}
