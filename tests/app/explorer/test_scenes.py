import pytest

from app.explorer.catalog import scenes
from app.explorer.kernel_stage import totals
from sim.errors import SimError
from sim.machine import simulate
from tests.support.scenes import counters, frames, recorded, seconds

MIB = 2**20


def each_choice():
    for scene in scenes().values():
        yield pytest.param(scene.id, {}, id=scene.id)
        for name, option in scene.options.items() if scene.group != "Workloads" else ():
            for value in option.choices.keys() - {option.choose(None)}:
                yield pytest.param(scene.id, {name: value}, id=f"{scene.id}-{name}-{value}")


@pytest.mark.parametrize(("scene_id", "chosen"), sorted(each_choice(), key=lambda case: case.id))
def test_counters_never_fall_and_frames_point_at_their_code(scene_id, chosen):
    for stage in recorded(scene_id, **chosen):
        assert 2 <= len(stage.frames) <= 60
        for frame in stage.frames:
            assert min(frame.adds.values(), default=0) >= 0, frame
            assert 0 <= frame.line <= len(stage.source.splitlines())
            assert frame.title
            assert frame.say.count("`") % 2 == 0


@pytest.mark.parametrize("scene_id", ["launch", "strided", "tiling", "divergence", "atomic", "shuffle"])
def test_counters_end_at_those_of_a_fresh_run(scene_id):
    [stage] = recorded(scene_id, "a100")
    machine = simulate(stage.source, stage.launch, device="a100")
    assert machine.run.findings == []
    assert counters(scene_id, "a100") == totals(machine)
    assert stage.verdict.seconds == machine.seconds


@pytest.mark.parametrize(
    ("stride", "words"), [(2, "8 sectors in 2 lines: η = 50%"), (32, "32 sectors in 32 lines: η = 3.125%")]
)
def test_a_strided_load_says_what_it_touched(stride, words):
    [load] = [frame for frame in frames("strided", stride=stride) if frame.title == "Global load"]
    assert words in load.say
    assert load.flows[0].path == ("hbm", "l2", "l1", "lsu", "registers")
    assert load.step.addresses == tuple(range(0, 128 * stride, 4 * stride))


def test_a_branch_diverges_only_when_lanes_of_one_warp_disagree():
    assert "Divergent branch" in [frame.title for frame in frames("divergence", group=16)]
    assert "Divergent branch" not in [frame.title for frame in frames("divergence", group=32)]


def test_a_missing_barrier_ends_in_the_race():
    assert frames("syncthreads", barrier="without")[-1].title == "The result cannot be trusted"
    assert frames("syncthreads")[-1].title == "The kernel ends"


def test_every_round_of_the_shuffle_is_shown():
    assert [frame.step.sources[0] for frame in frames("shuffle") if frame.title == "Shuffle"] == [16, 8, 4, 2, 1]


def test_a_grid_larger_than_the_device_runs_in_waves():
    assert sorted({frame.blocks for frame in frames("launch", blocks=1200)}) == [0, 1200 - 132 * 8, 132 * 8]


def test_hbm_bytes_count_traffic():
    assert counters("malloc")["hbm"] == 0
    assert counters("memcpy")["hbm"] == 16 * MIB
    assert counters("memcpy", direction="d2d")["hbm"] == 32 * MIB


def test_streams_help_only_with_pinned_memory():
    assert seconds("streams", streams=4) < 0.85 * seconds("streams", streams=1)
    assert seconds("streams", streams=4, memory="pageable") >= seconds("streams", streams=1, memory="pageable")


def test_a_translating_iommu_breaks_pcie_but_not_nvlink():
    for route in ("pcie", "rdma"):
        assert frames("peer", route=route, iommu="blocks")[0].flows[0].kind == "blocked"
        assert counters("peer", route=route, iommu="blocks")["hbm"] == 0
    assert seconds("peer", route="nvlink", iommu="blocks") == seconds("peer", route="nvlink")


def test_a_copy_without_peer_access_takes_twice_as_long_and_reads_device_memory_once():
    assert seconds("peer", access="disabled") > 1.9 * seconds("peer")
    assert counters("peer", access="disabled")["hbm"] == counters("peer")["hbm"] == 16 * MIB


def test_a_tensor_multiply_adds_up_to_the_product():
    assert counters("tensor-core", side=128) == {"flops": 2 * 128**3, "instructions": 8**3}


def test_a_device_without_the_part_says_so():
    with pytest.raises(SimError, match="no TMA"):
        recorded("tma", "a100")


def test_decode_does_little_arithmetic_for_each_byte():
    prefill, decode = recorded("transformer")[0], recorded("transformer", phase="decode")[0]
    assert decode.verdict.intensity < 1 < prefill.verdict.intensity
