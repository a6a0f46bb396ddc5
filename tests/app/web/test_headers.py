from contextlib import closing
from dataclasses import replace

import pytest

from tests.support.site import PASSWORD, Site


def test_an_https_address_hardens_the_cookie_and_every_reply(config):
    with closing((site := Site(replace(config, url="https://localhost"))).db):
        for reply in map(site.visitor().get, ("/login", "/nowhere", "/api/v1/reviews", "/static/base.css")):
            assert reply.headers["Strict-Transport-Security"] == "max-age=31536000"
            assert reply.headers["X-Content-Type-Options"] == "nosniff"
            assert "default-src 'self'" in reply.headers["Content-Security-Policy"]
            assert reply.headers["Referrer-Policy"] == "strict-origin"
            assert "Access-Control-Allow-Origin" not in reply.headers
            reply.close()
        cookie, *attributes = site.visitor().get("/login").headers["Set-Cookie"].split("; ")
    assert cookie.startswith("__Host-")
    assert len(cookie.rpartition(".")[2]) == 43  # a SHA-256 signature, in Base64
    assert set(attributes) == {"Secure", "HttpOnly", "Path=/", "SameSite=Lax"}


@pytest.mark.parametrize(("path", "cleared"), [("/logout", None), ("/account/data/delete", '"storage"')])
def test_only_deleting_the_account_clears_the_browser(student, path, cleared):
    assert student.get("/account").headers["Cache-Control"] == "no-store"
    reply = student.client.post(path, data={"csrf_token": student.csrf(), "password": PASSWORD})
    assert (reply.location, reply.headers.get("Clear-Site-Data")) == ("/login", cleared)
