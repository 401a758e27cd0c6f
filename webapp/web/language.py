"""The visitor's language. One catalogue serves templates, scripts and `N_` sentences."""

import json
from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po
from flask import Flask, Response, current_app, has_request_context, request
from flask_babel import Babel, get_babel, get_locale, gettext

from webapp.messages import InputError
from webapp.web.preferences import preference

SOURCE_LANGUAGE = "en"


def init_app(app: Flask) -> None:
    """Translate for each request, and serve the scripts' part of the catalogue."""
    Babel(app, default_locale=SOURCE_LANGUAGE, locale_selector=_preferred_language)
    app.add_template_global(_language_tag, "language_tag")
    app.add_url_rule("/messages.js", "script_messages", _script_messages)


def explain(error: InputError) -> str:
    """The error's sentence in the visitor's language."""
    return str(gettext(error.template) % error.values)


def _catalogues() -> dict[str, Path]:
    return _catalogues_in(Path(get_babel(current_app).translation_directories[0]))


@cache
def _catalogues_in(folder: Path) -> dict[str, Path]:
    return {path.parents[1].name: path for path in folder.glob("*/LC_MESSAGES/messages.po")}


def _preferred_language() -> str:
    if not has_request_context():
        return SOURCE_LANGUAGE
    offered = [SOURCE_LANGUAGE, *_catalogues()]
    if preference("language") in offered:
        return preference("language")
    # Browsers say zh-CN or en-GB: the order of languages matters more than their regions.
    for wanted in request.accept_languages.values():
        for language in offered:
            if language.split("_")[0] == wanted.lower().split("-")[0]:
                return language
    return SOURCE_LANGUAGE


def _language_tag() -> str:
    return str(get_locale()).replace("_", "-")


def _script_messages() -> Response:
    catalogue = _catalogues().get(_preferred_language())
    messages = _used_by_scripts(catalogue) if catalogue else {}
    return Response(
        f"export default {json.dumps(messages, ensure_ascii=False)};",
        mimetype="text/javascript",
        headers={"Vary": "Accept-Language, Cookie"},
    )


@cache
def _used_by_scripts(catalogue: Path) -> dict[str, str]:
    with catalogue.open("rb") as file:
        return {
            str(message.id): str(message.string)
            for message in read_po(file)
            if message.string
            and not message.fuzzy
            and any(path.endswith(".js") for path, _line in message.locations)
        }
