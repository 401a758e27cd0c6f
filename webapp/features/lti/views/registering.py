"""The page that a platform opens when its administrator gives it a registration link."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from webapp.features.lti import platforms
from webapp.features.lti.views.framing import framed
from webapp.messages import N_, InputError
from webapp.web.security import from_other_sites

blueprint = framed("lti_registering")


@blueprint.route("/lti/register/<token>", methods=["GET", "POST"])
@from_other_sites
def register(token: str) -> ResponseReturnValue:
    """Looking changes nothing, since chat apps open links."""
    platform = platforms.invited(token)
    if not (configuration_url := request.args.get("openid_configuration")):
        raise InputError(N_("Paste this link into Canvas or Moodle. It does nothing by itself."))
    if request.method == "POST":
        from webapp.features.lti.registration import register

        register(platform, configuration_url, request.args.get("registration_token", ""))
    return render_template("lti/register.html", platform=platform)
