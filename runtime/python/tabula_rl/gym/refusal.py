"""How the user's mistakes are told."""

from __future__ import annotations


class Refusal(Exception):
    """A mistake that needs no traceback."""


def brief(thing: object, limit: int = 200) -> str:
    text = " ".join(str(thing).split())
    return text if len(text) <= limit else text[:limit] + "..."
