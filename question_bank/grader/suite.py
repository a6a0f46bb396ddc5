"""The tests of an exercise: the author's launches, and then fresh inputs on those and on launches of other sizes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

from numpy.random import RandomState

from question_bank.grader import inputs
from question_bank.grader.dataflow import data_uses_of
from question_bank.grader.exercise import Exercise, KernelTest, estimate_cost
from question_bank.grader.inputs import InputMaker, Profile
from question_bank.grader.launches import Launch
from question_bank.grader.promises import Promises, read_promises
from question_bank.grader.size_rules import SizeRules
from question_bank.grader.sizes import Measured, Resizer

# In the units of `estimate_cost`:
CHEAP, AFFORDABLE, TOO_DEAR, TOTAL_COST = 3, 25, 400, 80
FRACTION = 0.7  # by which whole float arguments are multiplied


@dataclass(frozen=True)
class Recipe:
    """A test, less its random data."""

    measured: Measured
    profile: Profile
    sizes: str = ""  # for feedback, if the launch is not the author's
    judges_sharing: bool = False


class Family:
    """The author's launches of one kernel. What is learnt from them is the same for every answer, and is kept."""

    def __init__(self, launches: list[Launch], promises: Promises) -> None:
        self.launches, self.promises = launches, promises
        self.uses = data_uses_of(launches[0].compiled.kernel)

    @cached_property
    def _study(self) -> tuple[list[Measured], InputMaker]:
        exercise = self.launches[0].exercise
        costs = {launch: estimate_cost(exercise.run(exercise.solution, launch.text)) for launch in self.launches}
        limit = min(max(AFFORDABLE, min(costs.values())), TOO_DEAR)
        runs = {each: run for each, cost in costs.items() if cost <= limit and (run := each.run_solution())}
        measured = [Measured.of(launch, run) for launch, run in runs.items()]
        return measured, InputMaker(self.launches, list(runs.values()), self.promises, self.uses)

    @property
    def measured(self) -> list[Measured]:
        return self._study[0]

    @property
    def maker(self) -> InputMaker:
        return self._study[1]

    @cached_property
    def recipes(self) -> list[Recipe]:
        """In order of what they are likely to find, for as long as the total cost allows."""
        if not self.measured:
            return []
        fullest = max(self.measured, key=lambda each: (each.launch.block_size, each.cost))
        authored = [Recipe(each, inputs.MIXED, judges_sharing=each is fullest) for each in self.measured]
        resized = self._resize()
        by_cost = sorted([*authored, *resized], key=lambda recipe: recipe.measured.cost)
        cheap = [recipe for recipe in by_cost if recipe.measured.cost <= CHEAP] or by_cost[:1]
        # Every sort of data is tried on a launch of the author's, and some on one whose last block is part full.
        plain = next((recipe for recipe in reversed(cheap) if not recipe.sizes), cheap[-1])
        ragged = [recipe for recipe in cheap if _is_ragged(recipe.measured.launch)][:1]
        self.maker.narrow_to_solution((ragged or cheap)[0].measured.launch)
        self.maker.find_sparse_outputs(plain.measured.launch)

        def vary(recipes: list[Recipe], *profiles: Profile) -> list[Recipe]:
            pairs = product(recipes, profiles if self.maker.domains else ())
            return [replace(recipe, profile=profile, judges_sharing=False) for recipe, profile in pairs]

        first = [*authored, *vary([plain], inputs.NEGATIVE, inputs.LOW), *resized]
        rest = vary([plain], inputs.HIGH, inputs.WHOLE, inputs.SPREAD, inputs.POSITIVE)
        rest += vary([plain, cheap[-1]], inputs.TIES) if self.uses.ranked else []
        rest += [*self._with_fractional_arguments(plain), *vary(ragged, inputs.LOW, inputs.HIGH)]
        return list(_within_budget(list(dict.fromkeys([*first, *rest]))))

    @cached_property
    def any_size(self) -> bool | None:
        """Whether sizes need not be multiples of anything. None if only the author can tell."""
        if self.promises.any_size is not None:
            return self.promises.any_size
        rules = SizeRules(self.launches, self.promises, self.uses, any_size=False, few_threads=False)
        return rules.fills_blocks_by_chance() or None

    def resizer(self, *, any_size: bool, few_threads: bool = False) -> Resizer:
        rules = SizeRules(self.launches, self.promises, self.uses, any_size=any_size, few_threads=few_threads)
        return Resizer(rules, self.measured, self.uses)

    def _resize(self) -> list[Recipe]:
        any_size = bool(self.any_size)
        resizer = self.resizer(any_size=any_size)
        deep = self.resizer(any_size=any_size, few_threads=True) if self.promises.few_threads else resizer
        widest = resizer.widest_launch()
        found = [*resizer.edge_launches(), deep.deepest_launch() or resizer.deepest_launch(), widest]
        profile = inputs.EXTREMES_LAST if self.uses.ranked else inputs.MIXED
        return [Recipe(each, profile, resizer.describe(each.launch), each is widest) for each in found if each]

    def make_test(self, recipe: Recipe, random: RandomState) -> KernelTest | None:
        """Falls back on tamer data, and at last on the launch's own, if the solution cannot take the recipe's."""
        launch, maker = recipe.measured.launch, self.maker
        fallbacks = (inputs.POSITIVE, None) if recipe.profile in (inputs.MIXED, inputs.EXTREMES_LAST) else ()
        for profile in (recipe.profile, *fallbacks):
            fresh = maker.make_inputs(launch, profile, random) if profile else {}
            if expected := maker.solve(launch, fresh) if profile else launch.run_solution():
                data = maker.describe(profile) if profile and fresh else ""
                return KernelTest(
                    launch.text,
                    expected,
                    fresh,
                    maker.make_dirt(launch, fresh, expected, random),
                    description=" and ".join(filter(None, (recipe.sizes, data))) or "another launch",
                    shown=launch.text == launch.exercise.launches[0],
                    judges_sharing=recipe.judges_sharing,
                    far_from_zero=bool(profile and profile.extreme),
                )
        return None

    def _with_fractional_arguments(self, recipe: Recipe) -> list[Recipe]:
        """A float that the prompt gives, or that is a size or a range of bins, keeps its value."""
        launch = recipe.measured.launch
        kept = {0, 1, *launch.numbers.values()}
        changed = {
            name: f"{value * FRACTION:.6}"
            for name, value in launch.floats.items()
            if value % 1 == 0 and value not in kept and not (self.uses.as_index or self.promises.whole_values)
            if abs(value) not in self.promises.numbers or any(each.floats[name] != value for each in self.launches)
        }
        measured = replace(recipe.measured, launch=launch.rewritten(changed))
        return [Recipe(measured, inputs.POSITIVE, "fractions as arguments")] if changed else []


