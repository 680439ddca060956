"""What a report hides: all that `masking` keeps from a model, numbers however they are written, and names.

Masking is part of the model format and cannot change. These rules can, since nothing stored depends on them.
"""

import re

import rjieba

from govtext_core.text.masking import mask, mask_emails
from govtext_core.text.normalising import normalise

Span = tuple[int, int]

# Numbers and Chinese names are sought in normalised text, which has the original's length.
_NUMERALS = "零〇○一幺壹二两贰三叁四肆五伍六陆七柒八捌九玖"
_AS_DIGITS = str.maketrans(_NUMERALS + "o", "000111222334455667788990")
_SHORTEST_PHONE = 7  # digits
_DIGIT = rf"[\d{_NUMERALS}]"
_GAP = r"(?:[^\w*]|[_ー丶杠]){1,6}"
_NUMBER = re.compile(rf"{_DIGIT}(?:(?:{_GAP}|o+)?{_DIGIT}){{{_SHORTEST_PHONE - 1},}}x?")
_PHONE = re.compile(r"(?:86)?1[3-9]\d{9}|0\d{10}")
_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:0?[1-9]|[12]\d|3[01])"
_DATE_OR_TIME = re.compile(
    rf"(?<!\d)(?:{_YEAR}[-./]{_MONTH}[-./]{_DAY}|\d\d?[-./]\d\d?[-./]{_YEAR}|{_YEAR}\W{{1,3}}{_YEAR}"
    rf"|{_YEAR}[./]{_MONTH}|[0-2]?\d:[0-5]\d(?::[0-5]\d)?)(?!\d)"
    rf"|(?<!\d){_YEAR}[\]】〕〗)]"  # as in the number of an official document, 〔2016〕152号
)
_AMOUNT = re.compile(r"(?:\d{1,6}|\d{1,3}(?:,\d{3}){1,2})\.\d\d?|\d,\d{3},\d{3}")
_UNIT = re.compile(r" ?(?:号(?!码)|[元万年月日栋幢楼室层路班条]|单元|平方|热线)")

_SURNAMES = (
    "欧阳|司马|上官|诸葛|皇甫|令狐|司徒|夏侯|慕容|尉迟|["
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石"
    "金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫阎段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严欧莫孔向常汤康易乔赖文施洪辛柯庄温牛樊葛邢安齐伍"
    "庞颜倪聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游靳管柴蒙鲍华喻祁蒲房滕屈饶解"
    "牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂全佟应臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛"
    "仲虞敖巩明佘池查麻苑迟邝官封谈匡鞠惠荆乐冀郁胥南班储原栗燕楚鄢劳谌奚皮粟冼蔺楼盘满闻位厉伊仝区郜海阚花权强帅屠豆朴盖练廉禹"
    "井祖漆巴丰支卿狄平计索宣晋相初门容敬扈晁芮普阙浦戈伏鹿薄邸雍辜羊乌母裘亓修邰赫杭况那宿鲜印逯隆茹诸战慕危玉银亢嵇哈湛宾戎"
    "勾茅利呼居揭干但尉冶斯元束檀衣信展阴昝智幸奉植衡富尧闭由萧丘钮]"
)
_HAN = r"[\u3400-\u9fff]"
_NAME = rf"(?:{_HAN}{{1,6}}(?:[·•]{_HAN}{{1,6}})+|(?:{_SURNAMES}) ?(?!今){_HAN}(?:(?![是系的]){_HAN})?)"
_NAME_ENDS = rf"(?=(?!{_HAN})|先生|女士|电话|手机|身份证|今年|现年|家住|反映|来电)"
_ROLE = "(?:联系|投诉|举报|申请|反映|来电|留言|信访|求助|当事|负责|诉求)人|署名|落款|户名|户主|业主|市民"
_RELATIVE = "儿子|女儿|父亲|母亲|丈夫|妻子"
_INTRODUCTIONS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:姓 *名|名字) *: *({_HAN}{{2,4}}){_NAME_ENDS}",
        rf"(?:我|本人)名?叫 *(?![了他她你车人])({_HAN}{{2,3}}){_NAME_ENDS}",
        rf"(?:(?:我|本人|名|名字|{_RELATIVE})叫做?|(?:姓 *名|名字|{_ROLE}) *:|(?:姓名|名字)[是为]|姓名 )"
        rf"[ :\"“(]*({_NAME}(?:、{_NAME})*)",
    )
]
# After these words comes a name only sometimes, so the dictionary is asked whether it is an ordinary word.
_MENTION = re.compile(rf"(?:本人|我是|姓名|{_ROLE}|{_RELATIVE})[是为 (]?({_NAME}){_NAME_ENDS}")

_CAPITALISED = r"[A-ZÀ-Þ][^\W\d_]+(?:['’-][^\W\d_]+)*"
_LATIN_INTRODUCTION = re.compile(
    r"(?:\b(?i:my name(?: is|['’]s)|me llamo|mi nombre es|em dic)\b|\b(?i:name|nombre|apellidos)\s*:"
    r"|我叫|姓名\s*[:：])\s*"
    rf"((?!not\b|no\b)[A-Za-zÀ-ÿ]+(?:['’-][^\W\d_]+)*(?: (?:de |del |de la |[A-Z]\. )?{_CAPITALISED}){{0,3}})"
)


def redact(text: str) -> str:
    """Replace personal numbers, e-mail addresses and introduced names by asterisks, one for a character."""
    text = mask_emails(text)
    (folded,) = normalise([text])
    spans = _numbers(folded)
    for name in _chinese_names(folded):  # wherever else the message repeats it, too
        spans += [found.span() for found in re.finditer(re.escape(name), folded)]
    for name in set(_LATIN_INTRODUCTION.findall(text)):
        spans += [found.span() for found in re.finditer(rf"(?<![A-Za-z]){re.escape(name)}(?![a-z])", text)]
    for start, end in spans:
        text = text[:start] + "*" * (end - start) + text[end:]
    return mask(text)


def _numbers(folded: str) -> list[Span]:
    return [found.span() for found in _NUMBER.finditer(folded) if _is_personal(found)]


def _is_personal(number: re.Match[str]) -> bool:
    """Tell a phone, ID or card number from dates and times, an amount, or a list such as 101、102、103室."""
    rest = _DATE_OR_TIME.sub("", number[0]).translate(_AS_DIGITS)
    digits, separators = re.sub(r"\D", "", rest), set(re.findall(r"\D+", rest))
    if separators <= {"、", ","} and _UNIT.match(number.string, number.end()):
        return bool(_PHONE.match(digits))
    return len(digits) >= _SHORTEST_PHONE and not _AMOUNT.fullmatch(number[0])


def _chinese_names(folded: str) -> set[str]:
    introduced = {
        name for pattern in _INTRODUCTIONS for names in pattern.findall(folded) for name in names.split("、")
    }
    return introduced | {name for name in _MENTION.findall(folded) if not _begins_with_a_word(name)}


def _begins_with_a_word(candidate: str) -> bool:
    word, part_of_speech = rjieba.tag(candidate, False)[0]
    return len(word) > 1 and not part_of_speech.startswith("nr")  # jieba's tag for a person's name
