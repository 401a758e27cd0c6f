"""A pasted dialogue keeps its lines and its speakers."""

import pytest

from webapp.drills.word_import import read_words

LINES = [("A", "你好，你喝茶吗？"), ("B", "我不喝茶。"), ("A", "好。")]


def read(text):
    reading = read_words(text)
    assert not reading.problems
    return [entry for _, entry in reading.found]


@pytest.mark.parametrize(
    "text",
    [
        "A：你好，你喝茶吗？\nB：我不喝茶。\nA：好。",
        "第二课 喝茶\n对话一\n\nA: 你好, 你喝茶吗?\n\nB:\t我不喝茶。\n（笑）\n3. A：“好。”",
        "A：你好，你喝茶吗？ Nǐ hǎo, nǐ hē chá ma? Hello. Tea?\nB：我不喝茶。(No.)\nA：好。",
        "A：你好，你喝茶吗？\nA: Nǐ hǎo, nǐ hē chá ma?\nTea?\nB：我不喝茶。\nA：好。\nFine.",
        "Speaker\tChinese\nA\t你好，你喝茶吗？\nB\t我不喝茶。\nA\t好。",
        "A\t你好，你喝茶吗？\tTea?\nB\t我不喝茶。\tNo.\nA\t好。\tFine.",
    ],
)
def test_a_dialogue_reads_the_same_however_it_is_laid_out(text):
    assert [(line.speaker, line.hanzi) for line in read(text)] == LINES


def test_a_lines_own_pinyin_and_meaning_stand():
    first, second = read(
        "老 师：谁还书？\nShuí huán shū?\nWho is returning a book?\nAnn: 我。\tMe."
    )
    assert first == ("谁还书？", "shui2 huan2 shu1", "Who is returning a book?", False, "老师")
    assert (second.speaker, second.meaning) == ("Ann", "Me.")


def test_the_words_after_a_dialogue_are_words():
    found = read("甲：你喝茶吗？\n乙：喝。\n你呢？\n\n生词\n喝\thē\tto drink\n茶\tchá\ttea")
    assert [(entry.speaker, entry.hanzi) for entry in found] == [
        ("甲", "你喝茶吗？"),
        ("乙", "喝。"),
        ("乙", "你呢？"),
        ("", "喝"),
        ("", "茶"),
    ]


def test_words_above_a_dialogue_are_not_its_title():
    assert [entry.hanzi for entry in read("茶 chá\nA：你好！")] == ["茶", "你好！"]


def test_a_turn_too_long_to_say_at_once_is_divided_between_its_sentences():
    sentences = ["我每天早上七点起床，然后去学校上课。", "下午我常常跟朋友一起去图书馆看书。"]
    assert [line.hanzi for line in read("A：" + "".join(sentences))] == sentences


@pytest.mark.parametrize(
    "text", ["生词：咖啡、米饭", "水果：苹果\n饮料：茶", "咖啡：coffee\n茶：tea"]
)
def test_a_colon_alone_makes_no_dialogue(text):
    assert not any(entry.speaker for entry in read(text))


def test_a_line_left_to_mend_keeps_its_speaker():
    [problem] = read_words("老师：你好吗？\n学生：很好\thěn").problems
    [line] = read(problem.text + " hǎo")
    assert (line.speaker, line.hanzi) == ("学生", "很好")
