"""Telling an open grid that a student's row has changed. The page then asks for the row."""

from flask_socketio import SocketIO, join_room

from webapp.features.classroom.access import taught_assignments
from webapp.server import sockets
from webapp.storage.database import db

NAMESPACE = "/grid"


def register(socketio: SocketIO) -> None:
    """Let teachers watch their own assignments."""
    socketio.on_event("watch", _watch, namespace=NAMESPACE)


def announce(room: str, student_id: str) -> None:
    """Call it after the commit, with an assignment's id."""
    sockets.broadcast("changed", student_id, room=room, namespace=NAMESPACE)


def announce_roster(class_id: str) -> None:
    """Someone has joined or left, so every grid of the class asks for all of its rows."""
    announce(class_id, "")


def _watch(*args: object) -> dict[str, bool]:
    """A page repeats it, which keeps its socket from being closed as idle."""
    match args:
        case [str(id_)] if found := db.session.scalar(taught_assignments().filter_by(id=id_)):
            join_room(id_)
            join_room(found.class_id)
            return {"watching": True}
    return {"watching": False}
