"""Changes to a list."""

from collections.abc import Mapping, Sequence

from sqlalchemy import func, insert, select, update

from webapp.accounts.credentials import tidy_name
from webapp.accounts.tables import Person
from webapp.drills import word_import
from webapp.drills.tables import ListPicture, ListRecording, ListWord, WordList
from webapp.drills.word_import import MAX_WORDS, TOO_MANY_WORDS, WordEntry
from webapp.features.lists import media
from webapp.mandarin.drill import DrillSet, Item
from webapp.messages import N_, InputError
from webapp.storage.base import new_id
from webapp.storage.database import db

MAX_LISTS = 200


def new_list(owner: Person, title: str) -> WordList:
    """An empty list."""
    own = select(func.count()).where(WordList.person_id == owner.id, ~WordList.frozen)
    if db.session.execute(own).scalar_one() >= MAX_LISTS:
        raise InputError(N_("You can keep %(limit)s lists. Delete one first."), limit=MAX_LISTS)
    return _stored(WordList(person_id=owner.id, title=tidy_name(title)))


def frozen_copy(owner: Person, drill_set: DrillSet) -> WordList:
    """The set as it is now, with its recordings and pictures, in a list that nobody can edit."""
    word_list = _stored(WordList(person_id=owner.id, title=drill_set.title, frozen=True))
    _append(word_list, 0, drill_set.items[:])
    return word_list


def discard(word_list: WordList) -> None:
    """Delete a list, and the recordings and pictures that no other has."""
    db.session.delete(word_list)
    media.collect(word_list.person_id)


def hand_over(word_list: WordList, heir: Person) -> None:
    """Make a list someone else's, with its recordings and pictures."""
    word_list.person_id = heir.id
    for table, key in ((ListRecording, ListWord.recording_id), (ListPicture, ListWord.picture_id)):
        used = select(key).where(ListWord.list_id == word_list.id)
        db.session.execute(update(table).where(table.id.in_(used)).values(person_id=heir.id))


def add_words(
    word_list: WordList, entries: Sequence[WordEntry | Item], before: Sequence[str] = ()
) -> list[str]:
    """Add the words that it does not have yet. Returns each entry's id, or "" for a repeat.

    `before` has, for each entry, the id of the word that it should precede; if not, it goes last.
    A dialogue may say a line twice, so its lines are repeats only if all of them are.
    """
    held = select(ListWord.id, ListWord.hanzi, ListWord.pinyin, ListWord.speaker, ListWord.position)
    rows = db.session.execute(held.filter_by(list_id=word_list.id).order_by("position")).all()
    seen = {(row.hanzi, row.pinyin, row.speaker) for row in rows}
    keys = [(entry.hanzi, entry.pinyin, entry.speaker) for entry in entries]
    has_new_lines = any(before) or any(key[-1] and key not in seen for key in keys)
    fresh = {}
    for at, (key, entry) in enumerate(zip(keys, entries, strict=True)):
        if key not in seen or (entry.speaker and has_new_lines):
            seen.add(key)
            fresh[at] = entry
    if len(rows) + len(fresh) > MAX_WORDS:
        raise InputError(TOO_MANY_WORDS, limit=MAX_WORDS)
    first = rows[-1].position + 1 if rows else 0
    ids = dict(zip(fresh, _append(word_list, first, list(fresh.values())), strict=True))
    if any(before):
        index = {row.id: at for at, row in enumerate(rows)}
        gaps = sorted((index.get(before[at], len(rows)), at) for at in fresh)
        move_words(word_list, {ids[at]: gap + count for count, (gap, at) in enumerate(gaps)})
    return [ids.get(at, "") for at in range(len(entries))]


def change_word(word: ListWord, typed: str, meaning: str, *, exact: bool) -> None:
    """A meaning that came from the dictionary follows the reading."""
    meaning = word_import.tidy_meaning(meaning)
    pinyin = word_import.with_reading(word.hanzi, typed).pinyin
    if pinyin != word.pinyin:
        if meaning == word_import.dictionary_meaning(word.hanzi, word.pinyin):
            meaning = word_import.dictionary_meaning(word.hanzi, pinyin) or meaning
        word.pinyin = pinyin
    word.meaning, word.exact = meaning, exact


def move_words(word_list: WordList, places: Mapping[str, int]) -> None:
    """Put these words, by id, at these places counted from 0. The others keep their order."""
    in_list = select(ListWord.id, ListWord.position).filter_by(list_id=word_list.id)
    positions = dict(db.session.execute(in_list.order_by(ListWord.position)).all())
    order = [id_ for id_ in positions if id_ not in places]
    for id_ in sorted(places.keys() & positions.keys(), key=lambda id_: places[id_]):
        order.insert(min(max(places[id_], 0), len(order)), id_)
    if moved := [{"id": i, "position": at} for at, i in enumerate(order) if positions[i] != at]:
        db.session.execute(update(ListWord), moved)


def _stored(word_list: WordList) -> WordList:
    db.session.add(word_list)
    db.session.flush()
    return word_list


def _append(word_list: WordList, first: int, entries: Sequence[WordEntry | Item]) -> list[str]:
    rows = [
        {
            "id": new_id(),
            "list_id": word_list.id,
            "position": position,
            "hanzi": entry.hanzi,
            "pinyin": entry.pinyin,
            "meaning": entry.meaning,
            "exact": entry.exact,
            "speaker": entry.speaker,
            "recording_id": entry.recording_id if isinstance(entry, Item) else None,
            "picture_id": entry.picture_id if isinstance(entry, Item) else None,
        }
        for position, entry in enumerate(entries, first)
    ]
    if rows:
        db.session.execute(insert(ListWord).execution_options(render_nulls=True), rows)
    return [str(row["id"]) for row in rows]
