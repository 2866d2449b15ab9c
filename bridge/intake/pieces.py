"""The cutter: a tree of blocks to facts that each make sense alone.

A cut depends only on its block and on what stands above it, so an edit changes few pieces.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from bridge import redact
from bridge.intake.blocks import Block, Document, Piece
from bridge.names import name_key, occurs, positions

LONGEST_PIECE = 1000
LONGEST_STEP = 200

_COLONS = (":", "：")
_ENDS_SENTENCE = re.compile(r"[.!?。！？][\"'”)）]*$").search
_POINTS_AHEAD = re.compile(
    r"\b(?:following|follows|these|below)\b|如下|以下|下列|下面|这些", re.IGNORECASE
).search
_SENTENCE_END = re.compile(r"[.!?;]\s|[。！？；]")
_BREAKS = (re.compile("\n"), _SENTENCE_END, re.compile(r"[\s，、]"))
_INDENT = re.compile(r"[\s│├└─|`+*-]*")


class _Step(NamedTuple):
    """One part of a fact's path."""

    name: str
    secrets: tuple[str, ...] = ()
    level: int = 0
    """A heading's."""
    source: str = ""


def cut(document: Document, name: str) -> list[Piece]:
    """`name` is the title of a document that states none."""
    return _Cutter(document, name).pieces()


def outline(blocks: list[Block], indent: str = "") -> Iterator[str]:
    """The blocks as Markdown lines."""
    for block in blocks:
        if block.kind == "heading":
            yield f"{'#' * min(block.level + 1, 6)} {block.text}"
        elif block.kind == "table":
            yield from ("", _drawn(block), "|---" * len(block.cells) + "|", *map(_drawn, block.children), "")
        elif block.kind in ("item", "key"):
            yield f"{indent}- " + block.text.replace("\n", f"\n{indent}  ") + ":" * (block.kind == "key")
            yield from outline(block.children, indent + "  ")
        elif block.text:
            yield indent + block.text.replace("\n", "\n" + indent)


def _drawn(row: Block) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row.cells) + " |"


class _Cutter:
    def __init__(self, document: Document, name: str) -> None:
        self._document = document
        first = next((block for block in document.blocks if block.level == 1), None)
        title = document.title or (first.text if first else name)
        # A title that is only the first of several top headings does not speak for the others.
        self._title = _Step(_clipped(redact.mask(title)), level=int(bool(first) and not document.title))
        texts = ("\n".join(outline(document.blocks)), document.source)
        self._outlined, self._written = (redact.Document(f"# {title}\n{text}") for text in texts)
        self._absorbed: list[tuple[str, str]] = []
        self._unused: dict[str, str] = {self._title.name: title} if document.title else {}
        """Headings, keys and lead-ins that no fact has yet."""

    def pieces(self) -> list[Piece]:
        found: dict[str, Piece] = {}
        for piece in self._walk(self._document.blocks, [self._title]):
            if twin := found.get(piece.text):
                piece = replace(twin, secrets=(*twin.secrets, *piece.secrets))
            found[piece.text] = piece
        for text in self._unused.values():
            self._document.leave_out(text, "it has no words under it")
        return list(found.values())

    def _walk(self, blocks: list[Block], path: list[_Step]) -> Iterator[Piece]:
        lead: list[_Step] = []
        for block, following in pairwise([*blocks, None]):
            assert block
            here = path + lead
            if not (block.kind == "item" and following and following.kind == "item"):
                lead = []
            if block.record:
                yield block.record
            elif block.kind == "heading":
                path = [step for step in path if step.level < block.level]
                is_empty = not following or 0 < following.level <= block.level
                if is_empty or len(block.text) > LONGEST_STEP:  # it is a statement of its own
                    yield from self._facts(replace(block, source=""), path)
                else:
                    self._unused[_clipped(block.text)] = block.text
                path = [*path, self._step(block)]
            elif block.kind == "table":
                yield from self._rows(block, here)
            elif block.children:
                yield from self._opening(block, here)
                yield from self._walk(block.children, [*here, self._step(block)])
            elif block.kind == "text" and following and _leads(block.text, following):
                yield from self._opening(block, here)
                lead = [*here[len(path) :][-2:], self._step(block)]
            else:
                yield from self._facts(block, here)

    def _opening(self, block: Block, path: list[_Step]) -> Iterator[Piece]:
        """A block that others stand under is a fact too, unless it only announces them."""
        if len(block.text) > LONGEST_STEP or not (block.kind == "key" or block.text.endswith(_COLONS)):
            yield from self._facts(block, path)
            return
        self._unused[_clipped(block.text)] = block.text
        if block.source:
            self._absorbed.append((block.source, _last_heading(path).source))

    def _secrets(self, block: Block) -> tuple[str, ...]:
        lines = _drawn(block) if block.cells else block.text + ":" * (block.kind == "key")
        found = (*self._outlined.secrets_in(lines), *self._written.secrets_in(block.source))
        more = redact.find_secrets(block.text) if len(block.text) > LONGEST_STEP else ()
        return (*(value.replace(r"\|", "|") for value in found), *found, *more)

    def _step(self, block: Block) -> _Step:
        text, secrets = block.text, self._secrets(block)
        if len(text) > LONGEST_STEP:
            text = redact.mask(text, secrets)  # half a secret would not be recognised
            if block.kind == "text":  # its last sentence is the one that leads on
                text = next(filter(str.strip, reversed(_SENTENCE_END.split(text))), text)
        return _Step(_clipped(text), secrets, block.level, block.source)

    def _rows(self, table: Block, path: list[_Step]) -> Iterator[Piece]:
        named = set()
        for row in table.children:
            if row.record:
                yield row.record
                named |= set(table.cells)
                continue
            cells = [(name, cell) for name, cell in zip_longest(table.cells, row.cells, fillvalue="") if cell]
            named |= {name for name, _ in cells}
            text = "; ".join(f"{name.rstrip(':：')}: {cell}" if name else cell for name, cell in cells)
            yield from self._facts(replace(row, text=text), path, LONGEST_PIECE * 10)
        unused = " | ".join(name for name in table.cells if name not in named)
        if named:
            self._document.leave_out(unused, "a column with nothing in it")
        else:
            yield from self._facts(Block("text", unused), path)

    def _facts(self, block: Block, path: list[_Step], longest: int = LONGEST_PIECE) -> Iterator[Piece]:
        text, secrets, heading = block.text, self._secrets(block), _last_heading(path)
        earlier = [(block.source, heading.source)] if block.source else []
        for start, end in _spans(text, longest):
            body = text[start:end].strip("\n").rstrip() if block.kind == "code" else text[start:end].strip()
            if not any(map(str.isalnum, body)):
                continue
            parents = _parents(text, start, secrets) if start else []
            context = _context([step.name for step in path] + parents, body)
            for step in path:
                self._unused.pop(step.name, None)
            hidden = [value for step in path for value in step.secrets if value in context]
            hidden += _parts_within(secrets, text, start, end)
            headings = (step for step in path if step.level and step.source)
            yield Piece(
                body if context else body.strip(),
                context,
                tuple(sorted(set(hidden))),
                " / ".join(redact.mask(step.name, step.secrets) for step in headings),
                ",".join(filter(None, [heading.name, *self._document.tags])),
                earlier=(*earlier, *self._absorbed),
            )
            earlier, self._absorbed = [], []


