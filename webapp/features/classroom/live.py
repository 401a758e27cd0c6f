"""Telling an open grid that a student's row has changed. The page then asks for the row."""

from flask_socketio import SocketIO, join_room

from webapp.features.classroom.access import taught_assignments
from webapp.server import sockets
from webapp.storage.database import db

NAMESPACE = "/grid"


def register(socketio: SocketIO) -> None:
    """Let teachers watch their own assignments."""
    socketio.on_event("watch", _watch, namespace=NAMESPACE)


def announce(assignment_id: str, student_id: str) -> None:
    """Call it after the commit."""
    sockets.broadcast("changed", student_id, room=assignment_id, namespace=NAMESPACE)


def _watch(*args: object) -> dict[str, bool]:
    """A page repeats it, which keeps its socket from being closed as idle."""
    match args:
        case [str(id_)] if db.session.scalar(taught_assignments().filter_by(id=id_)):
            join_room(id_)
            return {"watching": True}
    return {"watching": False}
