"""A person's own lists."""

import html
import re
from datetime import date
from io import BytesIO

import pytest
from limits import parse
from PIL import Image
from sqlalchemy import update

from tests.support.harness import silence, wav
from tests.support.lists import create, edit, newest, photo, words_of
from webapp.drills.tables import Card
from webapp.features.lists import editing, media
from webapp.features.lists import import_views as importing
from webapp.mandarin.target import parse_target
from webapp.storage.database import db
from webapp.synthesis.simulation import spoken


def test_good_words_are_kept_once_and_bad_ones_stay_in_the_box(client):
    response, _ = create(client, "咖啡\nxong1\n咖啡、米饭")
    assert [word["hanzi"] for word in words_of(client)] == ["咖啡", "米饭"]
    assert ">\nxong1</textarea>" in response.text


def test_a_refused_form_keeps_what_was_typed_and_stores_nothing(client, monkeypatch):
    monkeypatch.setattr(editing, "MAX_WORDS", 2)
    _, list_id = create(client, "咖啡 米饭")
    response = edit(client, list_id, words="饺子", title="Renamed")
    assert response.status_code == 422
    assert "can hold 2 words" in response.text
    assert ">\n饺子</textarea>" in response.text
    assert client.exported()["word_lists.json"][0]["title"] == "Lesson 1"


def test_the_dictionarys_meaning_follows_the_chosen_reading(client):
    _, list_id = create(client, "东西")
    [word] = words_of(client)
    assert 'data-reading="dōng xī"' in client.get(f"/lists/{list_id}").text
    edit(client, list_id, **{f"pinyin-{word['id']}": "dong1 xi1"})
    prompt = client.get(f"/api/sets/list-{list_id}/0").json
    assert prompt["target"]["pinyin"] == "dong1 xi1"
    assert "east" in prompt["meaning"]


def test_changing_a_list_changes_no_attempt_and_misleads_no_open_page(client, practise):
    _, list_id = create(client, "妈妈 爸爸")
    on_page = {"prompt": {"set": f"list-{list_id}", "item": 0}, "pinyin": "ma1 ma5"}
    practise(client, "", 1, 5, **on_page)
    before = client.exported()["attempts.json"]
    edit(client, list_id, remove=words_of(client)[0]["id"])
    assert "has changed" in practise(client, "", 1, 5, **on_page).json["error"]
    client.post(f"/lists/{list_id}/delete")
    assert words_of(client) == []
    assert client.exported()["attempts.json"] == before
    assert client.get("/today").status_code == 200


def test_a_list_is_its_makers_alone(app, client):
    _, list_id = create(client, "妈妈")
    other = app.test_client()
    _, theirs = create(other, "爸爸")
    assert other.get(f"/lists/{list_id}").status_code == 404
    assert other.post(f"/lists/{list_id}/delete").status_code == 404
    assert other.get(f"/api/sets/list-{list_id}/0").status_code == 422
    mine = words_of(client)[0]["id"]
    edit(other, theirs, word=mine, remove=mine)
    assert len(words_of(client)) == 1


def preview(client, text):
    return client.post("/api/import/words", data={"text": text}).json


def accepted(client, list_id, item):
    syllables = client.get(f"/api/sets/list-{list_id}/{item}").json["target"]["syllables"]
    return [syllable["accepted"] for syllable in syllables]


def upload(client, word, kind, data):
    return client.post(f"/api/words/{word['id']}/{kind}", data={"file": (BytesIO(data), "file")})


def test_the_preview_flags_what_needs_a_look_and_stores_nothing(client):
    shown = preview(client, "汉字,拼音\n东西,\n你好,\n因为,\n垃圾,lā sè\n咖啡,\n米饭,mǐ")
    notes = {row["hanzi"]: " ".join(row["notes"]) for row in shown["rows"]}
    assert "Several readings" in notes["东西"]
    assert notes["你好"] == "Sandhi: nǐ → ní"
    assert "Optional neutral" in notes["因为"]
    assert "Not the dictionary" in notes["垃圾"]
    assert notes["咖啡"] == ""
    assert shown["headings"] == [{"line": 1, "text": "汉字 拼音"}]
    assert [problem["line"] for problem in shown["problems"]] == [7]
    assert client.me() is None


def test_a_flag_far_down_a_long_list_is_shown(client):
    shown = preview(client, "咖啡\n" * 300 + "你好")
    assert (shown["rows"][-1]["line"], shown["more"]) == (301, 100)


