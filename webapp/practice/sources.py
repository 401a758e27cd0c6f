"""Everything that can be practised is a drill set with an id: built in, a list or a sitting."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol, overload

from flask_babel import gettext
from sqlalchemy import Select, func, select

from webapp.accounts.identity import visitor
from webapp.classroom.work import assignment_named
from webapp.mandarin import hanzi as characters
from webapp.mandarin.drill import DrillSet, Item
from webapp.mandarin.sets import builtin_sets, four_tones
from webapp.messages import N_, InputError
from webapp.practice.tables import ListWord, Sitting, WordList
from webapp.storage.database import db

OWN_GROUP = N_("Yours")
GONE = N_("That set is not here. It may have been deleted, or belong to someone else.")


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
    if sitting := sitting_named(set_id):
        return _sitting_set(sitting)
    if assignment := assignment_named(set_id):
        return DrillSet(set_id, assignment.title, OWN_GROUP, assignment.items)
    raise InputError(GONE)


def sitting_named(set_id: str) -> Sitting | None:
    """The visitor's sitting, if the set is one."""
    kind, _, id_ = set_id.partition("-")
    sitting = db.session.get(Sitting, id_) if kind == "sitting" else None
    return sitting if sitting and _is_own(sitting) else None


def own_lists() -> Select[WordList]:
    """The lists that the visitor can edit."""
    return select(WordList).filter_by(person_id=visitor().id, frozen=False)


def own_sets() -> list[DrillSet]:
    """The visitor's rounds under way and their lists, for a menu. Titles are ready to show."""
    rounds = select(Sitting).filter_by(person_id=visitor().id, closed_at=None, withholds=False)
    lists = own_lists().where(WordList.words.any())
    return [
        *map(_sitting_set, db.session.scalars(rounds.order_by(Sitting.kind))),
        *map(_list_set, db.session.scalars(lists.order_by(WordList.created_at))),
    ]


def shown_title(drill_set: DrillSet) -> str:
    """A set's title in the visitor's language. What they named themselves stays as it is."""
    return drill_set.title if drill_set.group == OWN_GROUP else str(gettext(drill_set.title))


def item_of(word: StoredWord) -> Item:
    """A stored word as something to practise."""
    traditional = characters.traditional(word.hanzi)
    return Item(word.hanzi, traditional, word.pinyin, word.meaning, word.exact)


def list_item(word: ListWord) -> Item:
    """A list's word, with all that its maker chose and added."""
    return replace(item_of(word), recording_id=word.recording_id, picture_id=word.picture_id)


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


def _is_own(row: Sitting) -> bool:
    return row.person_id == visitor().id


def _list_set(word_list: WordList) -> DrillSet:
    return DrillSet(word_list.set_id, word_list.title, OWN_GROUP, ListItems(word_list.id))


def _sitting_set(sitting: Sitting) -> DrillSet:
    items = [Item(**fields) for fields in sitting.items]
    return DrillSet(sitting.set_id, gettext(sitting.title), OWN_GROUP, items)
