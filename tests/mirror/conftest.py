import pytest

from tests.mirror.scene import staged
from tests.support.fake_trilium import FakeTrilium
from tests.support.triliums import SERVERS, serve


@pytest.fixture
def stand_in():
    with FakeTrilium() as trilium:
        yield trilium


@pytest.fixture
def scene(stand_in, tmp_path):
    """Not yet mirrored, and on the stand-in, whose requests can be counted and made to fail."""
    with staged(tmp_path, stand_in.settings) as scene:
        scene.furnish()
        yield scene


@pytest.fixture(params=SERVERS)
def lab(request, tmp_path):
    """Already mirrored, on each server in turn."""
    with serve(request.param) as settings, staged(tmp_path, settings) as scene:
        scene.furnish()
        scene.cycle()
        yield scene
