"""Secrets that the words around them announce, in English and Chinese.

The more plainly a sentence points at a value, the less the value has to look like a secret:
anything follows `PASSWORD=`, a word may follow `the password is`, but far from its cue only a strong one counts.
Every search is bounded, so time is linear in the text.
"""

import re
from collections.abc import Iterator

from bridge.redact.values import Look, Span, look_of

_CUE = re.compile(
    r"pass(?:[ -]?(?:words?|phrase|code)|wd|key)?|pwd?|psk|pin|secret|token|key|cred(?:ential)?s?|bearer|auth"
    r"|log(?:in|s? in|ged in)|signs? in|codes?|mnemonic|seed|cookie|session_?id|community|salt|sk"
    r"|密码|密碼|口令|暗号|[密秘私金][钥鑰匙]|令牌|[凭憑][据证證]|助记词|[账帐]密|[账帐][号户]|登[录陆]"
    r"|(?:授权|验证|恢复|备用|提取|访问|激活|解锁|安全|注册|门禁)码"
)
# These have everyday meanings too, unless the word before them settles it.
_VAGUE = re.compile(r"key|pass|auth|log.*|sign.*|codes?|seed|cookie|community|salt|sk|bearer|cred.*|[凭憑登].|[账帐][号户]")
_SETTLED = re.compile(
    r"(?:(?:api|access|secret|private|license|licence|auth|encryption|master|app|shared|signing|recovery|unseal"
    r"|product|wi-?fi|wpa\d?|admin|send)[ _-]?key|(?:[_.-]|require|db|master)(?:pass|auth)|_key|(?:recovery|backup"
    r"|access|unlock|door|gate|alarm|lock|security|verification|activation|pin|2fa|otp|auth\w*) codes?"
    r"|(?:totp|otp|wallet) seed|snmp\w* community)$"
)
_HARMLESS = re.compile(
    r"(?:(?:pub|public|host|primary|foreign|sort|partition|cache|hot|gpg|max|proxy|fastcgi|uwsgi|grpc)[ _-]?"
    r"|(?:exit|error|status|source|zip|post|country|vs|claude|gpio) )$"
)
_SUFFIX = re.compile(r"(?:[ _-]?(?:phrase|code|string|value|number)\b|码|值)?(?P<name>_\w{1,30}|\d)?[\"'`*\]]{0,2}", re.A)

_ASIDE = r"(?:\s?[(（][^()（）\n]{1,40}[)）])?"
_OWNER = r"(?: (?:for|of|on|to|at|in|used|that|we|i)\b(?:(?![,;!?]\s|\.\s| and | but | which )[^\n，。；]){1,70}?)??"
_ADVERBS = r"(?:(?:now|still|currently|just|simply|always|also|actually|probably|set as)\s){0,2}"
_ADVERBS_ZH = r"(?:现在|目前|当前|如下|统一|默认|已经|暂时|临时|一律|一直|仍然|初始|分别|全部|[都已也还就被均仍则又先])"
_ASSIGNS = re.compile(r"[ \t]{0,9}(?:=>|:=|=)[ \t]{0,9}")
_STATES = re.compile(
    rf"{_ASIDE}{_OWNER}(?:(?: (?:is|are|was|remains|will be|should be|becomes|became|equals)\b|'s)[:：]?\s{{1,9}}{_ADVERBS}"
    rf"|\s?{_ADVERBS_ZH}{{0,3}}(?:[是为為]|(?:修?改|更[换改新]|换|设[置定]?|重[置设]|轮换|变)了?[成为為]了?|用的是)[:：]?\s{{0,9}}"
    rf"|\s?(?:如下)?(?:[:：→|]|->|- |—)[*\s]{{0,9}})"
)
_CHANGED = re.compile(r"\b(?:(?:re)?set|chang|rotat|updat|default|switch)")
_TO = re.compile(r"(?:(?!\.\s)[^\n,;，。]){0,70}? to ")
_FROM = re.compile(r"(?: (?:\w{1,12} ){0,3}from |\s?已?[从由]\s?)(?=\S{1,99}(?: to |\s?[改换变]))")
_BESIDE = re.compile(r"[ \t]{0,9}(?:[(（>]|用|使用)?[ \t]?")
_NAMES_IT = re.compile(
    r"(?:(?<=\s)(?:is|as) (?:the|my|our|its|a) (?:[\w'-]{1,20} ){0,3}|(?:作为|当作?|就?是)[^\s，。；]{0,8} ?)$"
)

