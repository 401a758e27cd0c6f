"""The application factory."""

import pkgutil
from collections.abc import Mapping
from importlib import import_module

from flask import Flask

from webapp import features
from webapp.accounts import admin, identity, throttle
from webapp.accounts import views as accounts
from webapp.paths import shipped_folder
from webapp.recording import stream, upload
from webapp.server import shared_redis, sockets
from webapp.storage import database
from webapp.web import (
    address,
    chao_scale,
    errors,
    health,
    language,
    preferences,
    security,
    uploads,
    writing,
)
from webapp.web.transactions import TransactionalFlask


def create_app(config: Mapping[str, object] | None = None) -> Flask:
    """Build the site, opening its database and bringing that up to date.

    `config` overrides the defaults that each part sets. `DATA` is the data folder, and `PROXY`
    the address whose forwarded headers are believed. Every package in `webapp.features` is
    added by its own `views.init_app`.
    """
    app = TransactionalFlask(
        __name__,
        static_folder=shipped_folder("static"),
        template_folder=shipped_folder("templates"),
    )
    app.config.update(config or {})
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    for part in (database, shared_redis, identity, throttle, language, security, errors, uploads):
        part.init_app(app)
    sockets.init_app(app, identity.socket_holder)
    for part in (address, preferences, writing, chao_scale, stream):
        part.init_app(app)
    for part in (health, accounts, admin, upload):
        app.register_blueprint(part.blueprint)
    for feature in pkgutil.iter_modules(features.__path__):
        import_module(f"{features.__name__}.{feature.name}.views").init_app(app)
    security.trust_proxy(app)
    return app
