"""Everyday phrases and short dialogues, graded by HSK 3.0 level and situation."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from webapp.mandarin import lexicon
from webapp.mandarin.drill import DrillSet, Entry, WordItems
from webapp.mandarin.lexicon import Word
from webapp.messages import N_

SITUATIONS = {
    "people": N_("With other people"),
    "home": N_("At home"),
    "food": N_("Food and drink"),
    "shopping": N_("Shopping"),
    "time": N_("Time and weather"),
    "travel": N_("Getting about"),
    "study": N_("Studying"),
    "work": N_("Work"),
    "health": N_("Health and help"),
    "leisure": N_("Free time"),
}


class _About(NamedTuple):
    level: int
    situation: str
    title: str


_GROUPS = {
    1: N_("Everyday phrases, HSK 1"),
    2: N_("Everyday phrases, HSK 2"),
    3: N_("Everyday phrases, HSK 3"),
    4: N_("Everyday phrases, HSK 4"),
    5: N_("Everyday phrases, HSK 5"),
}
_PHRASE_SETS = {
    "greetings": _About(1, "people", N_("Hello and goodbye")),
    "family": _About(1, "people", N_("Family")),
    "meals": _About(1, "food", N_("Meals at home")),
    "buying": _About(1, "shopping", N_("Buying things")),
    "time": _About(1, "time", N_("Times and dates")),
    "classroom": _About(1, "study", N_("In class")),
    "places": _About(1, "home", N_("Where things are")),
    "going-out": _About(1, "travel", N_("Going out")),
    "daily-life": _About(1, "home", N_("Through the day")),
    "likes": _About(1, "leisure", N_("What I like")),
    "replies": _About(1, "people", N_("Quick replies")),
    "weather": _About(2, "time", N_("The weather")),
    "restaurant": _About(2, "food", N_("At a restaurant")),
    "clothes": _About(2, "shopping", N_("Shopping for clothes")),
    "directions": _About(2, "travel", N_("Asking the way")),
    "phone": _About(2, "work", N_("On the phone")),
    "studying": _About(2, "study", N_("Learning Chinese")),
    "feeling-ill": _About(2, "health", N_("Feeling ill")),
    "at-home": _About(2, "home", N_("Around the house")),
    "plans": _About(2, "time", N_("Making plans")),
    "describing": _About(2, "people", N_("Describing people")),
    "courtesies": _About(2, "people", N_("Thanks and good wishes")),
    "children": _About(2, "people", N_("Talking with children")),
    "travel": _About(3, "travel", N_("On a trip")),
    "office": _About(3, "work", N_("At the office")),
    "feelings": _About(3, "people", N_("Feelings")),
    "opinions": _About(3, "people", N_("Giving an opinion")),
    "drinks": _About(3, "food", N_("Drinks and snacks")),
    "moving": _About(3, "home", N_("Moving house")),
    "sport": _About(3, "leisure", N_("Sport and games")),
    "trouble": _About(3, "health", N_("When things go wrong")),
    "college": _About(3, "study", N_("At college")),
    "life-story": _About(3, "people", N_("Talking about your life")),
    "commuting": _About(4, "travel", N_("Getting to work")),
    "housework": _About(4, "home", N_("Housework")),
    "errands": _About(4, "shopping", N_("Running errands")),
    "keeping-well": _About(4, "health", N_("Keeping well")),
    "small-talk": _About(4, "people", N_("Small talk")),
    "festivals": _About(4, "leisure", N_("Festivals")),
    "chatting": _About(5, "people", N_("Among friends")),
    "kitchen": _About(5, "food", N_("In the kitchen")),
}
_DIALOGUES = {
    "meeting": _About(1, "people", N_("A first meeting")),
    "photo": _About(1, "people", N_("A family photo")),
    "lunch": _About(1, "food", N_("What is for lunch?")),
    "cup": _About(1, "shopping", N_("Buying a cup")),
    "late": _About(1, "time", N_("Late for class")),
    "lost-phone": _About(1, "home", N_("A lost phone")),
    "guest": _About(1, "home", N_("A guest arrives")),
    "film": _About(1, "leisure", N_("Going to a film")),
    "character": _About(1, "study", N_("Asking the teacher")),
    "birthday": _About(1, "time", N_("A birthday")),
    "ordering": _About(2, "food", N_("Ordering a meal")),
    "the-way": _About(2, "travel", N_("The way to the bank")),
    "taxi": _About(2, "travel", N_("In a taxi")),
    "coat": _About(2, "shopping", N_("Trying on a coat")),
    "calling": _About(2, "study", N_("Ringing the teacher")),
    "rain": _About(2, "time", N_("A rainy day")),
    "doctor": _About(2, "health", N_("At the doctor’s")),
    "weekend": _About(2, "leisure", N_("After the weekend")),
    "learning": _About(2, "study", N_("Your Chinese is good!")),
    "bedtime": _About(2, "home", N_("Bedtime")),
    "hotel": _About(3, "travel", N_("At a hotel")),
    "ticket": _About(3, "travel", N_("Buying a train ticket")),
    "cafe": _About(3, "food", N_("At a café")),
    "flat": _About(3, "home", N_("Renting a flat")),
    "deadline": _About(3, "work", N_("A deadline")),
    "match": _About(3, "leisure", N_("Yesterday’s match")),
    "reunion": _About(3, "people", N_("An old friend")),
    "parcel": _About(4, "shopping", N_("Sending a parcel")),
    "traffic": _About(4, "travel", N_("Stuck in traffic")),
    "cooking": _About(4, "food", N_("Making soup")),
}


def phrase_sets() -> Iterator[DrillSet]:
    """The sets of phrases, easiest first. Each is short enough for one sitting."""
    items = _items("everyday")
    for name, (level, situation, title) in _PHRASE_SETS.items():
        yield DrillSet(f"everyday-{name}", title, _GROUPS[level], items[name], level, situation)


def dialogues() -> Iterator[DrillSet]:
    """The dialogues, easiest first. Their items are lines, which speakers A and B take in turn."""
    items = _items("dialogues")
    for name, (level, situation, title) in _DIALOGUES.items():
        yield DrillSet(f"dialogue-{name}", title, N_("Dialogues"), items[name], level, situation)


def _items(table: str) -> dict[str, WordItems]:
    entries: dict[str, list[Entry]] = defaultdict(list)
    for name, phrase, reading, meaning, *speaker in lexicon.table(table):
        word = Word(phrase, reading)
        entries[name].append(Entry(word, meaning=meaning, speaker="".join(speaker)))
    return {name: WordItems(each) for name, each in entries.items()}
