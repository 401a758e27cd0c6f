"""Which word an imported recording holds, by its name or by a list."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.features.clinic.labels import Label, from_list, from_names
from webapp.features.clinic.protocols import XU_SYLLABLES
from webapp.messages import InputError


def read(labels):
    return [each.target.pinyin if isinstance(each, Label) else str(each) for each in labels]


@pytest.mark.parametrize(
    ("name", "pinyin"),
    [
        ("ma3.wav", "ma3"),
        ("MA3.WAV", "ma3"),
        ("ma3 (2).wav", "ma3"),
        ("ma3 - Copy.wav", "ma3"),
        ("ma3_2.wav", "ma3"),
        ("CI07_ma3_take2.mp3", "ma3"),
        ("2025-06-02 012ma3.m4a", "ma3"),
        ("ma_3.wav", "ma3"),
        ("S01-ma-T3.wav", "ma3"),
        ("ma3.wav.mp3", "ma3"),
        ("ｍａ３.wav", "ma3"),
        (unicodedata.normalize("NFD", "lǜ.wav"), "lv4"),
        ("lv4.3gp", "lv4"),
        ("001马.wav", "ma3"),
        ("长_chang2.wav", "chang2"),
        ("长zhǎng.wav", "zhang3"),
        ("dong1xi5.wav", "dong1 xi5"),
        ("录音_ma3.wav", "could be any of"),
        ("ni3_hao3.wav", "could be any of"),
        ("A1_ma3.wav", "could be any of"),
        ("ma.wav", "no word"),
        ("ma12.wav", "no word"),
        ("take2.wav", "no word"),
        ("._ma3.wav", "no word"),
        ("ma3.TextGrid", "no word"),
    ],
)
def test_a_name(name, pinyin):
    [found] = read(from_names([name]))
    assert found == pinyin if pinyin[-1].isdigit() else pinyin in found


@pytest.mark.parametrize("child", ["A1", "小明", "Li_2"])
def test_what_every_name_shares_is_not_the_word(child):
    assert read(from_names([f"{child}_ma1.wav", f"{child}_ma2.wav"])) == ["ma1", "ma2"]


def test_takes_of_one_word_keep_it():
    assert read(from_names(["ma1_1.wav", "ma1_2.wav", "notes.txt"]))[:2] == ["ma1", "ma1"]


@given(
    st.sampled_from(XU_SYLLABLES.split()),
    st.integers(1, 4),
    st.from_regex(r"([CS][0-9]{1,3}[-_ ])?", fullmatch=True),
    st.sampled_from(["", "_", "-", "_t", " tone "]),
)
def test_any_of_xus_syllables_is_found(syllable, tone, prefix, between):
    assert read(from_names([f"{prefix}{syllable}{between}{tone}.wav"])) == [f"{syllable}{tone}"]


@given(st.lists(st.text("ma13_ .-ǎ马:/\\(ü\t%", max_size=12), max_size=4), st.text('ma1,\n"马.;'))
def test_anything_gives_a_label_or_a_sentence_for_each_file(names, text):
    for labels in (from_names(names), from_list(names, f"file,pinyin\n{text}")[0]):
        assert len(read(labels)) == len(names)


@pytest.mark.parametrize(
    "text",
    [
        "file,pinyin\n001.wav,ma3\n002.wav,lǜ",
        "001.wav\t马\n002.wav\t绿",
        "吗,mǎ,001.wav\n绿,lǜ,002.wav",
        "Visit 1\n\nSyllable;Tone;File name\nma;3;001\nlü;4.0;002",
        "文件名,汉字,拼音\nC:\\visit\\001.WAV,马,ma3\nvisit/002.wav,绿,lv4",
        "file,word\n1,ma3\n2,lv4",  # A spreadsheet has dropped the zeros.
        "001.wav ma3\n002.wav   lǜ",
        "file pinyin hanzi\n001.wav ma3 马\n002.wav\u3000lv4\u3000绿",
        "马 001.wav\n绿 002.wav",
    ],
)
def test_a_list(text):
    labels, absent = from_list(["001.wav", "002.wav"], text)
    assert (read(labels), absent) == (["ma3", "lv4"], [])


def test_spaces_within_a_name_or_a_word_divide_no_cell():
    text = "file pinyin elicitation\ntake 1.wav dong1 xi5 named\ntake 2.wav ma3 imitated"
    labels, _ = from_list(["take 1.wav", "take 2.wav"], text)
    assert (read(labels), labels[0].elicitation) == (["dong1 xi5", "ma3"], "named")


def test_a_list_names_each_fault_and_keeps_the_rest():
    text = (
        "file,pinyin,tone,elicitation\na,ma1,,Named\nb,ma,,\nc,ma1,2,\nd,ma1,,sung\n"
        "e,ma1,,\ne,ma2,,\nf,ma1,,\ngone.wav,ma1,,"
    )
    labels, absent = from_list([*"abcde", "f.wav", "f.mp3", "g"], text)
    causes = ["ma1", "no tones", "the tone “2”", "sung", "Lines 6, 7", "same", "same", "not in"]
    assert all(cause in found for cause, found in zip(causes, read(labels), strict=True))
    assert (labels[0].elicitation, absent) == ("named", ["gone.wav"])
    with pytest.raises(InputError, match="column headed “file”"):
        from_list(["a"], "pinyin,tone\nma,1")
