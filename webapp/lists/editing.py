"""Changes to a list. The caller commits."""

from itertools import islice

from sqlalchemy import func, insert, select

from webapp.accounts.credentials import tidy_name
from webapp.accounts.tables import Person
from webapp.mandarin import wordlist
from webapp.mandarin.target import Target, parse_target, readings
from webapp.mandarin.wordlist import Entry, Piece
from webapp.messages import N_, InputError
from webapp.practice.tables import ListWord, WordList
from webapp.storage.database import db

MAX_LISTS = 200
MAX_WORDS = 5000

TOO_MANY_WORDS = N_("A list can hold %(limit)s words. Put the rest in another list.")

Problem = tuple[Piece, InputError]


def read_words(text: str) -> tuple[list[Entry], list[Problem]]:
    """The words that can be read, and those that cannot."""
    pieces = list(islice(wordlist.pieces(text), MAX_WORDS + 1))
    if len(pieces) > MAX_WORDS:
        raise InputError(TOO_MANY_WORDS, limit=MAX_WORDS)
    entries, problems = [], []
    for piece in pieces:
        try:
            entries.append(wordlist.entry(piece))
        except InputError as error:
            problems.append((piece, error))
    return entries, problems


def new_list(owner: Person, title: str) -> WordList:
    """An empty list."""
    if db.session.scalar(select(func.count()).where(WordList.person_id == owner.id)) == MAX_LISTS:
        raise InputError(N_("You can keep %(limit)s lists. Delete one first."), limit=MAX_LISTS)
    word_list = WordList(person_id=owner.id, title=tidy_name(title))
    db.session.add(word_list)
    db.session.flush()
    return word_list


def add_words(word_list: WordList, entries: list[Entry]) -> int:
    """Append the words that it does not have yet, and return how many those were."""
    held = select(ListWord.hanzi, ListWord.pinyin, ListWord.position)
    rows = db.session.execute(held.filter_by(list_id=word_list.id)).all()
    seen = {(hanzi, pinyin) for hanzi, pinyin, _ in rows}
    position = max((position for _, _, position in rows), default=-1)
    fresh = []
    for entry in entries:
        if (entry.hanzi, entry.pinyin) not in seen:
            seen.add((entry.hanzi, entry.pinyin))
            position += 1
            fresh.append({"list_id": word_list.id, "position": position, **entry._asdict()})
    if len(rows) + len(fresh) > MAX_WORDS:
        raise InputError(TOO_MANY_WORDS, limit=MAX_WORDS)
    if fresh:
        db.session.execute(insert(ListWord), fresh)
    return len(fresh)


def change_word(word: ListWord, pinyin: str, meaning: str) -> None:
    """A meaning that came from the dictionary follows the reading."""
    meaning = wordlist.tidy_meaning(meaning)
    if pinyin != word.pinyin:
        was_dictionary = meaning == wordlist.dictionary_meaning(word.hanzi, word.pinyin)
        word.pinyin = parse_target(pinyin, hanzi=word.hanzi).pinyin
        if was_dictionary:
            meaning = wordlist.dictionary_meaning(word.hanzi, word.pinyin)
    word.meaning = meaning


def choices(word: ListWord) -> list[Target]:
    """The word's reading, then the others that its characters have."""
    chosen = parse_target(word.pinyin, hanzi=word.hanzi)
    try:
        others = readings(word.hanzi)
    except InputError:  # It has no characters, or ones that the dictionary lacks.
        others = []
    return [chosen, *(other for other in others if other.pinyin != chosen.pinyin)]
