"""The application factory."""

from collections.abc import Mapping

from flask import Flask

from webapp import errors, health, language, preferences, relay, security, sockets, uploads, writing
from webapp.accounts import admin, identity, throttle
from webapp.accounts.views import blueprint as accounts
from webapp.classroom import live
from webapp.classroom import views as classroom
from webapp.clinic import views as clinic
from webapp.exporting.views import blueprint as exporting
from webapp.games import views as games
from webapp.importing.views import blueprint as importing
from webapp.library.views import blueprint as library
from webapp.listening.views import blueprint as listening
from webapp.lists.media_views import blueprint as media
from webapp.lists.views import blueprint as lists
from webapp.mock.views import blueprint as mock
from webapp.paths import shipped_folder
from webapp.practice import recordings, stream
from webapp.practice.views import blueprint as practice
from webapp.progress.views import blueprint as progress
from webapp.reports.views import blueprint as reports
from webapp.storage import database
from webapp.voices import views as voices


def create_app(config: Mapping[str, object] | None = None) -> Flask:
    """The site. `config` overrides the defaults that each part sets."""
    app = Flask(
        __name__,
        static_folder=shipped_folder("static"),
        template_folder=shipped_folder("templates"),
    )
    app.config.update(config or {})
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    for part in (database, relay, identity, throttle, language, security, errors, uploads):
        part.init_app(app)
    for part in (preferences, writing, voices, classroom, clinic, games):
        part.init_app(app)
    for blueprint in (importing, exporting, media, library, listening, mock, reports):
        app.register_blueprint(blueprint)
    for blueprint in (practice, recordings.blueprint, progress, lists, accounts, admin.blueprint):
        app.register_blueprint(blueprint)
    app.register_blueprint(health.blueprint)
    socketio = sockets.init_app(app, identity.visitor_key)
    stream.register(socketio)
    live.register(socketio)
    security.trust_proxy(app)
    return app