_BARE = r"(?:(?![,;&][\w.-]{1,30}=|</)[!-~¡-ɏ]){1,300}"
_VALUE = re.compile(rf"[\"'`“‘「『]([^\n]{{1,300}}?)[\"'`”’」』](?![A-Za-z0-9])|({_BARE})")
_ITEM = re.compile(r"(?:, ?|[ 、，\n])([A-Za-z0-9-]{4,40})(?![\w.]\w)", re.ASCII)
_LOWER_WORD = re.compile(r"[A-Za-z][a-z-]+$")
_REST = re.compile(r"[!-~]*")
_ENDS_CLAUSE = re.compile(r"[ \t]{0,9}(?:$|[\n\r.,;|)(，。；、）（！]|(?:and|but|for|on|now|since)\b)")
_PAIR = re.compile(r"(?:with |as |using )?[\w.@-]{1,40}(?: ?/ ?|:)(?!/)", re.ASCII)
_PAIRED = re.compile(r"(?:cred\w*|log.*|sign.*|auth|[凭憑登账帐].|(?:user|name|[账帐][号户]|用户名).{0,5}(?:pass\w*|密码))$")
_WORDS = re.compile(r"[a-z]{2,12}(?: [a-z]{2,12}){2,23}(?![\w-])", re.ASCII)
_GRAMMAR = frozenset(
    "the an in on at of to by as is are was be not and or but for with from via per same only than too very that "
    "this it its my our your his her their every each all any no inside under between across after before when "
    "see ask what whatever".split()
)
_CHINESE = re.compile(r"[^\x00-\x7f，。；、！？（）\s的了在不没同样空认随机存见个密位码么哪谁对错弱强必用过需能要]{3,12}(?=$|[，。；\n])")
_ELSEWHERE = re.compile(
    r"(?:\b(?:in|on|at|by|from|via|for|of|into|under|to|as|commit|sha\d*|id|fingerprint|user|named|called)"
    r"|[在于到给见叫]|提交|指纹|用户名?|[账帐]号)[ :：是为]{0,2}$"
)
_SENTENCE = re.compile(r"(?:(?![.;!?]\s)[^\n。；]){0,80}")
_TOKEN = re.compile(r"(?<![!-~])[!-~]{8,300}")


def find(text: str, lowered: str) -> Iterator[Span]:
    position = 0
    while cue := _CUE.search(lowered, position):
        position = cue.end()
        for span in _announced(text, lowered, cue):
            position = max(position, span[1])
            yield span


def _announced(text: str, lowered: str, cue: re.Match[str]) -> list[Span]:
    word, before = cue[0], lowered[max(0, cue.start() - 40) : cue.start()]
    suffix = _SUFFIX.match(lowered, cue.end())
    assert suffix
    end = suffix.end()
    settled = bool(_SETTLED.search(before[-20:] + word)) or "phrase" in suffix[0]
    if word.isascii():
        inside_word = len(word) < 5 and _is_letter(before[-1:]) and not settled and not text[cue.start()].isupper()
        if inside_word or _is_letter(lowered[end : end + 1]) or _HARMLESS.search(before[-12:]):
            return []
    vague = bool(suffix["name"] or (_VAGUE.fullmatch(word) and not settled))
    is_password = word.startswith(("pass", "pw", "密码", "密碼", "口令", "暗号")) and not suffix["name"]
    stated = _STATES.match(lowered, end)
    beside = _skip(_BESIDE, lowered, end)

    if _PAIRED.search(before[-16:] + word) and (pair := _PAIR.match(lowered, stated.end() if stated else beside)):
        plain = stated and not word.startswith(("auth", "账号", "帐号", "账户"))
        if look_of(text[pair.start() : _skip(_REST, text, pair.end())].rstrip(".,")):
            return _value(text, pair.end(), Look.WORD if plain else Look.ODD)
    if assigned := _ASSIGNS.match(lowered, end):
        return _value(text, assigned.end(), Look.STRONG if vague and not is_password else Look.WORD, alone=True)

    found: list[Span] = []
    if stated:
        if is_password or word == "mnemonic" or word == "助记词" or "phrase" in suffix[0]:
            found = _phrase(text, stated.end())
        if vague and not (is_password and ":" in stated[0]):
            least = Look.STRONG
        else:
            least = Look.WORD if is_password or "secret" in word or ":" in stated[0] else Look.ODD
        found = found or _value(text, stated.end(), least)
    if not found and not vague:
        if old := _FROM.match(lowered, end):
            found = _value(text, old.end(), Look.STRONG if "mov" in old[0] else Look.ODD)
        if (new := _TO.match(lowered, end)) and _CHANGED.search(before + new[0]):
            found += _value(text, new.end(), Look.WORD if is_password else Look.ODD)
        elif found:
            found += _value(text, _skip(_STATES, lowered, found[-1][1]), Look.ODD)
    if not found and lowered[end : end + 1] not in "-/.":
        is_flag = before.endswith("-") and not vague and "--" in before[-20:]
        least = Look.WORD if is_flag or word == "pass" and settled else Look.ODD
        found = _value(text, beside, Look.STRONG if vague and not is_password else least)
    if not found and not vague:
        found = _before(text, lowered, cue.start()) or _further_on(text, lowered, end)
    return found


