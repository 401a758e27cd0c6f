"""The clinician's pages."""

from flask import Flask
from flask_babel import gettext

from webapp.features.clinic import account_guards, judging, protocols, tables
from webapp.features.clinic.views import children, importing, listening, log, tokens, visits
from webapp.mandarin.pictures import picture_words

# The child's rewards. No test asks for any of these words.
STICKERS = "熊猫 彩虹 青蛙 火箭 蝴蝶 气球 猴子 蛋糕"


def init_app(app: Flask) -> None:
    """Add the pages, and the names that their templates show."""
    account_guards.connect()
    for part in (children, visits, listening, importing, tokens, log):
        app.register_blueprint(part.blueprint)
    # Unlike `_`, it fills no places, so the text may be a name with a percent sign in it.
    app.add_template_filter(lambda text: text and gettext(text), "translated")
    app.add_template_filter(judging.own_judgement)
    app.add_template_filter(judging.in_blind_order)
    app.add_template_test(judging.is_shown, "shown")
    app.add_template_test(judging.is_withheld, "withheld")
    app.add_template_test(judging.is_waiting, "waiting")
    app.jinja_env.globals["clinic"] = {
        "sides": tables.SIDE_NAMES,
        "protocols": tables.PROTOCOL_NAMES,
        "elicitations": tables.ELICITATION_NAMES,
        "actions": tables.ACTION_NAMES,
        "stickers": [picture_words()[word].picture_file for word in STICKERS.split()],
        "snr_db": round(protocols.SNR_DB),
    }