def test_saving_says_what_it_left_out(client):
    form = {"title": "Lesson 1", "words": "中文\n咖啡\n咖啡"}
    page = client.post("/lists", data=form, follow_redirects=True).text
    assert "Heading, left out: 中文" in page
    assert "Repeats left out: 1." in page


def test_the_teachers_reading_wins_sandhi_included(client):
    _, list_id = create(client, "垃圾 lèsè\n星期 xīngqí\n一起 yī qǐ\n你好")
    assert [accepted(client, list_id, item) for item in range(4)] == [
        [[4], [4]],
        [[1], [2]],
        [[4], [3]],
        [[2], [3]],
    ]
    edit(client, list_id, exact=[word["id"] for word in words_of(client)[2:]])
    assert [accepted(client, list_id, item) for item in (2, 3)] == [[[1], [3]], [[3], [3]]]


@pytest.mark.parametrize("round_", ["/review", "/weak-spots"])
def test_a_word_set_without_sandhi_comes_back_without_it(app, client, practise, round_):
    _, list_id = create(client, "一起")
    edit(client, list_id, exact=words_of(client)[0]["id"])
    practise(client, "", 4, 3, prompt={"set": f"list-{list_id}", "item": 0})
    with app.app_context():
        db.session.execute(update(Card).values(due_on=date(2000, 1, 1)))
        db.session.commit()
    set_id = client.post(round_).location.rpartition("=")[2]
    assert client.get(f"/api/sets/{set_id}/0").json["target"]["syllables"][0]["accepted"] == [1]


def test_previews_have_a_limit_that_does_not_stop_saving(client, monkeypatch):
    monkeypatch.setattr(importing, "ROWS_FOR_ADDRESS", parse("5 per hour"))
    assert preview(client, "咖啡、米饭")["rows"]
    assert "Too many" in preview(client, "咖啡、米饭")["error"]
    create(client, "咖啡、米饭")
    assert len(words_of(client)) == 2


def test_a_reading_that_does_not_fit_is_refused_by_name(client):
    _, list_id = create(client, "妈妈")
    [word] = words_of(client)
    for typed in ("ma1", "爸爸"):
        assert "妈妈: " in edit(client, list_id, **{f"pinyin-{word['id']}": typed}).text
    assert words_of(client) == [word]


def test_a_teacher_saves_and_goes_on_to_assign(client):
    _, list_id = create(client.sign_up("Teacher", "teacher"), "妈妈")
    assert (
        edit(client, list_id, words="爸爸", then="assign").location == f"/assign?set=list-{list_id}"
    )
    assert len(words_of(client)) == 2


def test_a_words_number_moves_it(client):
    _, list_id = create(client, "一、二、三、四")
    first, *_, last = (word["id"] for word in words_of(client))
    edit(client, list_id, **{f"number-{first}": 99, f"number-{last}": 2})
    assert "".join(word["hanzi"] for word in words_of(client)) == "二四三一"


@pytest.mark.parametrize("language", ["en", "zh_Hans"])
@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_an_exported_list_imports_as_the_same_list(app, client, kind, language):
    rows = [
        "一起,yī qǐ,=1+1",
        ",xie4 xie5,",
        '"你好,老师",,"a ""b"", c"',
        "第二课,dì èr kè,",
        "嗎,ma,",
    ]
    _, list_id = create(client, "\n".join(["汉字,拼音,意思", *rows]))
    edit(client, list_id, exact=words_of(client)[0]["id"])
    client.set_cookie("language", language)
    file = BytesIO(client.get(f"/lists/{list_id}/export.{kind}").data)
    other = app.test_client()
    [page] = other.post("/api/import/text", data={"file": (file, "file")}).json["pages"]
    create(other, page["text"])
    mine, theirs = (
        [(w["hanzi"], w["pinyin"], w["meaning"], w["exact"]) for w in words_of(each)]
        for each in (client, other)
    )
    assert len(mine) == 5
    assert theirs == mine


def test_a_recording_is_the_words_model_even_if_the_scorer_doubts_it(client):
    _, list_id = create(client.sign_up("Teacher", "teacher"), "妈")
    [word] = words_of(client)
    notes = [
        upload(client, word, "recording", wav(spoken(parse_target(said)))).json["note"]
        for said in ("ma1", "ma4")
    ]
    assert "passes it" in notes[0]
    assert "would not pass" in notes[1]
    assert "silent" in upload(client, word, "recording", wav(silence(1))).json["error"]
    voices = client.get(f'/api/voices?prompt={{"set": "list-{list_id}", "item": 0}}').json
    assert (
        voices["recording"]["pcm"] == client.get(f"/api/words/{word['id']}/recording").json["pcm"]
    )
    assert len(client.exported()["list_recordings.json"]) == 1


