"""The site with its samples."""

from pathlib import Path

from flask import Flask

from webapp.app import create_app
from webapp.commands.demo import classroom, clinic, games
from webapp.commands.demo.sample_accounts import offer_accounts

SAMPLES = (classroom.add_sample, clinic.add_sample, games.add_sample)


def demo_site(folder: Path) -> Flask:
    """A site in this empty folder."""
    site = create_app({"DATA": folder})
    # Cookies ignore the port, so the usual name would sign a visitor out of their real site.
    site.config["SESSION_COOKIE_NAME"] = "tonetrace-demo"
    with site.test_request_context():
        offer_accounts(site, [account for add_sample in SAMPLES for account in add_sample()])
    return site
