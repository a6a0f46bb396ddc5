"""Hands each thing that the executor does to those that watch for it."""

from collections.abc import Callable

import numpy as np

from sim.execute.access import Access, Use
from sim.execute.flow import Flow
from sim.execute.lanes import Array, Blocks, Mask
from sim.execute.memory import Memory, Region
from sim.execute.values import Pointer
from sim.observe.banks import Service
from sim.observe.coalescing import distinct_sectors
from sim.observe.counters import Tally
from sim.observe.findings import Findings
from sim.observe.races import Races
from sim.observe.trace import Tracer
from sim.observe.unwritten import Unwritten
from sim.observe.workload import WorkloadMeter
from sim.record import WARP_SIZE, AccessKind, Budget, Run, SectorAccess, Tracing


class Observer:
    def __init__(self, run: Run, flow: Flow, memory: Memory, tracing: Tracing | None, budget: Budget) -> None:
        tracing = tracing or Tracing(warps=())
        self.tally = Tally(len(flow.segments))
        self.findings = Findings(run)
        self.tracer = Tracer(run, memory, tracing)
        spaces = ("global", "shared") if run.blocks * run.threads_per_block > 1 else ()
        checked = [region for region in memory.regions if region.space in spaces]
        self.races = Races(self.findings, checked, budget.shadow_bytes)
        self.meter = WorkloadMeter(run.workload, memory.buffers) if tracing.workload else None
        self._sectors = tracing.sectors
        self._regions = memory.regions
        self._unwritten: dict[Region, Unwritten] = {}

    def begin(self, blocks: Blocks) -> None:
        self._blocks = self.findings.blocks = blocks
        self.tally.warps_launched += blocks.count * blocks.width // WARP_SIZE
        self._global_steps = 0
        self.races.begin(blocks)
        self.tracer.begin(blocks)
        if self.meter:
            self.meter.begin(blocks)
        for region in self._regions:
            starts_anew = region.space == "shared" or (region.space == "global" and not blocks.first)
            if starts_anew and not region.starts_written and region.kinds & {"load", "atomic"}:
                self._unwritten[region] = Unwritten(region, blocks)

    def count(self, line: int, kind: AccessKind, accesses: list[Access], service: Service) -> None:
        for access in accesses:
            self.tally.transfer(line, kind, access, service)
            if self.meter:
                lanes, elements = access.mask.numbers(access.mask.copies), access.elements(access.mask.copies)
                self.meter.access(kind, access.region, access.size, lanes.ravel(), elements.ravel() * access.size)
            if self._sectors and access.region.space == "global":
                sectors, warps = distinct_sectors(access)
                warps += self._blocks.first * self._blocks.width // WARP_SIZE
                self._sectors(SectorAccess(line, kind, sectors, warps.astype(np.int32), self._global_steps))
                self._global_steps += 1
        if len(accesses) > 1:
            self.tally.join_requests(line, kind, accesses)

    def only_counts(self, region: Region, kind: AccessKind) -> bool:
        """Whether nothing but the counters needs to see such an access, as long as it is in bounds."""
        readable = region.space == "global" or (region.space == "constant" and kind == "load")
        unwritten = region in self._unwritten and not self._unwritten[region].complete
        return readable and not (unwritten or self._sectors or (region, kind) in self.races.watched)

    def read(self, use: Use, access: Access, changes: Callable[[], Array] | None = None) -> None:
        """A load or an atomic. `changes` says which lanes of an atomic changed memory, where that is known."""
        if (unwritten := self._unwritten.get(access.region)) and not unwritten.complete:
            if found := unwritten.first_unwritten(access):
                self.findings.uninitialised(use.line, use.kind, access.region, *found)
            if use.kind != "load":
                unwritten.write(access)
        if use.signals:
            self.races.signal(use, access, changes)
        if (access.region, use.kind) in self.races.watched:
            self.races.check(use, access)

    def before_store(self, use: Use, access: Access, differs: Callable[[], Array]) -> None:
        if (unwritten := self._unwritten.get(access.region)) and not unwritten.complete:
            unwritten.write(access)
        if use.signals:
            self.races.signal(use, access)
        if (access.region, "store") in self.races.watched:
            self.races.check(use, access, differs)

    def after_store(self, line: int, access: Access, differs: Callable[[], Array]) -> None:
        if (access.region, "store") in self.races.watched:
            self.races.check_among_lanes(line, access, differs)

    def read_garbage(self, line: int, pointer: Pointer, mask: Mask) -> None:
        """A load of local memory that is held as values, from a place that has none."""
        self.findings.uninitialised(line, "load", pointer.region, mask.first(), pointer.constant)

    def spilled(self, region: Region, written: list[slice]) -> None:
        """Local memory that was held as values has moved into memory."""
        self._unwritten[region] = Unwritten(region, self._blocks, written)
