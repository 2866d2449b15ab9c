import socket

import pytest

from bridge.config.settings import TriliumSettings
from bridge.errors import TriliumError
from bridge.trilium import client
from bridge.trilium.client import Etapi
from bridge.trilium.transport import RefusedError
from tests.support.fake_trilium import FakeTrilium
from tests.support.triliums import write_note


@pytest.fixture
def etapi(trilium):
    with Etapi(TriliumSettings(**trilium.settings)) as made:
        yield made


def message_of(call):
    with pytest.raises(TriliumError) as failure:
        call()
    assert "\n" not in str(failure.value) and FakeTrilium.token not in str(failure.value)
    return str(failure.value)


@pytest.mark.parametrize("sub_path", ["", "/apps/trilium"])
@pytest.mark.parametrize("ending", ["", "/", "/etapi", "/etapi/", "//etapi", "/login", "/#root/abcd?ntxId=1"])
def test_an_address_works_however_it_was_pasted(sub_path, ending):
    with (
        FakeTrilium(sub_path) as server,
        Etapi(TriliumSettings(url=server.url + ending, token=server.token)) as etapi,
    ):
        assert etapi.note("root").title == "root"


def test_a_closed_port_is_named_without_the_password_in_its_address():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unused.getsockname()[1]}"
        message = message_of(Etapi(TriliumSettings(url=f"http://me:hunter2@{place}", token="t")).version)
    assert f"http://{place} cannot be reached" in message and "hunter2" not in message


def test_a_silent_server_times_out():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = TriliumSettings(url=f"http://127.0.0.1:{silent.getsockname()[1]}", token="t", timeout=0.05)
        assert "did not answer within 0.05 s" in message_of(Etapi(settings).version)


def test_a_token_that_no_header_can_hold_is_not_quoted(trilium):
    with Etapi(TriliumSettings(url=trilium.url, token=f"{trilium.token}\nx")) as etapi:
        assert "stray characters" in message_of(etapi.version)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, "<html>Sign in</html>"), "not Trilium's ETAPI"),
        ((404, "<html>Not found</html>"), "not Trilium's ETAPI"),
        ((404, {"message": "Router not found"}), "not Trilium's ETAPI"),
        ((302, ""), "redirects"),
        ((403, "Forbidden"), "not Trilium's ETAPI"),
        ((500, "oops"), "answered 500"),
        ((400, {"code": "ODD", "message": f"two\nlines {FakeTrilium.token}"}), "two lines"),
    ],
)
def test_another_servers_answer_never_passes_for_absence_or_success(trilium, etapi, reply, cause):
    trilium.intercept = lambda _: reply
    assert cause in message_of(lambda: etapi.note("abcd"))
    assert cause in message_of(lambda: list(etapi.subtree("abcd")))
    assert cause in message_of(lambda: etapi.set_content("abcd", "text"))


@pytest.mark.parametrize("body", [b"{}", b'{"results": [{"noteId": "a"}]}', b'{"results": [', b""])
def test_a_listing_that_is_not_whole_is_an_error(trilium, etapi, body):
    trilium.intercept = lambda _: (200, body)
    assert "not Trilium's ETAPI" in message_of(lambda: list(etapi.subtree("root")))


@pytest.mark.parametrize("status", [None, 503])
def test_a_passing_fault_is_retried_but_a_create_is_never_sent_twice(trilium, etapi, status):
    trilium.fail(1, status=status)
    assert etapi.note("root")
    trilium.fail(1, after=True, status=status)
    with pytest.raises(TriliumError) as failure:
        etapi.create_note("root", "once", "once")
    assert not isinstance(failure.value, RefusedError)
    assert len(trilium.writes) == 1 and etapi.note("root").children == ("once",)


def test_an_id_stays_inside_its_own_part_of_the_address(trilium, etapi):
    assert etapi.note("root/content?x=1#y") is None
    assert list(etapi.subtree("nope&ancestorNoteId=root")) == []


def test_a_long_listing_comes_whole_through_compression(trilium, etapi):
    for number in range(500):
        trilium.tree.create_note(
            {"parentNoteId": "root", "title": f"笔记 {number}", "type": "text", "content": ""}
        )
    assert {note.title for note in etapi.subtree("root")} == {"root", *(f"笔记 {n}" for n in range(500))}


def test_a_reply_past_the_limit_is_refused(etapi, monkeypatch):
    note_id = write_note(etapi, "root", "big", "x" * 3_000_000)
    monkeypatch.setattr(client, "MAX_REPLY_BYTES", 2_000_000)
    assert "over 2 MB" in message_of(lambda: etapi.content(note_id))
