"""The administrator's pages for connecting Canvas or Moodle."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import select

from webapp.accounts import membership
from webapp.accounts.identity import role_required, visitor
from webapp.features.lti import platforms
from webapp.features.lti.forms import AddressForm, PlatformForm, RemovalForm
from webapp.features.lti.tables import Platform
from webapp.storage.database import db

blueprint = Blueprint("lti_admin", __name__, url_prefix="/admin/platforms")


@blueprint.route("", methods=["GET", "POST"])
@role_required("admin")
def index() -> ResponseReturnValue:
    """The platforms, and a link for a new one, which is shown this once."""
    form = AddressForm()

    def act() -> str:
        platform, token = platforms.add(form.addresses.data)
        link = url_for("lti_registering.register", token=token, _external=True)
        days = platforms.LINK_LIFETIME.days
        return render_template("lti/link.html", platform=platform, link=link, days=days)

    added = db.session.scalars(select(Platform).order_by(Platform.created_at)).all()
    return form.page(act, "lti/platforms.html", platforms=added)


@blueprint.route("/<platform_id>", methods=["GET", "POST"])
@role_required("admin")
def settings(platform_id: str) -> ResponseReturnValue:
    """Connect a platform by hand, change its addresses or pause it."""
    platform = _platform(platform_id)
    form = PlatformForm(platform)

    def act() -> ResponseReturnValue:
        form.populate_obj(platform)
        platforms.connect(platform, form.issuer.data, form.client_id.data)
        flash(gettext("Saved."))
        return redirect(url_for(".index"), 303)

    return form.page(act, "lti/platform.html", platform=platform, removal=RemovalForm(platform))


@blueprint.post("/<platform_id>/delete")
@role_required("admin")
def remove(platform_id: str) -> ResponseReturnValue:
    """Delete it, with its courses' classes."""
    platform = _platform(platform_id)
    removal = RemovalForm(platform)

    def act() -> ResponseReturnValue:
        membership.confirm(visitor(), removal.current.data)
        platforms.remove(platform)
        flash(gettext("Removed."))
        return redirect(url_for(".index"), 303)

    def show() -> str:
        form = PlatformForm(platform)
        return render_template("lti/platform.html", form=form, platform=platform, removal=removal)

    return removal.respond(act, show)


def _platform(platform_id: str) -> Platform:
    return db.one_or_abort(select(Platform).filter_by(id=platform_id))
