"""The production server with no background jobs, for a test that watches what each request writes."""

from app import server
from app.web.factory import create_app
from app.web.gateway import Gateway


def start():
    return Gateway(create_app())


def serve(*arguments):
    server.WORKER = f"{__name__}:start"
    server.serve(*arguments)