def test_a_picture_is_made_small_and_upright_without_the_cameras_notes(client):
    _, list_id = create(client.sign_up("Teacher", "teacher"), "妈")
    upload(client, words_of(client)[0], "picture", photo())
    address = client.get(f"/api/sets/list-{list_id}/0").json["picture"]
    picture = Image.open(BytesIO(client.get(address).data))
    assert (picture.size, dict(picture.getexif())) == ((240, 480), {})


def test_a_refused_picture_leaves_the_old_one(client, monkeypatch):
    create(client, "妈")
    [word] = words_of(client)
    assert "Sign in" in upload(client, word, "picture", photo()).json["error"]
    client.register("Teacher")
    upload(client, word, "picture", photo())
    before = words_of(client)
    for bad in (b"<svg onload='alert(1)'/>", photo()[:900]):
        assert "not a picture" in upload(client, word, "picture", bad).json["error"]
    monkeypatch.setattr(media, "MAX_MEDIA_MB", 0)
    assert "0 MB" in upload(client, word, "picture", photo()).json["error"]
    assert words_of(client) == before


def test_a_copy_keeps_a_picture_until_the_last_list_that_has_it_goes(client):
    _, original = create(client.sign_up("Teacher", "teacher"), "妈")
    upload(client, words_of(client)[0], "picture", photo())
    client.post("/lists/copy", data={"set": f"list-{original}"})
    copy = newest(client)
    assert copy["title"] == "Lesson 1 (copy)"
    client.post(f"/lists/{original}/delete")
    assert client.get(f"/api/sets/list-{copy['id']}/0/picture").status_code == 200
    client.post(f"/lists/{copy['id']}/delete")
    assert client.exported()["list_pictures.json"] == []


def test_a_library_sets_text_reads_as_a_copy_of_that_set(client):
    client.post("/lists/copy", data={"set": "pair-1-5"})
    copied = [(word["hanzi"], parse_target(word["pinyin"]).marked) for word in words_of(client)]
    shown = preview(client, client.get("/api/library/pair-1-5").json["text"])
    assert [(row["hanzi"], row["pinyin"]) for row in shown["rows"]] == copied != []


def mend(client, list_id, page, words):
    places = html.unescape(re.search(r'name="places" value="([^"]*)"', page.text)[1])
    return edit(client, list_id, words=words, places=places)


def test_mended_rows_keep_their_place(client):
    page, list_id = create(client, "妈妈 ma1\n咖啡\n米饭 mi3\n饺子 jiao3\n茶\n老师 lao3")
    page = mend(client, list_id, page, "妈妈\n米饭 mi3\n饺子\n老师")
    mend(client, list_id, page, "水\n米饭 mi3 fan4")
    expected = ["妈妈", "咖啡", "米饭", "饺子", "茶", "老师", "水"]
    assert [word["hanzi"] for word in words_of(client)] == expected


def test_the_chosen_columns_are_previewed_and_saved(client):
    form = {"text": "茶\t一种饮料", "columns": "hanzi meaning"}
    shown = client.post("/api/import/words", data=form).json
    assert shown["columns"][1] == {"role": "meaning", "sample": "一种饮料"}
    client.post("/lists", data={"title": "Drinks", "words": form["text"], **form})
    assert [(word["hanzi"], word["meaning"]) for word in words_of(client)] == [("茶", "一种饮料")]


def test_a_lone_particle_is_offered_in_its_carrier_word(client):
    [row] = preview(client, "吗\tma\tasks a question")["rows"]
    assert (row["hanzi"], row["notes"][0]) == ("好吗", "吗 is never said alone")
    create(client, "吗\tma\tasks a question")
    assert [(w["hanzi"], w["meaning"]) for w in words_of(client)] == [
        ("好吗", "吗: asks a question")
    ]


def test_a_dialogue_keeps_its_speakers_and_repeated_lines_through_an_export(app, client):
    text = "老师：你好！\n学生：你好！\n老师：你好！"
    _, list_id = create(client, text)
    assert "/dialogues/" in edit(client, list_id, words=text, then="practise").location
    other = app.test_client()
    create(other, client.get(f"/lists/{list_id}/export.csv").text)
    for each in (client, other):
        lines = [f"{word['speaker']}：{word['hanzi']}" for word in words_of(each)]
        assert lines == text.split()
