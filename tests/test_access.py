"""Every route and socket event under every role. The rules are in support/access/."""

import json
from itertools import product
from urllib.parse import urlsplit

import pytest

from tests.support.access import ROLES, Event, Rule
from tests.support.walk import TABLES, all_of, send


def without_rules(site, app):
    handlers = app.extensions["socketio"].server.handlers
    events = {(namespace, name) for namespace, names in handlers.items() for name in names}
    routes = {
        (method, route.rule)
        for route in app.url_map.iter_rules()
        for method in route.methods - {"HEAD", "OPTIONS"}
    }
    # Every event's walk connects and disconnects.
    missing = routes | {each for each in events if each[1] not in ("connect", "disconnect")}
    for rule in (rule for table in TABLES.values() for rule in table.RULES):
        if isinstance(rule, Event):
            missing.discard((rule.namespace, rule.name))
        else:
            method, address = site.filled(rule.request).split(" ", 1)
            route, _ = app.url_map.bind("").match(urlsplit(address).path, method, return_rule=True)
            missing.discard((method, route.rule))
    return missing


def test_every_route_and_event_has_a_rule(site):
    missing = "\n".join(map(" ".join, sorted(without_rules(site, site.app))))
    assert not missing, f"Add rules in tests/web/access/ for:\n{missing}"


def test_a_new_route_or_event_is_noticed(site, app):
    app.add_url_rule("/new", "new", lambda: "", methods=["PUT"])
    app.extensions["socketio"].on_event("new", lambda: {}, namespace="/attempts")
    new = without_rules(site, app) - without_rules(site, site.app)
    assert new == {("PUT", "/new"), ("/attempts", "new")}


def outcome(rule, response):
    status = response.status_code
    is_sent_away = urlsplit(response.location or "").query.startswith("next=")
    if status == rule.status or (status < 400 and not (rule.status or is_sent_away)):
        return "allowed"
    return "refused" if is_sent_away or status in (403, 404, rule.refusal) else status


def expected(rule):
    allowed = rule.allowed.split()
    assert set(allowed) <= ROLES.keys()
    return {actor: "allowed" if actor in allowed else "refused" for actor in ROLES}


@pytest.mark.parametrize("rule", all_of(Rule))
def test_route(site, rule):
    outcomes = {}
    for actor in ROLES:
        with site.browser(actor) as client:
            response = send(site, client, rule)
            outcomes[actor] = outcome(rule, response)
            assert not site.leaks(actor, response.data), actor
            assert outcomes[actor] == "allowed" or not site.has_changed(), actor
    assert outcomes == expected(rule)


def test_every_change_needs_the_pages_token(site):
    rules = [each.values[0] for each in all_of(Rule)]
    changes = [rule for rule in rules if not rule.request.startswith("GET ")]
    for rule, token in product(changes, ["", site.csrf_tokens["stranger"]]):
        with site.browser("admin") as client:
            client.environ_base["HTTP_X_CSRF_TOKEN"] = token
            assert send(site, client, rule).status_code == 400, rule


@pytest.mark.parametrize("rule", all_of(Event))
def test_event(site, rule):
    outcomes = {}
    for actor in ROLES:
        with site.browser(actor) as client:
            socket = site.app.extensions["socketio"].test_client(
                site.app, rule.namespace, flask_test_client=client
            )
            is_granted, heard = False, []
            if socket.is_connected(rule.namespace):
                for name, arguments in [*rule.after, (rule.name, rule.arguments)]:
                    options = {"namespace": rule.namespace, "callback": True}
                    heard.append(socket.emit(name, *site.filled(arguments), **options))
                is_granted = rule.granted(heard[-1])
                heard += socket.get_received(rule.namespace)
                socket.disconnect(rule.namespace)
            outcomes[actor] = "allowed" if is_granted else "refused"
            assert not site.leaks(actor, json.dumps(heard).encode()), actor
            assert is_granted or not site.has_changed(), actor
    assert outcomes == expected(rule)
