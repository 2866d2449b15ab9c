"""A seeded bilingual homelab of any size, with hubs and about one entity for three facts."""

import random
from typing import NamedTuple

HUBS = {"vendor": ["Hetzner", "阿里云", "Cloudflare", "Vultr"], "base": ["PostgreSQL", "Redis", "MinIO"]}
_TYPES = {
    "host": "server",
    "app": "service",
    "domain": "domain",
    "address": "resource",
    "vendor": "company",
    "base": "service",
    "owner": "person",
}
_TEMPLATES = [
    ("{app} runs on {host} and listens on port {n}.", ["app runs_on host"]),
    ("{app}部署在{host}上，依赖{base}，工单{n}。", ["app runs_on host", "app depends_on base"]),
    (
        "{host}是{vendor}的服务器，公网IP {address}，订单{n}。",
        ["host hosted_by vendor", "host has_ip address"],
    ),
    (
        "域名{domain}解析到{host}，由{vendor}管理，记录{n}。",
        ["domain resolves_to host", "domain managed_by vendor"],
    ),
    (
        "{app} is served at {domain} and uses {base}, since build {n}.",
        ["app served_at domain", "app uses base"],
    ),
    ("{app}每天凌晨备份到{host}，保留{n}份。", ["app backs_up_to host"]),
    ("{owner}负责维护{app}，第{n}次交接。", ["app managed_by owner"]),
    ("The nightly backup of {host} took {n} seconds, mostly on {app}.", []),
]
_SURNAMES, _GIVEN = "赵钱孙李周吴郑冯陈褚卫蒋沈韩杨朱秦尤许何", "岚澈珩荻砚棠栩晏芷昭珂霁蘅翊湛琰舟禾川岫"


class Row(NamedTuple):
    text: str
    entities: dict[str, str]
    relations: list[list[str]]


def _word(number):
    """Distinct and pronounceable, so that names do not all share a prefix."""
    number, word = number * 7919 % 70**3, ""
    for _ in range(3):
        number, syllable = divmod(number, 70)
        word += "bdfgklmnprstvz"[syllable // 5] + "aeiou"[syllable % 5]
    return word


def generate(size, seed=1):
    chance, things = random.Random(seed), size * 2 // 5
    pools = HUBS | {
        "host": [f"{_word(n)[:4]}-{n}" for n in range(things // 8)],
        "app": [_word(n) for n in range(things * 2 // 5)],
        "domain": [f"{_word(n)}.example.org" for n in range(things // 5)],
        "address": [f"10.{n // 62500}.{n // 250 % 250}.{n % 250 + 1}" for n in range(things // 5)],
        "owner": [_SURNAMES[n % 20] + _GIVEN[n // 20 % 20] + _GIVEN[n // 400] for n in range(things // 15)],
    }

    def pick(role):
        pool = pools[role]
        skewed = role in ("host", "vendor", "base")
        return pool[int(len(pool) * chance.random() ** 3)] if skewed else chance.choice(pool)

    rows = []
    for number in range(size):
        template, edges = chance.choice(_TEMPLATES)
        names = {role: pick(role) for role in pools if f"{{{role}}}" in template}
        relations = [
            [names[source], relation, names[target]] for source, relation, target in map(str.split, edges)
        ]
        entities = {name: _TYPES[role] for role, name in names.items()}
        rows.append(Row(template.format(n=1000 + number, **names), entities, relations))
    return rows


def reading(row):
    return {
        "entities": [{"name": name, "type": kind} for name, kind in row.entities.items()],
        "relations": row.relations,
    }
