"""Giving a request that is sent again its first answer.

Each form on a page holds a random `form_id`; a script sends one as `Idempotency-Key`. With the
address and the fields, it gives both a receipt's id and the key that encrypts the answer. The
server keeps neither it nor the key, so a copy of the database shows no link, key or cookie.
"""

import hmac
import zlib
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from flask import Response, request, session
from flask.json.tag import TaggedJSONSerializer
from flask_wtf.csrf import generate_csrf
from nacl.secret import SecretBox
from sqlalchemy import delete, select, update

from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.security import FORM_TYPE
from webapp.web.tables import Receipt

ANSWER_LIFETIME = timedelta(hours=1)  # Time to print or copy a key, and not until the next lesson.
RECEIPT_LIFETIME = timedelta(days=90)  # A tab may be left open over a school holiday.

_JSON = TaggedJSONSerializer()


class AlreadySentError(InputError):
    """The request was acted on, but its answer is too old or belongs to someone else."""

    status = 409

    def __init__(self) -> None:
        super().__init__(N_("This was already sent, so nothing was done again."))


class Sending:
    """The current request, however often it arrives."""

    def __init__(self) -> None:
        fields = request.form if request.mimetype == FORM_TYPE else None  # An upload stays unread.
        form_id = request.headers.get("Idempotency-Key") or (fields and fields.get("form_id"))
        sent = [request.method, request.full_path, fields and list(fields.items(multi=True))]
        digest = hmac.digest((form_id or "").encode(), _JSON.dumps(sent).encode(), "sha512")
        self._id = digest[:32].hex() if form_id else None
        self._box = SecretBox(digest[32:])
        self._browser = session.get("csrf_token")

    def keep(self, response: Response) -> None:
        """Add the receipt to the transaction. Of two at once, one raises `IntegrityError`."""
        if not self._id:
            return
        generate_csrf()  # Signing in or out has cleared it.
        answer = {
            "response": (response.get_data(), response.status_code, list(response.headers)),
            "session": dict(session),
            # Signing in replaces the cookie, and a second tap may carry either.
            "browsers": [self._browser, session.get("csrf_token")],
        }
        sealed = self._box.encrypt(zlib.compress(_JSON.dumps(answer).encode(), 1))
        db.session.add(Receipt(id=self._id, answer=bytes(sealed)))
        db.session.flush()

    def first_answer(self) -> Response | None:
        """The answer that it has had, if any. The browser gets that answer's cookie too."""
        named = select(Receipt.answer, Receipt.created_at).filter_by(id=self._id)
        receipt = db.session.execute(named).first() if self._id else None
        if receipt is None:
            return None
        if not receipt.answer or receipt.created_at < now() - ANSWER_LIFETIME:
            raise AlreadySentError
        answer = _JSON.loads(zlib.decompress(self._box.decrypt(receipt.answer)).decode())
        if self._browser not in answer["browsers"]:  # The next person has pressed Back.
            raise AlreadySentError
        replace_session(answer["session"])
        return Response(*answer["response"])


def replace_session(values: Mapping[str, Any]) -> None:
    """Have the cookie hold these and nothing else."""
    if dict(session) != values:
        session.clear()
        session.update(values)


def sweep() -> None:
    """Drop old answers, and older receipts."""
    expired = Receipt.answer.is_not(None) & (Receipt.created_at < now() - ANSWER_LIFETIME)
    db.session.execute(delete(Receipt).where(Receipt.created_at < now() - RECEIPT_LIFETIME))
    db.session.execute(update(Receipt).where(expired).values(answer=None))