class Suite:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.promises = read_promises(exercise.prompt, exercise.starter)
        by_kernel: dict[object, list[Launch]] = {}
        for text in dict.fromkeys(exercise.launches):
            launch = Launch(exercise, text)
            key = launch.compiled.kernel.line, *launch.numbers, *(each.element for each in launch.buffers.values())
            by_kernel.setdefault(key, []).append(launch)
        self.families = [Family(launches, self.promises) for launches in by_kernel.values()]

    def authored_tests(self) -> Iterator[KernelTest]:
        """Raises `SimError` if the solution cannot be run."""
        for number, launch in enumerate(self.exercise.launches):
            yield KernelTest(launch, self.exercise.run(self.exercise.solution, launch), shown=number == 0)

    def fresh_tests(self, seed: int) -> Iterator[KernelTest]:
        random = RandomState(seed)
        for family in self.families:
            yield from filter(None, (family.make_test(recipe, random) for recipe in family.recipes))


suite_of = lru_cache(maxsize=128)(Suite)


def _within_budget(recipes: list[Recipe]) -> Iterator[Recipe]:
    spent = 0.0
    for recipe in recipes:
        if not spent or spent + recipe.measured.cost <= TOTAL_COST or recipe.judges_sharing:
            spent += recipe.measured.cost
            yield recipe


def _is_ragged(launch: Launch) -> bool:
    """Padding is where an answer, or the solution, is likeliest to mishandle negative values."""
    return max((buffer.count for buffer in launch.buffers.values()), default=0) % launch.block_size != 0
