"""For a monitor, or a proxy that chooses between servers."""

from flask import Blueprint, current_app
from sqlalchemy import select

from webapp.server.scoring_pool import scoring_pool
from webapp.server.shared_redis import redis_of
from webapp.storage.database import db
from webapp.storage.tables import SiteValue
from webapp.web.errors import UNAVAILABLE

blueprint = Blueprint("health", __name__)


@blueprint.get("/health")
def health() -> tuple[dict[str, str | int], int]:
    """503 when no verdict can be given. Practice goes on without Redis, so that is only shown."""
    database, scoring = "up", scoring_pool.state
    try:
        db.session.scalar(select(SiteValue.name))
    except UNAVAILABLE:
        database = "down"
    return {
        "database": database,
        "redis": redis_of(current_app).state,
        "scoring": scoring,
        "scoring_processes_replaced": scoring_pool.replaced,
    }, 503 if "down" in (database, scoring) else 200
