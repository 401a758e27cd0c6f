"""For a monitor, or a proxy that chooses between servers."""

from flask import Blueprint, current_app
from sqlalchemy import select

from webapp.server.pubsub import pubsub_of
from webapp.storage.database import db
from webapp.storage.tables import SiteValue
from webapp.web.errors import UNAVAILABLE

blueprint = Blueprint("health", __name__)


@blueprint.get("/health")
def health() -> tuple[dict[str, str], int]:
    """503 without the database. Practice goes on without Redis, so that is only reported."""
    redis = pubsub_of(current_app).state
    try:
        db.session.scalar(select(SiteValue.name))
    except UNAVAILABLE:
        return {"database": "down", "redis": redis}, 503
    return {"database": "up", "redis": redis}, 200
