import json
import re

import pytest


def recording(reply):
    return json.loads(re.search(r'id="recording">(.*?)</script>', reply.text)[1])


def test_the_address_picks_the_scene_the_device_and_the_options(student):
    reply = student.get("/explorer/strided?device=t4&stride=16")
    [stage] = recording(reply)
    assert "40 SMs" in reply.text
    assert any("16 lines" in frame["say"] for frame in stage["frames"])


def test_the_longest_scene_leaves_room_in_500_kb_for_scripts_and_styles(student):
    reply = student.get("/explorer/transformer?tokens=64")
    assert len(recording(reply)) == 10
    assert len(reply.data) < 350_000


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/explorer/nothing", "no such scene"),
        ("/explorer/strided?device=z80", "no such device"),
        ("/explorer/strided?stride=1000000", "Stride must be one of: 2, 4, 8, 16, 32"),
    ],
)
def test_an_unknown_address_says_what_is_wrong(student, path, words):
    reply = student.get(path)
    assert (reply.status_code, words in reply.text) == (404, True)


def test_a_device_that_lacks_the_part_keeps_the_controls(student):
    reply = student.get("/explorer/tma?device=v100")
    assert reply.status_code == 200
    assert "has no TMA" in reply.text
    assert "/explorer/tma?device=h100" in reply.text


@pytest.mark.parametrize("path", ["/explorer", "/lab"])
def test_a_visitor_is_asked_to_log_in(site, path):
    assert site.visitor().get(path).location.startswith("/login")
