"""Measures how a launch shares its work among threads, and which elements of each buffer it uses."""

import numpy as np

from sim.execute.lanes import Array, Blocks, Mask
from sim.execute.memory import Region
from sim.execute.values import REGION_SHIFT
from sim.record import WARP_SIZE, Footprint, Workload

WORD_BYTES = 4


class WorkloadMeter:
    """Each thread has a clock that counts its steps. Threads that meet at a barrier all leave at the latest time."""

    def __init__(self, workload: Workload, buffers: dict[str, Region]) -> None:
        self._workload = workload
        self._last_block = {region: np.full(region.contents().size, -1, np.int32) for region in buffers.values()}
        for name, region in buffers.items():
            workload.footprints[name] = Footprint(*np.zeros((2, region.contents().size), np.bool_))

    def begin(self, blocks: Blocks) -> None:
        self._blocks = blocks
        lanes = blocks.count * blocks.width
        self._clocks = np.zeros(lanes, np.int64)
        self._last_load = np.full(lanes, -1, np.int64)
        self._busy, self._writing, self._has_read = np.zeros((3, lanes), np.bool_)

    def end(self) -> None:
        self._workload.longest_chain = max(self._workload.longest_chain, int(self._clocks.max()))
        self._workload.busy_threads += int(np.count_nonzero(self._busy))
        self._workload.writing_threads += int(np.count_nonzero(self._writing))

    def access(self, kind: str, region: Region, size: int, lanes: Array, offsets: Array) -> None:
        """Each of `lanes` touches `size` bytes at its offset. A lane may be listed many times."""
        if region.space not in ("global", "shared"):
            return
        if region in self._last_block:
            self._mark_footprint(kind, region, size, lanes, offsets)
        if region.space == "global" and kind != "load":
            self._writing[lanes] = True
        if kind == "load":  # reading one place again and again is waiting, not work
            places = offsets + (region.number << REGION_SHIFT)
            is_new = self._last_load[lanes] != places
            self._last_load[lanes] = places
            lanes = lanes[is_new]
            self._has_read[lanes] = True
        elif kind == "store" and region.space == "shared":  # nor is clearing shared memory
            lanes = lanes[self._has_read[lanes]]
            self._has_read[lanes] = False
        elif kind == "atomic":
            self._busy[lanes] = True
            return
        values = max(1, size // max(region.element.size, WORD_BYTES))
        self._step(lanes, values)
        if region.space == "global":
            self._workload.global_steps += lanes.size * values

    def shuffle(self, mask: Mask) -> None:
        self._step(mask.numbers(mask.copies).reshape(-1), 1)

    def meet(self, mask: Mask, *, whole_block: bool) -> None:
        clocks = self._clocks.reshape(self._blocks.count, -1, self._blocks.width if whole_block else WARP_SIZE)
        present = mask.lanes.reshape(len(mask.lanes), *clocks.shape[1:])
        np.copyto(clocks, (clocks * present).max(axis=2, keepdims=True), where=present)

    def _step(self, lanes: Array, values: int) -> None:
        np.add.at(self._clocks, lanes, values)
        self._busy[lanes] = True
        self._workload.steps += lanes.size * values

    def _mark_footprint(self, kind: str, region: Region, size: int, lanes: Array, offsets: Array) -> None:
        footprint, last_block = self._workload.footprints[region.name], self._last_block[region]
        for start in range(0, size, region.element.size):
            elements = (offsets + start) // region.element.size
            if kind != "store" or size < region.element.size:  # the rest of a partly written element is kept
                footprint.read[elements] |= ~footprint.written[elements]
            if kind != "load":
                footprint.written[elements] = True
            if kind == "store":
                blocks = lanes // self._blocks.width + self._blocks.first
                before = last_block[elements]
                last_block[elements] = blocks
                repeats = (last_block[elements] != blocks) | ((before >= 0) & (before != blocks))
                if repeats.any():  # a block's own threads may all store one value, which counts once
                    self._workload.repeated_stores += np.unique(blocks[repeats] << 32 | elements[repeats]).size
