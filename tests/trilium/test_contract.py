"""What the bridge relies on in ETAPI, asked of the stand-in and, if one is named, of a real Trilium."""

import json
import time
from pathlib import Path

import httpx
import pytest

from bridge.config.settings import TriliumSettings
from bridge.errors import TriliumError
from bridge.trilium.client import Etapi
from bridge.trilium.notes import Attribute, blob_id
from bridge.trilium.transport import RefusedError, server_address
from tests.support.triliums import SERVERS, add_label, add_relation, new_id, serve, write_note

TRANSCRIPT = Path(__file__).parents[1] / "data/etapi-transcript.json"


@pytest.fixture(params=SERVERS)
def settings(request):
    with serve(request.param) as values:
        yield TriliumSettings(**values)


@pytest.fixture
def etapi(settings):
    with Etapi(settings) as client:
        yield client


@pytest.fixture
def home(settings):
    return settings.parent


def steady(value):
    """A reply without what differs between runs: times, generated ids and the wording of a JSON error."""
    if isinstance(value, list):
        return [steady(each) for each in value]
    if not isinstance(value, dict):
        return value
    if "JSON" in value.get("message", "") or "Expecting" in value.get("message", ""):
        return list(value)
    loose = {"attributeId"} if value.get("name") == "internalLink" else set()
    return {
        key: None if key in loose or "date" in key.lower() else steady(each) for key, each in value.items()
    }


def test_the_recorded_transcript_replays(settings, etapi):
    text = TRANSCRIPT.read_text("utf-8")
    exchanges = json.loads(
        text.replace('"root"', f'"{settings.parent}"').replace('"root_', f'"{settings.parent}_')
    )
    exchanges[1]["response"]["body"]["branch"]["notePosition"] = 10
    assert len(exchanges) == 73
    if etapi.note("undefined"):  # after the browser suite, Trilium's cache has a deleted note under this id
        exchanges = [each for each in exchanges if each["name"] != "relation_patch_position_404"]
    with httpx.Client(base_url=server_address(settings.url), trust_env=False) as http:
        for exchange in exchanges:
            request, expected = exchange["request"], exchange["response"]
            headers = {} if request.get("auth") == "none" else {"Authorization": settings.token}
            body = {"json": request["body"]}
            if "contentType" in request:
                headers["Content-Type"], body = request["contentType"], {"content": request["body"]}
            reply = http.request(
                request["method"], request["path"], params=request["query"], headers=headers, **body
            )
            found = reply.json() if isinstance(expected["body"], dict) else reply.text
            assert reply.status_code == expected["status"], exchange["name"]
            assert steady(found) == steady(expected["body"] or ""), exchange["name"]
    etapi.delete_note("kgFact2")  # the overwritten note has forgotten this child, and would leave it behind


@pytest.mark.parametrize(
    "content", ["", "<p>héllo 世界 😀</p>", "a\r\nb\x00<script>1</script>", "字" * 400_000], ids=len
)
def test_content_round_trips_and_its_blob_id_can_be_computed(etapi, home, content):
    note_id = write_note(etapi, home, "note", "before")
    etapi.set_content(note_id, content)
    assert etapi.content(note_id) == content
    assert etapi.note(note_id).blob_id == blob_id(content)


def test_what_is_missing_is_none_and_can_be_deleted_again(etapi, home):
    assert (etapi.note("noSuchNote"), etapi.content("noSuchNote"), etapi.attribute("noSuchOne")) == (
        None,
    ) * 3
    assert list(etapi.subtree("noSuchNote")) == []
    etapi.delete_note("noSuchNote")
    etapi.delete_attribute("noSuchOne")
    etapi.delete_branch(home, "noSuchNote")


def test_a_refusal_carries_triliums_code(etapi):
    with pytest.raises(RefusedError, match="noSuchNote") as refusal:
        etapi.create_note("noSuchNote", new_id(), "orphan")
    assert refusal.value.code == "PROPERTY_VALIDATION_ERROR"


def test_a_wrong_token_is_named_as_the_cause(settings):
    with (
        Etapi(TriliumSettings(url=settings.url, token="wrong")) as etapi,
        pytest.raises(TriliumError, match="refused the token"),
    ):
        etapi.version()


