import pytest

from webapp.mandarin.course import goals
from webapp.mandarin.sets import builtin_sets


@pytest.mark.parametrize("name", ["beginner", "phrases", "psc", "child"])
def test_a_goal_has_a_path_of_sets_and_a_short_check(name):
    goal = goals()[name]
    assert len(set(goal.path)) == len(goal.path)
    assert set(goal.path) <= builtin_sets().keys()
    size = len(goal.check())
    assert 10 <= size <= 13
    assert goal.starting_place([False] * size) == goal.starting_place([]) == 0
    assert goal.path[goal.starting_place([True] * size)] == goal.stages[-1].set_ids[0]


def test_the_phrase_path_holds_every_phrase_and_dialogue():
    graded = {each.id for each in builtin_sets().values() if each.level}
    assert graded <= set(goals()["phrases"].path)


@pytest.mark.parametrize(
    ("results", "first_set"),
    [
        ("++-- +++ +++ +++", "four-tones"),
        ("+++- +-- +++ +++", "tone-pairs"),
        ("++++ ++- ??? +++", "neutral-tone"),
        ("++++ +?? ++- +-?", "sandhi-third"),
        ("++++ +++", "neutral-tone"),
        ("+++- ++- +-+ -++", "everyday-greetings"),
    ],
)
def test_a_learner_starts_at_the_first_stage_not_shown_to_be_known(results, first_set):
    goal = goals()["beginner"]
    said = [{"+": True, "-": False, "?": None}[mark] for mark in results.replace(" ", "")]
    assert goal.path[goal.starting_place(said)] == first_set
