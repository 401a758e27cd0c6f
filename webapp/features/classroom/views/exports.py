"""A teacher's downloads."""

from flask import Blueprint, Response

from webapp.features.classroom.access import taught_assignment, taught_class, teachers_only
from webapp.features.classroom.corpus_export import archive, marked_clips
from webapp.features.classroom.results_export import ResultSheets
from webapp.messages import N_, InputError
from webapp.storage.database import db
from webapp.web.downloads import download

blueprint = Blueprint("exporting", __name__)


@blueprint.get("/assignments/<assignment_id>/results.<any(xlsx, csv):kind>")
@teachers_only
def results(assignment_id: str, kind: str) -> Response:
    """An assignment's results."""
    assignment = taught_assignment(assignment_id)
    sheets = ResultSheets(assignment)
    title = f"{assignment.classroom.name} - {assignment.title}"
    return download(title, kind, [sheets.by_student(), sheets.by_word()])


@blueprint.get("/classes/<class_id>/corpus.zip")
@teachers_only
def corpus(class_id: str) -> Response:
    """The recordings that the teacher has marked. Not even its name tells the class."""
    clips = marked_clips(taught_class(class_id))
    if not clips:
        raise InputError(N_("A corpus holds the recordings that you have marked. Mark some first."))
    headers = {"Content-Disposition": "attachment; filename=tonetrace-corpus.zip"}
    return Response(archive(db.engine, clips), mimetype="application/zip", headers=headers)
