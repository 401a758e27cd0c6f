"""Dynamic registration: a platform and the site tell each other their addresses."""

from typing import Any
from urllib.parse import urlsplit

from flask import request, url_for
from pylti1p3.dynamic_registration import DynamicRegistration
from requests import RequestException

from webapp.features.lti import platforms
from webapp.features.lti.addresses import origin
from webapp.features.lti.connections import Connection
from webapp.features.lti.message import SCORE_SCOPE
from webapp.features.lti.protocol import BAD_MESSAGE
from webapp.features.lti.tables import Platform
from webapp.messages import N_, InputError

TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")


def register(platform: Platform, configuration_url: str, token: str) -> None:
    """Connect a platform. Only the addresses that its administrator gave are asked."""
    try:
        _Registration(platform, configuration_url, token).register()
    except InputError:
        raise
    except (*BAD_MESSAGE, RequestException, AssertionError) as error:
        raise InputError(
            N_("%(platform)s did not take the registration: %(why)s"),
            platform=platform.name,
            why=type(error).__name__ if isinstance(error, RequestException) else error,
        ) from error


class _Registration(DynamicRegistration):
    client_name = "Tonetrace"
    description = "Mandarin tone practice"

    def __init__(self, platform: Platform, configuration_url: str, token: str) -> None:
        self._platform, self._configuration_url, self._token = platform, configuration_url, token

    def get_request_session(self) -> Connection:
        """Canvas wants the token even to show its configuration."""
        connection = Connection(self._platform.addresses.split())
        connection.headers.update({"Authorization": f"Bearer {self._token}"})
        return connection

    def get_openid_configuration_endpoint(self) -> str:
        return self._configuration_url

    def get_registration_token(self) -> str:
        return self._token

    def get_initiate_login_uri(self) -> str:
        return _address("lti.login")

    def get_jwks_uri(self) -> str:
        return _address("lti.keys")

    def get_redirect_uris(self) -> list[str]:
        return [_address("lti.launch")]

    def get_target_link_uri(self) -> str:
        return _address("lti.launch")

    def get_logo_uri(self) -> str:
        return url_for("static", filename="logo.svg", _external=True)

    def get_domain(self) -> str:
        return urlsplit(request.host_url).netloc

    def get_scopes(self) -> list[str]:
        return [SCORE_SCOPE]

    def get_claims(self) -> list[str]:
        return ["iss", "sub", "name", "given_name", "family_name", "email"]

    def get_messages(self) -> list[dict[str, Any]]:
        return [
            {
                "type": "LtiDeepLinkingRequest",
                "target_link_uri": _address("lti_picking.pick"),
                "label": self.client_name,
                "placements": ["assignment_selection", "link_selection"],
            }
        ]

    def lti_registration_data(self) -> dict[str, Any]:
        data = super().lti_registration_data()
        data[TOOL]["custom_parameters"] = {"time_zone": "$Person.address.timezone"}
        # Otherwise Canvas sends no names.
        data[TOOL]["https://canvas.instructure.com/lti/privacy_level"] = "public"
        return data

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> None:
        urls = [str(openid_configuration[name]) for name in ENDPOINTS]
        for url in urls:
            origin(url)
        platform = self._platform
        platform.login_url, platform.token_url, platform.keys_url = urls
        issuer, client_id = openid_configuration["issuer"], openid_registration["client_id"]
        platforms.connect(platform, str(issuer), str(client_id))


def _address(endpoint: str) -> str:
    return url_for(endpoint, _external=True)
