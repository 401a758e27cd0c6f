"""The address at which other people reach the site, and the page that helps them to open it."""

from ipaddress import ip_address
from urllib.parse import urljoin, urlsplit

from flask import Flask, current_app, render_template, request


def init_app(app: Flask) -> None:
    """`LAN_URL` is the site's address when it serves HTTPS with a certificate of its own."""
    app.config.setdefault("LAN_URL", None)
    app.add_template_global(public_url)
    app.add_url_rule("/connect", "connect", lambda: render_template("connect.html"))


def public_url(path: str = "/") -> str | None:
    """The full address of a path for someone on another device, as in `public_url(url_for(…))`.

    It is None when only this computer can reach the site. A page must then say so, and offer no
    link or QR code to pass on.
    """
    is_local = _is_this_computer(urlsplit(request.host_url).hostname or "")
    root = current_app.config["LAN_URL"] if is_local else request.host_url
    return urljoin(root, path) if root else None


def _is_this_computer(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] in ("localhost", "")
