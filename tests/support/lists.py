"""Making and changing a word list, as its pages do."""

from io import BytesIO

from PIL import ExifTags, Image


def create(client, words, title="Lesson 1"):
    response = client.post("/lists", data={"title": title, "words": words})
    return response, newest(client)["id"]


def newest(client):
    return max(client.exported()["word_lists.json"], key=lambda each: each["created_at"])


def words_of(client):
    return sorted(client.exported()["list_words.json"], key=lambda word: word["position"])


def edit(client, list_id, **changes):
    """Submit the editor's form, with these fields changed."""
    words = words_of(client)
    form = {"title": "Lesson 1", "words": "", "word": [word["id"] for word in words]}
    for word in words:
        form |= {f"{name}-{word['id']}": word[name] for name in ("pinyin", "meaning")}
    return client.post(f"/lists/{list_id}", data=form | changes)


def photo():
    """Wide, but to be shown turned, and with the camera's make."""
    exif, file = Image.Exif(), BytesIO()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Make: "Camera"})
    Image.new("RGB", (1200, 600), "red").save(file, "JPEG", exif=exif)
    return file.getvalue()
