"""A cheap model at its worst: the right answer, buried in every kind of mistake."""

import random

from bridge.names import name_key, occurs
from bridge.redact import mask

_TYPES = {
    "server": ["host", "VPS", "machine", "服务器"],
    "service": ["application", "Service", "software", "服务"],
    "company": ["organization", "vendor", "provider"],
    "domain": ["website", "Domain", "域名"],
    "repo": ["repository"],
    "system": ["os", "operating system"],
    "device": ["hardware"],
    "tool": ["library", "cli"],
}
_SYNONYMS = {
    "runs_on": ["deployed_on", "installed on", "hosted_on", "RUNS_ON"],
    "has_ip": ["ip_address", "has_address"],
    "resolves_to": ["points_to", "pointsTo"],
    "backs_up_to": ["backed_up_to", "backup_to"],
    "depends_on": ["requires", "relies on"],
    "hosted_by": ["hosted_on", "provided_by"],
    "stores_in": ["stored_in"],
    "proxies_to": ["reverse_proxies", "forwards_to"],
}
_INVERSES = {
    "runs_on": "hosts",
    "hosted_by": "hosts",
    "managed_by": "manages",
    "uses": "used_by",
    "monitors": "monitored_by",
    "owns": "owned_by",
    "part_of": "contains",
    "depends_on": "required_by",
    "served_at": "serves",
}
INVENTED = ["Zorbulon", "phantom-9", "ghost.example.org", "192.0.2.251", "幻影主机", "Kubernetes Dashboard"]
_ANY_TYPE = ["service", "tool", "resource", "server", "project", "system", "unknown", "concept"]
_ANY_RELATION = ["uses", "runs_on", "related_to", "depends_on", "has", "stores_in"]


def sloppy_reader(rows, seed):
    readings = {mask(row["content"]): _reading(row, random.Random(f"{seed} {row['id']}")) for row in rows}
    return readings.get


def _reading(row, chance):
    entities, called = [], {}
    for entity in row["entities"]:
        name, aliases = entity["name"], entity.get("aliases", [])
        called[name] = chance.choice([name, *aliases])
        if aliases and chance.random() < 0.4:
            name, aliases = aliases[0], [name]
        kind = chance.choice([entity["type"], *_TYPES.get(entity["type"], [])])
        entities.append({"name": name, "type": kind, "aliases": aliases})

    def worded(source, relation, target):
        source, target = called.get(source, source), called.get(target, target)
        if relation in _INVERSES and chance.random() < 0.25:
            return [target, _INVERSES[relation], source]
        return [source, chance.choice([relation, *_SYNONYMS.get(relation, [])]), target]

    relations = [worded(*triple) for triple in row["relations"]]
    real = list(called.values())
    invented = [name for name in chance.sample(INVENTED, 1) if not occurs(name_key(name), row["content"])]
    for name in row.get("noise", []) + invented:
        entities.append({"name": name, "type": chance.choice(_ANY_TYPE)})
        if real and chance.random() < 0.25:
            ends = chance.sample([name, chance.choice(real)], 2)
            relations.append([ends[0], chance.choice(_ANY_RELATION), ends[1]])
    chance.shuffle(entities)
    ended = [worded(*triple) for triple in row.get("supersedes", [])]
    return {"entities": entities, "relations": relations, "ended": ended}


def noise_of(rows):
    """The keys that are noise somewhere, and nowhere an entity or a permitted name."""
    real = {
        name_key(name)
        for row in rows
        for entity in row["entities"]
        for name in (entity["name"], *entity.get("aliases", ()))
    }
    optional = {name_key(name) for row in rows for name in row.get("optional", ())}
    return {name_key(name) for row in rows for name in row.get("noise", ())} - real - optional
