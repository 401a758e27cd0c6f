"""A person's own lists."""

from webapp.lists import editing


def create(client, words, title="Lesson 1"):
    response = client.post("/lists", data={"title": title, "words": words})
    return response, client.exported()["word_lists.json"][0]["id"]


def words_of(client):
    return sorted(client.exported()["list_words.json"], key=lambda word: word["position"])


def edit(client, list_id, **changes):
    """Submit the editor's form, with these fields changed."""
    words = words_of(client)
    form = {"title": "Lesson 1", "words": "", "word": [word["id"] for word in words]}
    for word in words:
        form |= {f"{name}-{word['id']}": word[name] for name in ("pinyin", "meaning")}
    return client.post(f"/lists/{list_id}", data=form | changes)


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
