"""The library's pages."""

from flask import Blueprint, Flask, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.accounts.identity import visitor
from webapp.drills.prompt import Prompt, set_prompts, typed_prompts
from webapp.drills.set_progress import progress_in, progress_in_each
from webapp.drills.sources import OWN_GROUP, find_set, own_list_sets, shown_title
from webapp.features.library.lessons import LESSONS
from webapp.features.library.search import items_matching, sets_matching
from webapp.features.library.sketch import sketch
from webapp.mandarin import lexicon
from webapp.mandarin.sets import builtin_groups, builtin_sets, four_tones
from webapp.messages import InputError
from webapp.web.language import explain

WORDS_ON_PAGE = 60
WORDS_FOUND = 24
MAX_SYLLABLE_LENGTH = 20
MAX_QUERY_LENGTH = 80

blueprint = Blueprint("library", __name__, url_prefix="/library")
blueprint.add_app_template_global(sketch)
blueprint.add_app_template_global(shown_title)
blueprint.context_processor(lambda: {"max_query_length": MAX_QUERY_LENGTH})


def init_app(app: Flask) -> None:
    """Add the pages."""
    app.register_blueprint(blueprint)


@blueprint.get("")
def page() -> ResponseReturnValue:
    """Lessons and sets. With `syllable`, go on to its four tones or say what is wrong with it."""
    error = None
    if syllable := request.args.get("syllable", "")[:MAX_SYLLABLE_LENGTH]:
        try:
            return redirect(url_for(".words", set_id=four_tones(syllable).id))
        except InputError as refusal:
            error = explain(refusal)
    own = own_list_sets()
    return render_template(
        "library/page.html",
        lessons=LESSONS,
        example=_example,
        groups=({OWN_GROUP: own} if own else {}) | builtin_groups(),
        progress=progress_in_each(visitor(), [*own, *builtin_sets().values()]),
        syllable=syllable,
        error=error,
    )


@blueprint.get("/search")
def search() -> str:
    """The sets, words and phrases that match `q`."""
    query = request.args.get("q", "")[:MAX_QUERY_LENGTH].strip()
    sets = sets_matching(query, [*own_list_sets(), *builtin_sets().values()])
    found = items_matching(query) if query else []
    shown = found[:WORDS_FOUND]
    return render_template(
        "library/search.html",
        query=query,
        sets=sets,
        progress=progress_in_each(visitor(), sets),
        found=len(found),
        prompts=[set_prompts(find_set(each.set_id), each.position, 1)[0] for each in shown],
        can_be_said=_can_be_said(query),
    )


@blueprint.get("/lessons/<name>")
def lesson(name: str) -> str:
    """One pattern, drawn and sounded, and the sets that practise it."""
    found = LESSONS.get(name) or abort(404)
    following = list(LESSONS.items())[list(LESSONS).index(name) + 1 :]
    sets = [each for each in builtin_sets().values() if each.id.startswith(found.set_prefixes)]
    return render_template(
        "library/lesson.html",
        lesson=found,
        example=_example,
        sets=sets,
        progress=progress_in_each(visitor(), sets),
        following=following[:1],
    )


@blueprint.get("/sets/<set_id>")
def words(set_id: str) -> str:
    """A page of one set's items."""
    drill_set = find_set(set_id)
    pages = range(0, max(len(drill_set.items), 1), WORDS_ON_PAGE)
    number = request.args.get("page", 1, type=int)
    first = pages[number - 1] if 0 < number <= len(pages) else abort(404)
    return render_template(
        "library/set.html",
        set=drill_set,
        title=shown_title(drill_set),
        progress=progress_in(visitor(), drill_set),
        prompts=set_prompts(drill_set, first, WORDS_ON_PAGE),
        number=number,
        pages=len(pages),
        lessons={n: each for n, each in LESSONS.items() if set_id.startswith(each.set_prefixes)},
    )


def _can_be_said(text: str) -> bool:
    try:
        return bool(typed_prompts(text))
    except InputError:
        return False


def _example(text: str) -> Prompt:
    [prompt] = typed_prompts(text)
    meaning = lexicon.meaning(lexicon.Word(prompt.target.hanzi, prompt.target.pinyin))
    return Prompt(prompt.ref, prompt.target, meaning)
