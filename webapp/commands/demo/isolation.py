"""Keeping a throw-away site apart from a real one. Commands import this, so it imports little."""

import os

from webapp.storage.location import MODELS_VARIABLE


def forget_site_settings() -> None:
    """A real site's settings would put made-up people in its database."""
    for name in os.environ.keys() - {MODELS_VARIABLE}:
        if name.startswith("TONETRACE_"):
            del os.environ[name]
