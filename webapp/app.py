"""The application factory."""

from collections.abc import Mapping

from flask import Flask

from webapp import errors, language, security, sockets, uploads
from webapp.accounts import identity
from webapp.paths import shipped_folder
from webapp.practice import recordings, stream
from webapp.practice.views import blueprint as practice
from webapp.storage import database


def create_app(config: Mapping[str, object] | None = None) -> Flask:
    """The site. `config` overrides the defaults that each part sets."""
    app = Flask(
        __name__,
        static_folder=shipped_folder("static"),
        template_folder=shipped_folder("templates"),
    )
    app.config.update(config or {})
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    for part in (database, identity, language, security, errors, uploads):
        part.init_app(app)
    app.register_blueprint(practice)
    app.register_blueprint(recordings.blueprint)
    stream.register(sockets.init_app(app))
    return app
