"""LTI's signed messages, through PyLTI1p3. Import it where it is used: most sites never do."""

from collections.abc import Mapping
from threading import Lock
from typing import Any
from urllib.parse import parse_qs, urlsplit

from cachetools import TTLCache
from jwt.types import Options
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.contrib.flask.message_launch import FlaskMessageLaunch
from pylti1p3.contrib.flask.oidc_login import FlaskOIDCLogin
from pylti1p3.contrib.flask.request import FlaskRequest
from pylti1p3.cookie import CookieService
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.deployment import Deployment
from pylti1p3.exception import LtiException, LtiServiceException, OIDCException
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from pylti1p3.registration import Registration, TKeySet
from pylti1p3.service_connector import ServiceConnector
from pylti1p3.tool_config.abstract import ToolConfAbstract

from webapp.features.classroom.tables import Assignment
from webapp.features.lti import platforms
from webapp.features.lti.connections import Connection
from webapp.features.lti.message import SCORE_SCOPE, Message
from webapp.features.lti.tables import Platform

__all__ = [
    "BAD_MESSAGE",
    "Gradebook",
    "LtiServiceException",
    "begin",
    "key_set",
    "picked",
    "verify",
]

# The library raises the last four for JSON of another shape than it expects.
BAD_MESSAGE = (LtiException, OIDCException, AttributeError, LookupError, TypeError, ValueError)
KEYS_KEPT_S = 300  # A class arrives together. Platforms publish a new key well before they use it.
# The library compares the audience itself. A platform's clock may be a little ahead of ours.
CHECKS: Options = {"verify_aud": False, "verify_iat": False, "require": ["exp", "iat", "sub"]}

_key_sets: TTLCache[str, TKeySet] = TTLCache(100, KEYS_KEPT_S)
_key_sets_lock = Lock()


class _OnePlatform(ToolConfAbstract[FlaskRequest]):
    def __init__(self, platform: Platform) -> None:
        self._platform = platform

    def find_registration_by_issuer(self, iss: str, *_args: Any, **_options: Any) -> Registration:
        if iss != self._platform.issuer:
            raise LtiException("The issuer is not the one that began the launch.")
        return _registration(self._platform)

    def find_registration_by_params(self, iss: str, *_args: Any, **_options: Any) -> Registration:
        return self.find_registration_by_issuer(iss)

    def find_deployment_by_params(
        self, iss: str, deployment_id: str, *_args: Any, **_options: Any
    ) -> Deployment | None:
        return self.find_deployment(iss, deployment_id)

    def find_deployment(self, iss: str, deployment_id: str) -> Deployment | None:
        allowed = self._platform.deployments.split()
        return Deployment() if deployment_id in allowed or not allowed else None


class _KnownState(CookieService):
    """A course's frame has no cookies. `launches` checks the state, and ties it to a browser."""

    def get_cookie(self, name: str) -> str:
        return name

    def set_cookie(self, name: str, value: str | int, exp: int | None = None) -> None:
        pass


class _Launch(FlaskMessageLaunch):
    def fetch_public_key(self, key_set_url: str) -> TKeySet:
        with _key_sets_lock:
            keys = _key_sets.get(key_set_url)
        if not keys:
            keys = {"keys": super().fetch_public_key(key_set_url)["keys"]}
            with _key_sets_lock:
                _key_sets[key_set_url] = keys
        return keys


class _Connector(ServiceConnector):
    """Asks once for an access token. The library's own cache would share one between platforms."""

    _token: str | None = None

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return self._token

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._token = access_token


def begin(platform: Platform, launch_url: str, memory: dict[str, Any]) -> tuple[str, str]:
    """For the current request, where to send the browser and the state that will come back."""
    state: Any = _KnownState()  # The library asks for its own Flask class, but needs only the base.
    login = FlaskOIDCLogin(_request(memory), _OnePlatform(platform), cookie_service=state)
    url = login.get_redirect_object(launch_url).get_redirect_url()
    return url, parse_qs(urlsplit(url).query)["state"][0]


def verify(platform: Platform, memory: Mapping[str, Any]) -> Mapping[str, Any]:
    """The claims of the token in the current request. Raises one of `BAD_MESSAGE`."""
    with _connection(platform) as connection:
        launch = _Launch(
            _request(dict(memory)),
            _OnePlatform(platform),
            cookie_service=_KnownState(),
            requests_session=connection,
        )
        claims: Mapping[str, Any] = launch.set_jwt_verify_options(CHECKS).get_launch_data()
    if claims.get("azp", platform.client_id) != platform.client_id:
        raise LtiException("The token was made for another client.")
    return claims


def picked(platform: Platform, message: Message, assignment: Assignment, launch_url: str) -> str:
    """The signed answer that puts an assignment on the course's page, with a gradebook column."""
    item = DeepLinkResource().set_url(launch_url).set_title(assignment.title)
    item.set_custom_params({"assignment": assignment.id})
    if assignment.rule:
        item.set_lineitem(
            LineItem().set_score_maximum(assignment.points).set_label(assignment.title)
        )
    settings: Any = message.picking
    return DeepLink(_registration(platform), message.deployment, settings).get_response_jwt([item])


def key_set() -> dict[str, list[Mapping[str, Any]]]:
    """The site's public key, with which platforms check what it sends."""
    public = platforms.signing_keys().get(platforms.PUBLIC_KEY)
    return {"keys": [Registration.get_jwk(public)] if public else []}


class Gradebook:
    """A platform's gradebook, for one round of sending."""

    def __init__(self, platform: Platform) -> None:
        self._connection = _connection(platform)
        self._connector = _Connector(_registration(platform), self._connection)

    def post(self, line_item: str, score: Mapping[str, Any]) -> None:
        """Send a score, in the fields of LTI's Assignment and Grade Services."""
        column: Any = {"scope": [SCORE_SCOPE], "lineitem": line_item}
        AssignmentsGradesService(self._connector, column).put_grade(Grade().set_extra_claims(score))

    def close(self) -> None:
        """Hang up."""
        self._connection.close()


def _request(memory: dict[str, Any]) -> FlaskRequest:
    """The current request, with `memory` in place of its cookie."""
    return FlaskRequest(session=memory)  # type: ignore[no-untyped-call]


def _connection(platform: Platform) -> Connection:
    return Connection([*platform.addresses.split(), platform.token_url, platform.keys_url])


def _registration(platform: Platform) -> Registration:
    keys = platforms.signing_keys()
    return (
        Registration()
        .set_issuer(platform.issuer or "")
        .set_client_id(platform.client_id or "")
        .set_auth_login_url(platform.login_url)
        .set_auth_token_url(platform.token_url)
        .set_key_set_url(platform.keys_url)
        .set_tool_private_key(keys[platforms.PRIVATE_KEY])
        .set_tool_public_key(keys[platforms.PUBLIC_KEY])
    )
