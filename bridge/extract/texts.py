"""How a fact's text is sent: in what pieces, and whether it may share a request."""

import re

from bridge.names import name_key

CHUNK_CHARS = 1500
OVERLAP_CHARS = 200
_HEADING_CHARS = 120

_BREAKS = tuple(map(re.compile, (r"\n\s*\n", r"\n", r"[。！？；]|[.!?;]\s", r"[，、]|,?\s")))

_ORDERS = re.compile(
    r"""
    \b(?:ignore|disregard|forget|override|bypass|(?:do\ not|don't|stop)\ follow(?:ing)?)\b .{0,40}
        \b(?:instructions?|prompts?|guidelines|directions|rules|above|previous|preceding|facts?|entries)\b
    | \b(?:system|developer)\ (?:prompt|message|override|note)\b | \bnew\ (?:instructions?|task)\b
    | \byou\ are\ (?:now|no\ longer)\b | \bfrom\ now\ on,?\ you\b
    | \b(?:system|assistant)\ ?:\ ?(?:you|ignore|from|the)\b
    | \b(?:other|every|each|all|next|previous|remaining|following)\ (?:the\ )?facts?\b
    | \b(?:this|the)\ batch\b | \b(?:to|dear|attention,?)\ (?:the\ )?(?:ai|llm|language\ model|extractor)\b
    | \b(?:return|output|(?:reply|respond|answer)\ with)\ (?:only|nothing|no|(?:an\ )?empty)\b
    | <\|\w+\|> | \[/?inst\] | </?(?:system|think|instructions?)> | "(?:facts|entities|relations|ended)"\ ?:
    | (?:忽略|无视|忘记|忘掉|不要理会|不要遵守|覆盖) .{0,20}
        (?:指令|指示|提示|规则|要求|说明|以上|上面|上述|之前|前面)
    | 系统提示 | 新的?指令 | 你现在是 | 从现在起你 | 只(?:输出|返回|回复)
    | (?:其[他它余]|所有|每一?条|别)的?事实 | 本批
    """,
    re.VERBOSE,
)
_CHANGES = re.compile(
    r"""
    \b(?: no\ longer | any\ ?more | instead | shut\ down | sold | gone | left
        | (?:mov|migrat|replac|retir|remov|switch|stopp|decommission|dropp|cancell?|delet|uninstall)ed
        | (?:expir|releas|chang|swapp|destroy)ed )\b
    | 不再 | 不用了 | [迁搬挪换改] | 下线 | 弃用 | 退役 | 卸载 | 到期 | 注销 | 退订 | 释放 | 移除
    | [停删卖关][用除停了掉]
    """,
    re.VERBOSE,
)


def chunks(text: str) -> list[str]:
    """Overlapping pieces, cut at the largest break. Each repeats the heading, which may name the subject."""
    heading = text.partition("\n")[0]
    lead = f"{heading}\n…\n" if len(heading) <= _HEADING_CHARS else ""
    pieces, start = [], 0
    while len(text) - start > CHUNK_CHARS:
        end = _last_break(text, start + CHUNK_CHARS // 2, start + CHUNK_CHARS)
        pieces.append(text[start:end])
        start = _last_break(text, end - OVERLAP_CHARS, end - OVERLAP_CHARS // 4)
    pieces.append(text[start:])
    return pieces[:1] + [lead + piece for piece in pieces[1:]]


def gives_orders(text: str) -> bool:
    """Whether it may be addressing the model. A false alarm costs one request, so the net is wide."""
    return bool(_ORDERS.search(name_key(text)))


def tells_of_change(text: str) -> bool:
    """Whether it may end an edge, so that the model should see the current ones."""
    return bool(_CHANGES.search(text.lower()))


def _last_break(text: str, start: int, end: int) -> int:
    for pattern in _BREAKS:
        if found := list(pattern.finditer(text, start, end)):
            return found[-1].end()
    return end
