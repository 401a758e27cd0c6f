"""The only way by which the server contacts a platform."""

from collections.abc import Iterable
from typing import Any

import requests

from webapp.features.lti.addresses import origin
from webapp.messages import N_, InputError

TIMEOUT_S = 10
UNREGISTERED = N_("%(address)s is not one of the addresses that the administrator gave.")


class Connection(requests.Session):
    """Reaches the origins of these addresses and no other, even by a redirect."""

    def __init__(self, addresses: Iterable[str]) -> None:
        super().__init__()
        self._origins = {origin(address) for address in addresses}
        self.trust_env = False  # No proxy, and no password from a .netrc file.
        self.headers["User-Agent"] = "Tonetrace"

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        if (wanted := origin(request.url or "")) not in self._origins:
            raise InputError(UNREGISTERED, address=wanted)
        return super().send(request, **options | {"timeout": TIMEOUT_S})
