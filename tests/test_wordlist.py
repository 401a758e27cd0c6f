from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.mandarin.target import parse_target
from webapp.mandarin.wordlist import entry, pieces
from webapp.messages import InputError


def read(text):
    return [entry(piece) for piece in pieces(text)]


@pytest.mark.parametrize(
    "text",
    [
        "妈妈\n老师",
        "\ufeff妈妈\r\n\r\n老师\u200b\r\n",
        "妈妈、老师。",
        "妈妈，老师；",
        "妈妈\u3000老师",
        "1. 妈妈\n2、老师",
        "1.妈妈 2.老师",
        "（1）妈妈\n② 老师",
        "1\t妈妈\tma1 ma5\n2\t老师\tlao3shi1",
        "妈妈 māma, 老师 lǎoshī",
        "妈妈（māma）\n老师 [Lǎoshī]",
        "māma 妈妈 lǎoshī 老师",
        "妈妈 ｍａ１ ｍａ０\n- 老师",
        "妈妈 ma\u0304ma\n“老师”",
    ],
)
def test_a_list_reads_the_same_however_it_is_laid_out(text):
    assert read(text) == read("妈妈\n老师")
    assert [word.pinyin for word in read(text)] == ["ma1 ma5", "lao3 shi1"]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("东西 dōngxī east and west", ("东西", "dong1 xi1", "east and west")),
        ("行\tháng\ta row, a line", ("行", "hang2", "a row, a line")),
        ("咖啡 - coffee (hot)", ("咖啡", "ka1 fei1", "coffee (hot)")),
        ("东西\teast and west\tdōng xī", ("东西", "dong1 xi1", "east and west")),
        ("播放器 an mp3 player", ("播放器", "bo1 fang4 qi4", "an mp3 player")),
        ("男人 men", ("男人", "nan2 ren2", "men")),
        ("咖啡馆 café", ("咖啡馆", "ka1 fei1 guan3", "café")),
        ("十 10", ("十", "shi2", "10")),
        ("xie4xie5", ("", "xie4 xie5", "")),
    ],
)
def test_a_given_reading_and_meaning_stand(text, word):
    assert read(text) == [word]


@pytest.mark.parametrize(
    ("text", "cause"), [("妈妈 ma1", "2 syllables"), ("xong1", "xong"), ("3个", "Write numbers")]
)
def test_a_bad_word_is_explained(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@given(st.text("妈东西儿行 ma15ǎ,、(）.\n\t\0:") | st.text())
def test_any_text_gives_words_that_can_be_practised_or_named_errors(text):
    words = []
    for piece in pieces(text):
        with suppress(InputError):
            words.append(entry(piece))
    for word in words:
        assert parse_target(word.pinyin, hanzi=word.hanzi).pinyin == word.pinyin
