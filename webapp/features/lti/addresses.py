"""Which addresses count as a platform's."""

from contextlib import suppress
from ipaddress import ip_address

from urllib3.util import parse_url

from webapp.messages import N_, InputError

MAX_URL_LENGTH = 2000


def origin(url: str) -> str:
    """The scheme, host and port of an address. Plain HTTP is taken only for this computer.

    It is parsed by the library that would open it, so the two cannot disagree about its host.
    """
    with suppress(ValueError):
        parts = parse_url(url)
        is_safe = parts.scheme == "https" or (parts.scheme == "http" and _is_local(parts.host))
        is_plain = len(url) <= MAX_URL_LENGTH and url.isprintable() and not parts.auth
        if is_safe and is_plain and parts.host:
            is_usual = parts.port in (None, {"https": 443, "http": 80}[str(parts.scheme)])
            return f"{parts.scheme}://{parts.host}" + ("" if is_usual else f":{parts.port}")
    raise InputError(N_("“%(text)s” is not an address that starts with https://."), text=url[:80])


def _is_local(host: str | None) -> bool:
    return host == "localhost" or ip_address((host or "").strip("[]")).is_loopback
