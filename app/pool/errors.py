from app.errors import Refused


class OutOfResources(Refused):
    """The work needs more processor time or memory than it may use. That does not make an answer wrong."""


class Unavailable(Refused):
    """The pool could not do the work, through no fault of the work."""

    status = 503
