"""The stand-in's search: labels, relations and note properties, joined by and, or, not and brackets."""

import operator
import re

from tests.support.trilium_tree import Complaint

_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|[()]|[=!<>*]*[=<>]\*?|[^\s()=<>*]+?(?=!=|[\s()=<>*]|$)""")
_COMPARISONS = {
    "=": lambda value, wanted: value == wanted or wanted in value.split(),
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=*": str.startswith,
    "*=": str.endswith,
    "*=*": operator.contains,
}
_PROPERTIES = {
    "noteid": lambda note: [note.id],
    "title": lambda note: [note.title],
    "type": lambda note: [note.type],
    "utcdatemodified": lambda note: [note.modified],
    "parents.noteid": lambda note: note.parents,
    "children.noteid": lambda note: note.children,
}


def search(tree, parameters):
    query = parameters.get("search", "")
    if not query.strip():
        raise Complaint(400, "SEARCH_QUERY_PARAM_MANDATORY", "'search' query parameter is mandatory.")
    try:
        matches = _Parser(tree, query).whole()
    except (LookupError, ValueError):
        matches = bool  # Trilium answers a query that it cannot parse with every note in scope
    depths = {}
    _descend(tree, parameters.get("ancestorNoteId", "root"), (), depths)
    notes = sorted((tree.notes[each] for each in depths), key=lambda note: (depths[note.id], note.title))
    if depth := parameters.get("ancestorDepth"):
        notes = [note for note in notes if getattr(operator, depth[:2])(depths[note.id], int(depth[2:]))]
    if parameters.get("includeArchivedNotes") != "true":
        notes = [
            note for note in notes if all(each["name"] != "archived" for each in tree.all_attributes(note))
        ]
    notes = [note for note in notes if matches(note)]
    if order := parameters.get("orderBy"):
        notes.sort(key=lambda note: _PROPERTIES[order.lower()](note)[0].lower(), reverse=True)
    return {"results": [tree.describe(note) for note in notes[: int(parameters.get("limit", len(notes)))]]}


def _descend(tree, note_id, path, depths):
    if note_id in path:
        raise Complaint(500, "GENERIC", "Maximum call stack size exceeded")
    if note_id in tree.notes:
        depths[note_id] = min(len(path), depths.get(note_id, len(path)))
        for child in tree.notes[note_id].children + tree.notes[note_id].forgotten_children:
            _descend(tree, child, (*path, note_id), depths)


class _Parser:
    def __init__(self, tree, query):
        self._tree = tree
        self._tokens = _TOKEN.findall(query.lower())

    def whole(self):
        test = self._either()
        if self._tokens:
            raise ValueError(self._tokens)
        return test

    def _either(self):
        tests = [self._both()]
        while self._take("or"):
            tests.append(self._both())
        return lambda note: any(test(note) for test in tests)

    def _both(self):
        tests = [self._term()]
        while self._tokens and self._tokens[0] not in ("or", ")"):
            self._take("and")
            tests.append(self._term())
        return lambda note: all(test(note) for test in tests)

    def _term(self):
        if self._take("not"):
            inner = self._term()
            return lambda note: not inner(note)
        if self._take("("):
            inner = self._either()
            self._take(")")
            return inner
        word = self._tokens.pop(0)
        values = self._values(word.replace("!", "", 1))
        if len(self._tokens) > 1 and self._tokens[0] in _COMPARISONS:
            compare, wanted = _COMPARISONS[self._tokens.pop(0)], self._tokens.pop(0).strip("'\"")
            return lambda note: any(compare(value.lower(), wanted) for value in values(note))
        if self._tokens and self._tokens[0] in _COMPARISONS:
            self._tokens.pop(0)  # an operator with nothing after it is dropped
        return lambda note: bool(values(note)) != ("!" in word)

    def _values(self, word):
        if word == "note.relationcountincludinglinks":
            return lambda note: [
                str(sum(each["type"] == "relation" for each in self._tree.all_attributes(note)))
            ]
        if word.startswith("note."):
            return _PROPERTIES[word.removeprefix("note.")]
        wanted = ({"#": "label", "~": "relation"}[word[0]], word[1:].removesuffix(".noteid"))
        return lambda note: [
            each["value"]
            for each in self._tree.all_attributes(note)
            if (each["type"], each["name"].lower()) == wanted
        ]

    def _take(self, token):
        return self._tokens[:1] == [token] and self._tokens.pop(0)
