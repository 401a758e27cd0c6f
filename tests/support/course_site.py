"""A stand-in for Canvas or Moodle on loopback.

The lti1p3platform package makes and checks every LTI message: logins, launches, deep-link answers,
access tokens and scores. It has no dynamic registration, so those two routes are ours.
"""

import json
from contextlib import contextmanager
from functools import cache
from threading import Condition, Thread

from flask import Flask, abort, redirect, render_template_string, request
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService
from werkzeug.serving import make_server

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
REGISTRATION_TOKEN = "registration-token"
POSTING = """<form method="post" action="{{ launch_url }}">
<input type="hidden" name="id_token" value="{{ id_token }}">
<input type="hidden" name="state" value="{{ state }}"></form>
<script>document.forms[0].submit()</script>"""
FRAMING = '<iframe title="Tool" src="{{ url }}" style="width: 100%; height: 95vh; border: 0">'


@cache
def key_pair(_name):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(True, None).decode(), key.export_to_pem().decode()


class _Config(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, *, registration):
        self._registration = registration

    def get_registration_by_params(self, **_options):
        return self._registration


class _Request(Request):
    def build_metadata(self, sent):
        return {
            "method": sent.method,
            "get_data": sent.args.to_dict(),
            "form_data": sent.form.to_dict(),
            "headers": sent.headers,
            "json": sent.get_json(silent=True),
        }


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, **hint):
        self._lti_message_hint = json.dumps(hint)

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data, **_options):
        return render_template_string(POSTING, **launch_data)


class _Scores(AssignmentsGradesService):
    """Only scores are taken."""

    find_lineitems = find_lineitem = create_lineitem = get_results = None
    update_lineitem = delete_lineitem = None

    def update_score(self, line_item_id, score):
        self.taken = line_item_id, score
        return UpdateScoreStatus.SUCCESS


class CourseSite:
    """`items` are those that teachers picked, and `scores` the latest for each (item, user)."""

    def __init__(self):
        self.app, self.url = Flask(__name__), ""
        self.items, self.scores, self.paths, self.failure = [], {}, [], None
        self._scored = Condition()
        self.registration = Registration().set_client_id("client").set_deployment_id("deployment")
        self.sign_with("platform")
        self.config = _Config(registration=self.registration)
        self.app.before_request(lambda: self.paths.append(request.path))
        for path, view in {
            "/configuration": self._configuration,
            "/register": self._register,
            "/keys": self.config.get_jwks,
            "/page": self._page,
            "/authorise": self._authorise,
            "/picked": self._picked,
            "/token": self._token,
            "/columns/<item>/scores": self._score,
            "/elsewhere": lambda: redirect(request.args["to"]),
        }.items():
            self.app.add_url_rule(path, path, view, methods=["GET", "POST"])

    def sign_with(self, name):
        private, public = key_pair(name)
        self.registration.set_platform_private_key(private).set_platform_public_key(public)

    @property
    def invitation(self):
        """What it adds to a registration link."""
        configuration = f"{self.url}/configuration"
        return {"openid_configuration": configuration, "registration_token": REGISTRATION_TOKEN}

    def login_url(self, user, role, item=None, **more):
        """Where a click on an item leads. With no item, it asks for one to be picked."""
        login = _Login(None, self.config)
        login.set_lti_message_hint(role=role, item=item, **more)
        if item is None:
            login.set_deeplinking_launch_url()
        return login.initiate_login(user)

    def gets(self, user, points):
        """Wait until the first item's column has these points, and say whether it came to."""
        with self._scored:
            return self._scored.wait_for(
                lambda: self.scores.get((0, user), {}).get("scoreGiven") == points, timeout=60
            )

    def _page(self):
        item = request.args.get("item", type=int)
        url = self.login_url(request.args["user"], request.args["role"], item)
        return render_template_string(FRAMING, url=url)

    def _authorise(self):
        user, hint = request.args["login_hint"], json.loads(request.args["lti_message_hint"])
        launch = _Launch(_Request(request), self.config)
        name, course = hint.get("name", user), hint.get("course", "Chinese 101")
        launch.set_user_data(user, [ROLE + hint["role"]], name, f"{name.split()[0]}@school.test")
        launch.set_launch_context_claim(course, context_title=course)
        if hint["item"] is None:
            launch.set_dl(f"{self.url}/picked")
        else:
            launch.set_resource_link_claim(f"item-{hint['item']}")
            launch.set_custom_parameters_claim(self.items[hint["item"]]["custom"])
            columns = hint.get("columns", f"{self.url}/columns")
            launch.set_ags(columns, f"{columns}/{hint['item']}")
        launch.set_extra_claims(hint.get("claims", {}))
        return launch.set_id_token_expiration(hint.get("lifetime_s", 60)).lti_launch()

    def _configuration(self):
        self._require_token()
        return {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorise",
            "registration_endpoint": f"{self.url}/register",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "https://purl.imsglobal.org/spec/lti-platform-configuration": {},
        }

    def _register(self):
        self._require_token()
        tool = request.json
        self.registration.set_oidc_login_url(tool["initiate_login_uri"])
        self.registration.set_launch_url(tool[TOOL]["target_link_uri"])
        self.registration.set_deeplink_launch_url(tool[TOOL]["messages"][0]["target_link_uri"])
        self.registration.set_tool_key_set_url(tool["jwks_uri"])
        return tool | {"client_id": self.registration.get_client_id()}

    def _require_token(self):
        if request.headers.get("Authorization") != f"Bearer {REGISTRATION_TOKEN}":
            abort(401)

    def _picked(self):
        self.items += self.config.validate_deeplinking_resp(request.form)
        return render_template_string("Added: {{ title }}", title=self.items[-1]["title"])

    def _token(self):
        return self.config.get_access_token(request.form)

    def _score(self, item):
        if self.failure:
            abort(self.failure)
        service = _Scores(_Request(request), self.config, f"{self.url}/columns")
        answer = service.handle_resp(service.handle_update_score, line_item_id=item)
        if answer.code == 200:
            item, score = service.taken
            with self._scored:
                self.scores[int(item), score["userId"]] = score
                self._scored.notify_all()
        return "", answer.code


@contextmanager
def running_course_site():
    """It is at "localhost", which a browser takes for another site than 127.0.0.1."""
    site = CourseSite()
    server = make_server("127.0.0.1", 0, site.app, threaded=True)
    site.url = f"http://localhost:{server.port}"
    site.registration.set_iss(site.url)
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield site
    finally:
        server.shutdown()
        server.server_close()
