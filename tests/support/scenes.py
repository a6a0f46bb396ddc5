"""The explorer's recordings, each made once."""

from collections import Counter
from functools import cache

from app.explorer.catalog import record, scenes


@cache
def recorded(scene_id, device="h100", **chosen):
    scene = scenes()[scene_id]
    return record(scene.build, device, scene.settings({name: str(value) for name, value in chosen.items()}))


def frames(*scene, **chosen):
    return [frame for stage in recorded(*scene, **chosen) for frame in stage.frames]


def counters(*scene, **chosen):
    total = Counter()
    for frame in frames(*scene, **chosen):
        total.update(frame.adds)
    return total


def seconds(*scene, **chosen):
    return frames(*scene, **chosen)[-1].until
