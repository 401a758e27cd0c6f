"""The words that head a list's columns, and what its titles look like."""

import re

from webapp.tabular.table import Layout

HEADINGS = {
    "hanzi": "汉字 漢字 词语 詞語 生词 生詞 词汇 詞彙 单词 單詞 生字 新词 新詞 字词 字詞 简体 "
    "简体字 词 詞 字 hanzi characters character simplified chinese chinesecharacters mandarin "
    "word words vocabulary term phrase 中文 繁体 繁體 繁體字 traditional",
    "pinyin": "拼音 汉语拼音 漢語拼音 读音 讀音 注音 pinyin pronunciation reading",
    "meaning": "意思 释义 釋義 词义 詞義 含义 翻译 翻譯 解释 解釋 英文 英语 英語 英文释义 "
    "meaning meanings definition translation english gloss",
    "exact": "exact 不变调",
    "speaker": "speaker 说话人 說話人 说话者 角色",
    "number": "序号 序號 编号 編號 no",
    "other": "词性 詞性 例句 备注 備註 partofspeech example notes",
}
_TITLE = re.compile(
    r"第.{1,4}(?:[课課周週章]|单元|單元)(?!.*[āáǎàēéěèīíǐìōóǒòūúǔù])|(?:生词|生詞|词语|詞語|词汇|詞彙)表"
    r"|^[一二三四五六七八九十]、(?:生词|生詞|词语|詞語|句子)$"
    r"|^#|\b(?:lesson|unit|week|chapter|hsk) ?\d|^[ -~]*\b(?:vocabulary|words|list)\b[ -~]*$",
    re.IGNORECASE,
)
LAYOUT = Layout(HEADINGS, _TITLE, wary=True)
