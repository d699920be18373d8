"""What can go wrong between Sayso and a real robot."""

from core.errors import SaysoError


class LinkError(SaysoError):
    """The robot cannot be reached, or did not do what it was asked."""


class GaveUpError(LinkError):
    """Nav2 aborted a goal."""


class MessageError(LinkError):
    """The robot sent something that is not the message it should be."""