def _is_letter(char: str) -> bool:
    return char.isascii() and char.isalpha()


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _value(text: str, position: int, least: Look, *, alone: bool = False) -> list[Span]:
    """The value that starts here, if it looks enough like a secret. A mere word must also end its clause."""
    match = _VALUE.match(text, position)
    if not match:
        return []
    if match[1]:
        return [match.span(1)] if look_of(match[1]) >= (least if least > Look.ODD else Look.WORD) else []
    value = match[2].rstrip(".,;:\"'`")
    for opening, closing in ("()", "[]", "{}"):
        value = value if opening in value else value.rstrip(closing + "\"'")
    end = position + len(value)
    look = look_of(value)
    if look < least:
        return []
    if more := _like_it(text, end, len(value)):
        return [(position, end), *more]
    if look == Look.WORD and not alone and (value in _GRAMMAR or not _ENDS_CLAUSE.match(text, end)):
        return []
    return [(position, _skip(_REST, text, end) if len(match[2]) == 300 else end)]


def _like_it(text: str, end: int, length: int) -> list[Span]:
    """The rest of a list of recovery codes, or of a key written in groups."""
    spans = []
    while (item := _ITEM.match(text, end)) and len(item[1]) == length and not _LOWER_WORD.match(item[1]):
        spans.append(item.span(1))
        end = item.end()
    return spans


def _phrase(text: str, position: int) -> list[Span]:
    """Several words with no grammar among them, or a few Chinese characters that describe nothing."""
    if words := _WORDS.match(text, position):
        parts = words[0].split()
        count = next((index for index, part in enumerate(parts) if part in _GRAMMAR), len(parts))
        if count >= 4 or (count == 3 and look_of(parts[0])):
            return [(position, position + len(" ".join(parts[:count])))]
    chinese = _CHINESE.match(text, position)
    return [chinese.span()] if chinese and chinese[0].isalpha() else []


def _before(text: str, lowered: str, cue: int) -> list[Span]:
    """As in `use Tr0ub4dor&3 as the password`."""
    naming = _NAMES_IT.search(lowered, max(0, cue - 70), cue)
    tokens = list(_TOKEN.finditer(text, max(0, naming.start() - 100), naming.start())) if naming else []
    if naming and tokens and naming.start() - tokens[-1].end() <= 1:
        return _value(text, tokens[-1].start(), Look.STRONG)
    return []


def _further_on(text: str, lowered: str, start: int) -> list[Span]:
    """A strong value later in the sentence, unless it is named as a place, an owner or an id."""
    limit = _skip(_SENTENCE, text, start)
    for token in _TOKEN.finditer(text, start, limit):
        if "=" not in token[0].rstrip("=") and not _ELSEWHERE.search(lowered, max(0, token.start() - 16), token.start()):
            if found := _value(text, token.start() + token[0].startswith("("), Look.STRONG):
                return found
    return []
