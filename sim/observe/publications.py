"""Publications, and the sets of them that threads and flags hold.

A publication says that a fence came after every access that a thread, a warp or a block made up to some time. Each is
one bit of a Python integer. Sets are numbered, so that arrays of lanes can hold them.
"""

from collections import defaultdict
from functools import reduce
from operator import or_

NOTHING, EVERYTHING = 0, 1  # the numbers of two sets
MOST_BYTES = 64 * 2**20  # of all the sets; any further one is taken to be EVERYTHING
SET_OVERHEAD_BYTES = 64

Group = tuple[int, int]  # how many threads it has, and its number among the grid's groups of that size


class Publications:
    def __init__(self) -> None:
        self.count = 0
        self._sets = [0, -1]
        self._bytes = 0
        self._places: dict[Group, dict[tuple[int, bool], int]] = defaultdict(dict)  # by time, and whether device-wide
        self._block_wide: dict[int, list[tuple[int, Group, int]]] = defaultdict(list)  # by block: place, group, time

    @property
    def full(self) -> bool:
        return self._bytes >= MOST_BYTES

    def publish(self, known: int, block: int, times: list[tuple[Group, int]], device_wide: bool) -> int:
        """The set `known`, with each group's accesses up to its time. Only `block` can rely on a narrower fence."""
        bits = self._sets[known]
        if device_wide:  # this also widens what the block's own narrower fences have shown to this thread
            times = times + [(group, time) for at, group, time in self._block_wide.get(block, ()) if bits >> at & 1]
        for group, time in times:
            places = self._places[group]
            if (time, device_wide) not in places:
                places[time, device_wide] = self.count
                if not device_wide:
                    self._block_wide[block].append((self.count, group, time))
                self.count += 1
            bits |= 1 << places[time, device_wide]
        return known if bits == self._sets[known] else self._add(bits)

    def union(self, a: int, b: int) -> int:
        if a == b or NOTHING in (a, b):
            return a or b
        bits = self._sets[a] | self._sets[b]
        return a if bits == self._sets[a] else b if bits == self._sets[b] else self._add(bits)

    def pool(self, numbers: set[int]) -> int:
        """The union of many sets, without keeping the steps on the way."""
        bits = reduce(or_, (self._sets[number] for number in numbers))
        return next((number for number in numbers if self._sets[number] == bits), None) or self._add(bits)

    def covers(self, size: int, number: int, time: int, known: int, same_block: bool) -> bool:
        """Whether the set `known` has published an access that the group `size, number` made at `time`."""
        bits = self._sets[known]
        return known == EVERYTHING or any(
            until >= time and (device_wide or same_block) and bits >> place & 1
            for (until, device_wide), place in reversed(self._places.get((size, number), {}).items())
        )

    def _add(self, bits: int) -> int:
        if self.full:
            return EVERYTHING
        self._sets.append(bits)
        self._bytes += bits.bit_length() // 8 + SET_OVERHEAD_BYTES
        return len(self._sets) - 1
