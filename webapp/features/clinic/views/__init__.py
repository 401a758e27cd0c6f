"""The clinician's pages."""

from flask import Flask
from flask_babel import gettext

from webapp.features.clinic import account_guards, tables
from webapp.features.clinic.views import children, importing, listening, log, tokens, visits


def init_app(app: Flask) -> None:
    """Add the pages, and the names that their templates show."""
    account_guards.connect()
    for part in (children, visits, listening, importing, tokens, log):
        app.register_blueprint(part.blueprint)
    # Unlike `_`, it fills no places, so the text may be a name with a percent sign in it.
    app.add_template_filter(lambda text: text and gettext(text), "translated")
    app.jinja_env.globals["clinic"] = {
        "sides": tables.SIDE_NAMES,
        "protocols": tables.PROTOCOL_NAMES,
        "elicitations": tables.ELICITATION_NAMES,
        "actions": tables.ACTION_NAMES,
    }
