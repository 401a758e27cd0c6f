"""Write out digits in characters, as they are said."""

import re
from collections.abc import Iterator

# A clock time, or a number with its thousands, decimals and per cent sign.
NUMBER = re.compile(r"[0-9]{1,2}:[0-5][0-9]|[0-9]+(?:,[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?%?")

_DIGITS = str.maketrans("0123456789.", "零一二三四五六七八九点")
_LONGEST_AMOUNT = 9  # Digits. Anything longer is a telephone or account number.
_SIGNS = {"+": "加", "=": "等于", "×": "乘", "÷": "除以"}
_SIGN = re.compile(r"(?<=[0-9]) ?([+=×÷]) ?(?=[0-9])")
# 2 is 两 when it counts what follows, and 二 when it names it.
_NAMED = re.compile("[月号號楼樓路日班加减減乘除等比是和]|年[级級]|[^\u3400-\u9fff]|$")
_LABEL_BEFORE = re.compile("(房间|房間|电话|電話|号码|號碼|[打拨撥]|[A-Za-z])是?$")
_LABEL_AFTER = re.compile("房|室")


def spellings_out(text: str) -> Iterator[str]:
    """The text with its numbers as they are likeliest said, then with one said another way.

    >>> list(spellings_out("2个"))
    ['两个', '二个']
    """
    text = _SIGN.sub(lambda sign: _SIGNS[sign[1]], text)
    ways = [_ways(n[0], text[: n.start()], text[n.end() :]) for n in NUMBER.finditer(text)]
    between = NUMBER.split(text)

    def written(said: list[str]) -> str:
        return "".join(part + number for part, number in zip(between, [*said, ""], strict=True))

    likeliest = [each[0] for each in ways]
    yield written(likeliest)
    for i, each in enumerate(ways):
        for way in each[1:]:
            yield written([*likeliest[:i], way, *likeliest[i + 1 :]])


def _ways(number: str, before: str, after: str) -> list[str]:
    if ":" in number:
        hour, minute = number.split(":")
        hours = "两" if int(hour) == 2 else _amount(hour)
        minutes = "零" * (minute[0] == "0") + _amount(minute) if int(minute) else ""
        halves = ["半"] if minute == "30" else []
        return [f"{hours}点{end}" for end in (minutes, *halves, minutes and f"{minutes}分")]
    if number.endswith("%"):
        return [f"百分之{_ways(number[:-1], '', '')[0]}"]
    digits = number.replace(",", "")
    one_by_one = digits.translate(_DIGITS)
    if len(digits) > _LONGEST_AMOUNT or re.match("0[0-9]", digits):
        return [one_by_one]
    amount = _amount(digits)
    ways = [re.sub("^二(?=[百千万亿])", "两", amount), amount, one_by_one]
    if digits == "2":
        is_name = before.endswith(("第", "星期", "周", "週", "于")) or _NAMED.match(after)
        ways.insert(1 if is_name else 0, "两")
    is_label = _LABEL_BEFORE.search(before) or _LABEL_AFTER.match(after)
    if (len(digits) > 2 and is_label) or (len(number) == 4 and after.startswith("年")):
        ways.insert(0, one_by_one)
    return list(dict.fromkeys(ways))


def _amount(digits: str) -> str:
    from cn2an import an2cn  # A tenth of a second to import, and few targets have digits.

    return str(an2cn(digits))
