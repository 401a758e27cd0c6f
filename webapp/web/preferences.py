"""How a visitor wants the site shown. Each choice is a cookie, so a guest has them too."""

from flask import Blueprint, Flask, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import RadioField
from wtforms.form import BaseForm

# The first value of each is the default.
CHOICES = {
    "language": ("auto", "en", "zh_Hans"),
    "characters": ("simplified", "traditional"),
    "phonetic": ("pinyin", "zhuyin"),
    "theme": ("auto", "light", "dark"),
    "letter_keys": ("on", "off"),
}
KEPT_S = 400 * 24 * 3600  # The longest that browsers allow.

blueprint = Blueprint("preferences", __name__)


def init_app(app: Flask) -> None:
    """Offer the settings page, and the choices to templates."""
    app.add_template_global(preference)
    app.register_blueprint(blueprint)


def preference(name: str) -> str:
    """The visitor's choice among `CHOICES[name]`."""
    chosen = request.cookies.get(name, "")
    return chosen if chosen in CHOICES[name] else CHOICES[name][0]


@blueprint.get("/settings")
def page() -> str:
    """The choices."""
    return render_template("settings.html")


@blueprint.post("/settings")
def save() -> ResponseReturnValue:
    """Keep the choices in this browser."""
    response = redirect(url_for(".page", saved=1), 303)
    form = BaseForm({name: RadioField(choices=values) for name, values in CHOICES.items()})
    form.process(request.form)
    for field in form:
        if field.validate(form):
            response.set_cookie(field.name, field.data, KEPT_S, httponly=True, samesite="Lax")
    return response
