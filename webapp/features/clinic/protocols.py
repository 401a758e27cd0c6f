"""Starting a visit: its words in a random order, and its listening trials."""

import random
from collections import defaultdict

from webapp.drills.sources import find_set
from webapp.features.clinic import records
from webapp.features.clinic.access import require_consent
from webapp.features.clinic.forms import VisitForm
from webapp.features.clinic.tables import Child, ListeningTrial, Protocol, Visit
from webapp.mandarin.drill import Item
from webapp.mandarin.pictures import balanced_words, minimal_pairs, short_form_words
from webapp.mandarin.sets import four_tones
from webapp.messages import N_, InputError
from webapp.storage.database import db

MAX_ITEMS = 400
# Like a noisy classroom. It is fixed, so that one visit compares with the next.
SNR_DB = 5.0
XU_SYLLABLES = (
    "ai bao bi can chi du duo fa fu ge hu ji jie ke la ma na pao pi qi "
    "qie shi tu tuo wan wen wu xian xu ya yan yang yao yi ying you yu yuan zan zhi"
)


def start_visit(child: Child, form: VisitForm) -> Visit:
    """A visit as the form describes it."""
    require_consent(child)
    protocol = form.protocol.data
    items = _items(protocol, form.set.data)
    random.shuffle(items)
    visit = Visit(
        child_id=child.id,
        day=records.past_day(form.day.data, child.born_on),
        protocol=protocol,
        note=form.note.data,
        items=[vars(item) for item in items],
        trials=listening_trials() if protocol == "listening" else [],
    )
    db.session.add(visit)
    db.session.flush()
    return visit


def listening_trials(snr_db: float | None = None, first: int = 0) -> list[ListeningTrial]:
    """Each word of each pair once, at positions from `first`.

    They come in three shuffled rounds of 12. Each round asks every tone against every other, as
    often on the left as on the right, so a child who stops after one has had a balanced test.
    """
    asked = [order for pair in minimal_pairs() for order in (pair, pair[::-1])]
    random.shuffle(asked)
    by_tones = defaultdict(list)
    for spoken, other in asked:
        by_tones[spoken.tone, other.tone].append((spoken, other))
    trials: list[ListeningTrial] = []
    for round_ in zip(*by_tones.values(), strict=True):
        on_the_left = random.sample(round_, len(round_) // 2)
        for spoken, other in random.sample(round_, len(round_)):
            trial = ListeningTrial(
                position=first + len(trials),
                spoken=spoken.hanzi,
                other=other.hanzi,
                spoken_tone=spoken.tone,
                other_tone=other.tone,
                spoken_first=(spoken, other) in on_the_left,
                snr_db=snr_db,
            )
            trials.append(trial)
    return trials


def _items(protocol: Protocol, set_id: str) -> list[Item]:
    match protocol:
        case "short" | "pictures":
            words = short_form_words() if protocol == "short" else balanced_words()
            return [Item(w.hanzi, w.hanzi, w.pinyin, w.meaning) for w in words]
        case "xu":
            return [item for each in XU_SYLLABLES.split() for item in four_tones(each).items]
        case "own":
            if not set_id:
                raise InputError(N_("Choose one of your word lists."))
            items = find_set(set_id).items
            if not 0 < len(items) <= MAX_ITEMS:
                raise InputError(N_("A visit can have 1 to %(limit)s words."), limit=MAX_ITEMS)
            return list(items[:])
    return []
