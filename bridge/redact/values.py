"""How much a string looks like a secret, taken by itself."""

import re
from enum import IntEnum

Span = tuple[int, int]


class Look(IntEnum):
    INNOCENT = 0
    """Says where a secret is or what it is like: a path, a variable, `disabled`, `SHA-256`."""
    WORD = 1
    """`swordfish`, but also `Vaultwarden`."""
    ODD = 2
    """`hunter2`, but also `node1`."""
    STRONG = 3
    """`Tr0ub4dor&3`: nothing would be named so."""


_PLACEHOLDER = re.compile(
    r"\$\{[^}]*\}|\$\(.*|\$[A-Z_]+[0-9]?|%\w+%|\{\{.*|<[^>]*>|\[(?:redacted|hidden|masked)\].*"
    r"|[*x•.…]{3,}|\W{1,3}|!secret|os\.(?:environ|getenv).*|process\.env.*"
)
_PLACE = re.compile(
    r"(?:~|\.\.?|[A-Z]:)[/\\].*|/[a-z.][\w.-]*(?:/[\w.@-]*)*|\.[a-z]+|[a-z]+://.*|id_[a-z]+[\w.]*"
    r"|(?:[a-z0-9._+-]+@)?(?:[a-z0-9-]+\.)+(?:[a-z]{2}|com|net|org|dev|app|lan|local|home|internal|arpa|xyz|top"
    r"|info|cloud|site|tech|test|example)(?::\d+)?(?:/\S*)?"
    r"|[\w./-]+\.(?:env|ya?ml|toml|json|ini|conf|cfg|txt|pem|key|pub|crt|kdbx|gpg|age|db)"
    r"|\d{1,3}(?:\.\d{1,3}){3}(?:[:/]\d+)?"
)
_MEASURE = re.compile(
    r"\d{1,3}(?:[.,]\d+)*|\d+(?:\.\d+)?-?(?:[smhdkw]|ms|min|[kmg]b|bits?|days?|hours?|chars?|characters?|digits?)"
    r"|(?:19|20)\d\d[-/.]\d\d?(?:[-/.]\d\d?)?|v\d+(?:\.\d+)*",
    re.IGNORECASE,
)
_TERM = re.compile(
    r"(?:aes|sha|rsa|[ehr]s|ed|x|curve|ecdsa|hmac|md|argon|pbkdf|chacha|base|utf|wpa|oauth|auth|fido|pkcs|tls|luks)"
    r"[-#]?(?:\d{1,3}|[1-4]0\d\d|25519)?(?:id)?(?:-(?:gcm|cbc|psk|sae|personal|enterprise|sha\d+|poly1305))?"
    r"|[bs]crypt|1password|bitwarden|vaultwarden|keepass(?:xc)?|lastpass|yubikey|[2m]fa|totp|jwt|bearer|basic"
    r"|ssh|gpg|pgp|sso|ldap|oidc|n/a|(?:read|write)-(?:only|write)|(?:one|single)-(?:time|use)|per-[a-z]+"
    r"|[a-z]+-(?:[a-z]+ed|only|less|free|sensitive|specific|wide)"
    r"|true|false|yes|no|on|off|none|null|nil|empty|blank|unset|set|default|same|different|unique|random|weak"
    r"|strong|long|short|simple|complex|wrong|right|correct|incorrect|valid|invalid|old|new|gone|lost|safe|secure"
    r"|insecure|private|public|optional|mandatory|necessary|unknown|forgotten|hidden|stolen|kept|known|stale|ok"
    r"|fine|good|bad|here|there|elsewhere|below|above|temporary|permanent|static|dynamic|identical|important"
    r"|sensitive|confidential|ready|active|live|dead|due|broken|local|offline|manual|automatic|enough|tbd|todo"
    r"|[a-z]{2,}(?:[^e]ed|ing|ly|[ai]ble|less)",
    re.IGNORECASE,
)
_VARIABLE = re.compile(r"[A-Z]+(?:_[A-Z0-9]+)*_(?:PASS(?:WORD)?|PWD|TOKEN|KEY|SECRET|FILE)")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_MARK = re.compile(r"[!#$%&*+=?@^~]")
_PLAIN = re.compile(r"[A-Za-z][a-z]*|[A-Z]+")


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(value))


def look_of(value: str) -> Look:
    if not value or any(shape.fullmatch(value) for shape in (_PLACEHOLDER, _PLACE, _MEASURE, _TERM, _VARIABLE)):
        return Look.INNOCENT
    if _PLAIN.fullmatch(value):
        return Look.WORD
    pieces = _PIECE.findall(value)
    numbers = sum(piece.isdigit() for piece in pieces)
    lettered = numbers < len(pieces)
    mixed_case = value not in (value.lower(), value.upper())
    if len(value) >= 8 and lettered and (_MARK.search(value) or (numbers and mixed_case) or numbers > 2):
        return Look.STRONG
    return Look.STRONG if len(value) >= 20 and (numbers or mixed_case) else Look.ODD


def is_random(value: str) -> bool:
    """Whether case and digits change as often as in generated text, and unlike in a name or a hex digest."""
    if value in (value.lower(), value.upper()):
        return False
    pieces = _PIECE.findall(value)
    wordy = sum(len(piece) for piece in pieces if len(piece) > 3 and piece[1:].islower())
    return len(pieces) * 3 > len(value) and wordy * 2 < len(value)
