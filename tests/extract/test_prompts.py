from bridge.extract.prompts import description, extraction
from bridge.names import name_key, occurs
from bridge.ontology import load_ontology
from tests.support.stores import corpus


def test_the_users_mappings_reach_the_prompt_and_change_its_version(tmp_path):
    (tmp_path / "types.yaml").write_text("types: {sensor: {hint: 'a {measuring} device'}}")
    (tmp_path / "relations.yaml").write_text("relations: {measures: {}}")
    (tmp_path / "principles.yaml").write_text("principles: {rooms: {text: {en: Rooms are not entities.}}}")
    ours, theirs = extraction(load_ontology()), extraction(load_ontology(tmp_path))
    for line in ("- sensor: a {measuring} device", "- measures", "- Rooms are not entities."):
        assert line in theirs.system.splitlines()
    assert ours.version != theirs.version


def test_no_name_of_the_sample_is_in_a_prompt():
    prompts = name_key(extraction(load_ontology()).system + description("en").system)
    names = {entity["name"] for row in corpus() for entity in row["entities"]}
    assert [name for name in names if occurs(name_key(name), prompts)] == []
