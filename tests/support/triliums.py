"""The servers that a test may run against, and a person's hands on them."""

import os
import secrets
from contextlib import contextmanager

import pytest

from bridge.config.settings import TriliumSettings
from bridge.trilium.client import Etapi
from bridge.trilium.notes import Attribute
from tests.support.fake_trilium import FakeTrilium

_REAL = {"url": os.environ.get("TRILIUM_TEST_URL"), "token": os.environ.get("TRILIUM_TEST_TOKEN")}
_UNSET = pytest.mark.skipif(not all(_REAL.values()), reason="set TRILIUM_TEST_URL and TRILIUM_TEST_TOKEN")

SERVERS = ["stand-in", pytest.param("real", marks=_UNSET)]


@contextmanager
def serve(kind):
    """The `trilium` settings for one of SERVERS, with a parent note of its own that is deleted afterwards."""
    with FakeTrilium() as fake:
        settings = {**(_REAL if kind == "real" else fake.settings), "parent": new_id()}
        # Deleting a benchmark's mirror in one request takes Trilium about a minute.
        with Etapi(TriliumSettings(**settings, timeout=600)) as etapi:
            etapi.create_note("root", settings["parent"], "seraph-bridge test")
            try:
                yield settings
            finally:
                etapi.delete_note(settings["parent"])


def new_id():
    return f"t{secrets.token_hex(6)}"


def write_note(etapi, parent, title, content="", *, labels=(), **options):
    note_id = etapi.create_note(parent, new_id(), title, content, **options).id
    for name in labels:
        add_label(etapi, note_id, name)
    return note_id


def add_label(etapi, note_id, name, value="", *, inheritable=False):
    attribute = Attribute(new_id(), note_id, "label", name, value, inheritable)
    etapi.create_attribute(attribute)
    return attribute.id


def add_relation(etapi, note_id, name, target):
    attribute = Attribute(new_id(), note_id, "relation", name, target)
    etapi.create_attribute(attribute)
    return attribute.id
