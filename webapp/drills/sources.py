"""Everything that can be practised is a drill set with an id: built in, a list or a session."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol, overload

from blinker import Signal
from flask_babel import gettext
from sqlalchemy import Select, func, select

from webapp.accounts.identity import visitor
from webapp.drills.tables import SESSION_PREFIX, DrillSession, ListWord, WordList
from webapp.mandarin import hanzi as characters
from webapp.mandarin.drill import DrillSet, Item
from webapp.mandarin.sets import builtin_sets, four_tones
from webapp.messages import N_, InputError
from webapp.storage.database import db

OWN_GROUP = N_("Yours")
GONE = N_("That set is not here. It may have been deleted, or belong to someone else.")

# A feature with sets of its own, such as assignments, listens to these. Each is sent a set's id.
finding_set = Signal("Answer with the `DrillSet`, or None if it is not yours.")
checking_withheld = Signal("Answer True if the visitor may have no feedback on the set yet.")


class StoredWord(Protocol):
    """A list's word, a card or an attempt."""

    @property
    def hanzi(self) -> str: ...
    @property
    def pinyin(self) -> str: ...
    @property
    def meaning(self) -> str: ...
    @property
    def exact(self) -> bool: ...


def find_set(set_id: str) -> DrillSet:
    """The set with this id, if the visitor may practise it."""
    if set_id in builtin_sets():
        return builtin_sets()[set_id]
    match set_id.rsplit("-", 1):
        case ["four-tones", syllable]:
            return four_tones(syllable)
        case ["list", id_] if found := db.session.scalar(own_lists().filter_by(id=id_)):
            return _list_set(found)
    if drill_session := session_named(set_id):
        return _session_set(drill_session)
    for _receiver, drill_set in finding_set.send(set_id):
        if isinstance(drill_set, DrillSet):
            return drill_set
    raise InputError(GONE)


def is_withheld(ref: dict[str, str | int]) -> bool:
    """Whether a prompt is a word of a test on which the visitor may have no feedback yet."""
    return any(answer for _receiver, answer in checking_withheld.send(str(ref.get("set", ""))))


def session_named(set_id: str) -> DrillSession | None:
    """The visitor's drill session, if the set is one."""
    if not set_id.startswith(SESSION_PREFIX):
        return None
    drill_session = db.session.get(DrillSession, set_id.removeprefix(SESSION_PREFIX))
    return drill_session if drill_session and _is_own(drill_session) else None


def own_lists() -> Select[WordList]:
    """The lists that the visitor can edit."""
    return select(WordList).filter_by(person_id=visitor().id, frozen=False)


def own_sets() -> list[DrillSet]:
    """The visitor's rounds under way and their lists, for a menu. Titles are ready to show."""
    rounds = select(DrillSession).filter_by(person_id=visitor().id, closed_at=None, withholds=False)
    return [
        *map(_session_set, db.session.scalars(rounds.order_by(DrillSession.kind))),
        *own_list_sets(),
    ]


def own_list_sets() -> list[DrillSet]:
    """The visitor's lists that have words, oldest first."""
    lists = own_lists().where(WordList.words.any()).order_by(WordList.created_at)
    return [_list_set(word_list) for word_list in db.session.scalars(lists)]


def shown_title(drill_set: DrillSet) -> str:
    """A set's title in the visitor's language. What they named themselves stays as it is."""
    return drill_set.title if drill_set.group == OWN_GROUP else str(gettext(drill_set.title))


def item_of(word: StoredWord) -> Item:
    """A stored word as something to practise."""
    traditional = characters.traditional(word.hanzi)
    return Item(word.hanzi, traditional, word.pinyin, word.meaning, word.exact)


def list_item(word: ListWord) -> Item:
    """A list's word, with all that its maker chose and added."""
    item = replace(item_of(word), speaker=word.speaker)
    return replace(item, recording_id=word.recording_id, picture_id=word.picture_id)


class ListItems(Sequence[Item]):
    """A list's words, read only as far as they are asked for."""

    def __init__(self, list_id: str) -> None:
        self._words = select(ListWord).filter_by(list_id=list_id).order_by(ListWord.position)
        self._count = select(func.count()).where(ListWord.list_id == list_id)

    def __len__(self) -> int:
        return db.session.execute(self._count).scalar_one()

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return self[chosen : chosen + 1][0]
        words = db.session.scalars(self._words.offset(chosen.start).limit(len(chosen)))
        return [list_item(word) for word in words]


def _is_own(row: DrillSession) -> bool:
    return row.person_id == visitor().id


def _list_set(word_list: WordList) -> DrillSet:
    return DrillSet(word_list.set_id, word_list.title, OWN_GROUP, ListItems(word_list.id))


def _session_set(drill_session: DrillSession) -> DrillSet:
    items = [Item(**fields) for fields in drill_session.items]
    return DrillSet(drill_session.set_id, gettext(drill_session.title), OWN_GROUP, items)
