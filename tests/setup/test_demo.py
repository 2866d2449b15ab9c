import json

from bridge.setup.demo import ROOT_TITLE, demo_folder
from tests.support.installation import Installation


def test_the_demo_needs_nothing_and_leaves_a_real_installation_alone(tmp_path, run, hermes, model, trilium):
    (hermes / "config.yaml").write_text("not: [valid")
    real = Installation(tmp_path / "real", model, trilium)
    said = real.run("demo").stdout
    assert "recorded and model-written" in said
    assert not real.store.exists() and not model.requests and not trilium.requests
    assert [path.name for path in hermes.iterdir()] == ["config.yaml"]
    page = (tmp_path / "seraph-bridge-demo.html").read_text("utf-8")
    assert "[redacted]" in page and "FakePass" not in page

    sample = ["--config", demo_folder() / "config.yaml"]
    graph = json.loads(run(*sample, "export").stdout)
    assert len(graph["entities"]) > 100 and len(graph["relations"]) > 150
    assert json.loads(run(*sample, "status", "--json").stdout)["waiting"] == 0
    for line in said.partition("Next:")[0].splitlines():
        if "seraph-bridge " in line:
            assert run(*sample, *line.split()[1:]).stdout.strip()

    run("demo", "--remove")
    assert not demo_folder().exists()


def test_the_demo_goes_into_trilium_beside_a_real_mirror_and_out_again(tmp_path, run, model, trilium):
    real = Installation(tmp_path / "real", model, trilium)
    real.run("add", "web1 has the address 192.0.2.1")
    real.run("sync")
    before = trilium.outline()

    real.run("demo", "--trilium", "--language", "zh")
    titles = [note["title"] for note in trilium.outline().values()]
    assert titles.count(ROOT_TITLE) == 1 and {"主机", "owl"} <= set(titles)
    assert "not configured now" in run("demo", "--remove", code=2).stderr

    real.run("demo", "--remove")
    assert trilium.outline() == before


def test_the_demo_says_so_when_it_has_no_trilium(run):
    assert "init" in run("demo", "--trilium", code=2).stderr
