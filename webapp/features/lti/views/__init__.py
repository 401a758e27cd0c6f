"""What platforms ask of the site, the administrator's pages, and the notice of waiting grades."""

from flask import Flask

from webapp.features.lti import grades
from webapp.features.lti.views import admin, launching, picking, registering, waiting
from webapp.server.background import serving, start_job


def init_app(app: Flask) -> None:
    """Add the pages. The LTI library is not loaded until one of them needs it."""
    for part in (admin, launching, picking, registering, waiting):
        app.register_blueprint(part.blueprint)
    app.register_blueprint(launching.entering)
    app.register_blueprint(picking.importing)


@serving.connect
def _start_sending(_app: Flask) -> None:
    start_job("Send grades", grades.send_due, every_s=grades.SEND_EVERY_S)