def _last_heading(path: list[_Step]) -> _Step:
    return next((step for step in reversed(path) if step.level and step.source), _Step(""))


def _leads(text: str, following: Block) -> bool:
    """Whether a paragraph introduces the next block."""
    if following.kind in ("heading", "record"):
        return False
    if text.endswith(_COLONS):
        return True
    is_label = len(text) <= LONGEST_STEP and not _ENDS_SENTENCE(text)
    return following.kind not in ("text", "key") and (is_label or bool(_POINTS_AHEAD(text[-LONGEST_STEP:])))


def _clipped(text: str) -> str:
    line = " ".join(text.split()).rstrip(":： ")
    return line if len(line) <= LONGEST_STEP else line[:LONGEST_STEP].rsplit(" ", 1)[0] + "…"


def _context(path: list[str], body: str) -> str:
    """The path, without a last step that the body itself supplies."""
    names = [name for before, name in pairwise(["", *path]) if name and name_key(name) != name_key(before)]
    if names:
        last, folded = name_key(names[-1]), name_key(body)
        if occurs(last, folded) if len(names) == 1 else next(positions(last, folded), None) == 0:
            names.pop()
    return " / ".join(names)


def _spans(text: str, longest: int) -> Iterator[tuple[int, int]]:
    """Cut at a line's end if there is one in reach, else at a sentence's, else at a word's."""
    start = 0
    while len(text) - start > longest:
        limit = start + longest
        ends = (
            [match.end() for match in each.finditer(text, start + longest // 4, limit)] for each in _BREAKS
        )
        end = next(filter(None, ends), [limit])[-1]
        yield start, end
        start = end
    yield start, len(text)


def _parents(text: str, start: int, secrets: tuple[str, ...]) -> list[str]:
    """The lines that a part of an indented text stands under."""
    *above, _ = text[max(0, start - 20 * LONGEST_PIECE) : start].split("\n")
    depth, parents = _depth(text[start : start + LONGEST_STEP].lstrip("\n")), []
    for line in reversed(above if text[start - 1] == "\n" else ()):
        if _depth(line) < depth and any(map(str.isalnum, line)):
            depth = _depth(line)
            if "│" in line[depth:]:  # boxes side by side are a drawing, and no outline
                return []
            parents.append(_clipped(redact.mask(line[depth:], secrets)))
    return parents[::-1]


def _depth(line: str) -> int:
    return len(line) - len(_INDENT.sub("", line, count=1))


def _parts_within(secrets: tuple[str, ...], text: str, start: int, end: int) -> Iterator[str]:
    """A cut may fall inside a secret, as in a private key."""
    for value in filter(None, secrets):
        at = text.find(value, max(0, start - len(value) + 1))
        while 0 <= at < end:
            if part := text[max(at, start) : min(at + len(value), end)].strip():
                yield part
            at = text.find(value, at + len(value))