def test_titles_and_values_stay_text(etapi, home):
    text = "<b>李</b> & 'a' \"b\" #c\n😀"
    note_id = write_note(etapi, home, "note")
    label = add_label(etapi, note_id, "ours", "before")
    etapi.patch_note(note_id, title=text)
    etapi.set_label(label, text)
    note = etapi.note(note_id)
    assert (note.title, note.label("ours").value) == (text, text)
    assert etapi.attribute(label) == note.label("ours")


def test_inherited_labels_are_found_by_search_but_are_not_the_notes_own(etapi, home):
    folder = write_note(etapi, home, "folder")
    add_label(etapi, folder, "shared", inheritable=True)
    child = write_note(etapi, folder, "child", labels=["archived"])
    other = write_note(etapi, home, "other", labels=["Single"])
    write_note(etapi, other, "unlabelled")
    found = {note.id: note for note in etapi.search("#shared or #single", home)}
    assert set(found) == {folder, child, other}
    assert found[child].has_label("shared") and not found[child].label("shared")
    assert found[other].has_label("single")


def test_an_attribute_does_not_move_the_modification_time(etapi, home):
    note_id = write_note(etapi, home, "note")
    before = etapi.note(note_id).modified
    add_label(etapi, note_id, "ours")
    assert etapi.note(note_id).modified == before


def test_a_move_is_a_new_branch_and_the_last_branch_takes_the_note(etapi, home):
    folder, note_id = write_note(etapi, home, "folder"), write_note(etapi, home, "note")
    etapi.add_branch(folder, note_id)
    etapi.add_branch(folder, note_id)
    etapi.delete_branch(home, note_id)
    assert etapi.note(note_id).parents == (folder,)
    etapi.delete_branch(folder, note_id)
    assert etapi.note(note_id) is None


def test_deleting_takes_children_and_inbound_relations_but_spares_clones(etapi, home):
    doomed, other = write_note(etapi, home, "doomed"), write_note(etapi, home, "other")
    child, clone = write_note(etapi, doomed, "child"), write_note(etapi, doomed, "clone")
    etapi.add_branch(other, clone)
    relation = add_relation(etapi, other, "knows", doomed)
    etapi.delete_note(doomed)
    assert (etapi.note(child), etapi.attribute(relation)) == (None, None)
    assert etapi.note(clone).parents == (other,)


def test_a_relation_created_twice_goes_with_its_old_target(etapi, home):
    source, old, new = (write_note(etapi, home, title) for title in ("source", "old", "new"))
    relation = add_relation(etapi, source, "knows", old)
    etapi.create_attribute(Attribute(relation, source, "relation", "knows", new))
    etapi.delete_note(old)
    assert etapi.attribute(relation) is None


def test_links_in_content_come_and_go_as_relations(etapi, home):
    source, target = write_note(etapi, home, "source"), write_note(etapi, home, "target")
    etapi.set_content(source, f'<a href="https://example.org/#root/{home}/{target}">x</a>')
    assert [(each.name, each.value) for each in etapi.note(source).own_attributes] == [
        ("internalLink", target)
    ]
    assert etapi.content(source) == f'<a href="#root/{home}/{target}">x</a>'
    assert [note.id for note in etapi.search(f"~internalLink.noteId = '{target}'", home)] == [source]
    etapi.set_content(source, "")
    assert etapi.note(source).own_attributes == []


def test_a_child_label_is_copied_to_new_children(etapi, home):
    add_label(etapi, home, "child:readOnly")
    assert etapi.note(write_note(etapi, home, "child")).label("readOnly")


def test_a_search_can_count_relations_and_leave_out_a_label(etapi, home):
    related, labelled = (
        write_note(etapi, home, "related"),
        write_note(etapi, home, "labelled", labels=["ours"]),
    )
    write_note(etapi, home, "plain")
    for note_id in (related, labelled):
        add_relation(etapi, note_id, "knows", home)
    assert [note.id for note in etapi.search("note.relationCountIncludingLinks > 0 and #!ours", home)] == [
        related
    ]
    assert len(list(etapi.search("#!ours", home))) == 3


def test_a_note_made_again_under_its_id_has_a_new_creation_time(etapi, home):
    first = etapi.create_note(home, new_id(), "first")
    etapi.delete_note(first.id)
    time.sleep(0.002)  # times are in milliseconds
    assert etapi.create_note(home, first.id, "second").created > first.created
