"""From a click on a course's page to being signed in."""

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from limits import parse

from webapp.accounts import identity
from webapp.accounts.tables import digest
from webapp.accounts.throttle import TooManyTriesError
from webapp.features.lti import courses, launches, platforms
from webapp.features.lti.views import picking
from webapp.features.lti.views.framing import framed, refusal
from webapp.messages import InputError
from webapp.web.security import from_other_sites
from webapp.web.transactions import commit

LAUNCHES_FOR_ADDRESS = parse("3000 per 15 minutes")  # A school is one address.
LOGIN_FIELDS = ("iss", "client_id", "login_hint", "lti_message_hint", "target_link_uri")

blueprint = framed("lti")
entering = Blueprint("lti_entering", __name__)
entering.register_error_handler(InputError, refusal)


@blueprint.get("/lti/keys")
def keys() -> ResponseReturnValue:
    """The site's public key."""
    from webapp.features.lti import protocol

    return protocol.key_set()


@blueprint.route("/lti/login", methods=["GET", "POST"])
@from_other_sites
def login() -> ResponseReturnValue:
    """Where a launch begins. In a frame it first asks for a window, except to pick a set."""
    fields = {name: value for name in LOGIN_FIELDS if (value := request.values.get(name))}
    platform = platforms.find(fields.get("iss", ""), fields.get("client_id"))
    is_picking = fields.get("target_link_uri", "").endswith(url_for("lti_picking.pick"))
    has_window = "window" in request.values or request.headers.get("Sec-Fetch-Dest") == "document"
    if not (is_picking or has_window):
        return render_template("lti/open.html", fields=fields)
    throttle = current_app.extensions["throttle"]
    if not throttle.hit(LAUNCHES_FOR_ADDRESS, "launch", str(request.remote_addr)):
        raise TooManyTriesError
    begun = launches.begin(platform, url_for(".launch", _external=True))
    commit()  # Platforms may send this as a GET.
    response = redirect(begun.url, 303)
    response.set_cookie(
        begun.cookie,
        begun.secret,
        max_age=2 * launches.LIFETIME,
        path=url_for("lti_entering.enter"),
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response


@blueprint.post("/lti/launch")
@from_other_sites
def launch() -> ResponseReturnValue:
    """Take the platform's signed message."""
    received, ticket = launches.receive(request.form.get("state", ""))
    if launches.message_of(received).picking:
        return picking.page(received, ticket)
    # The browser sent no cookies with this request, but will with the next.
    return redirect(url_for("lti_entering.enter", ticket=ticket), 303)


@entering.get("/lti/enter")
def enter() -> ResponseReturnValue:
    """Sign in, and go to the assignment."""
    received = launches.with_ticket(request.args.get("ticket", ""))
    message, platform = launches.message_of(received), received.platform
    cookie = launches.cookie_name(received)
    if message.picking or digest(request.cookies.get(cookie, "")) != received.browser_digest:
        raise launches.RefusedError
    launches.spend(received)
    course, classroom = courses.open_course(platform, message)
    person = courses.person_for(course, classroom, message)
    assignment = courses.assignment_for(course, classroom, message)
    if identity.visitor().id != person.id:  # Signing in afresh would end their other tabs.
        identity.sign_in(person, remember=False)
    if assignment:
        page = "marking.grid" if message.is_teacher else "classwork.page"
        onward = url_for(page, assignment_id=assignment.id)
    elif message.is_teacher:
        onward = url_for("classes.page", class_id=classroom.id)
    else:
        onward = url_for("classwork.index")
    commit()  # A GET, since only that brings the cookies from another site.
    response = redirect(onward, 303)
    response.delete_cookie(cookie, path=request.path)
    return response
