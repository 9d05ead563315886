"""Rule shorthand, such as "6D H17 DAS LS": to and from the fields of `Rules`."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from bjmath.model.errors import InputError, quoted
from bjmath.model.presets import PRESETS

LONGEST = 1_000


def _words(*tokens: str) -> dict[str, str]:
    return {token: token for token in tokens}


# Each field's tokens and their values, in the order in which rules are written.
_CASINO: dict[str, dict[str, Any]] = {
    "decks": {"INF": None},
    "dealer": _words("H17", "S17", "LEVEL", "AHEAD"),
    "doubling": _words("DOA", "D9", "D10", "ND"),
    "double_after_split": {"DAS": True, "NDAS": False},
    "splits": {"SPLINF": None},
    "resplit_aces": {"RSA": True, "NRSA": False},
    "hit_split_aces": {"HSA": True, "NHSA": False},
    "double_split_aces": {"DSA": True, "NDSA": False},
    "split_play": _words("CDZ-", "CDP1"),
    "surrender": _words("NS", "LS", "ES", "ES10"),
    "hole_card": _words("PEEK", "OBO", "ENHC"),
    "blackjack_pays": {},
}
# These are written only where they differ from their first token.
_UNUSUAL: dict[str, dict[str, Any]] = {
    "charlie": {"NOCHARLIE": None},
    "aces": _words("ACE1/11", "ACE1", "ACE11"),
    "ties": _words("TIEPUSH", "TIELOSE", "TIEWIN"),
    "wins_at_once": _words("NOWIN", "WINBJ", "WIN21"),
    "must_stand_on_21": {"HIT21": False, "STAND21": True},
    "player_blackjack": _words("PBJ", "PBJ21"),
    "dealer_blackjack": _words("DBJ", "DBJ21"),
    "double_any_cards": {"NDAN": False, "DAN": True},
    "surrender_any_cards": {"NSAN": False, "SAN": True},
}
_TOPICS = _CASINO | _UNUSUAL
_MEANINGS = {
    token: (field, value) for field, tokens in _TOPICS.items() for token, value in tokens.items()
}
_NUMBERED = {"decks": "{}D", "splits": "SPL{}", "charlie": "CHARLIE{}"}

_ALIASES = {
    "SD": "1D",
    "INFINITE": "INF",
    "DA2": "DOA",
    "D9-11": "D9",
    "D10-11": "D10",
    "DS": "DAS",
    "NDS": "NDAS",
    "NODAS": "NDAS",
    "CDZ": "CDZ-",
    "NLS": "NS",
    "NSR": "NS",
    "LSR": "LS",
    "ESR": "ES",
}
_PHRASES = {
    r"single[\s-]*deck": "1D",
    r"double[\s-]*deck": "2D",
    r"infinite[\s-]*decks?": "INF",
    r"BJ\s+(\d+[:/]\d+)": r"\1",
} | {name.replace("-", r"\s+"): name for name in PRESETS if "-" in name}
_AMBIGUOUS = {
    "DA": "DOA (double on any two cards) or DAS (double after a split)",
    "DD": "2D (double deck) or DOA (double down on any two cards)",
    "NHC": "ENHC (a blackjack takes every bet) or OBO (the original bet only)",
    "SURRENDER": "LS (late) or ES (early)",
}


def read(text: str) -> dict[str, Any]:
    """The fields that `text` sets. Tokens override a preset, but may not contradict each other."""
    if not isinstance(text, str):
        raise InputError(f"rules must be shorthand such as '6D H17' or a Rules, not {quoted(text)}")
    if len(text) > LONGEST:
        raise InputError(f"the rules are over {LONGEST:,} characters long")
    joined = re.sub(r"(?i)(\d)[\s-]*decks?\b", r"\1D", text)
    joined = re.sub(r"(?i)(\d)\s*(?::|to)\s*(\d)", r"\1:\2", joined)
    for pattern, token in _PHRASES.items():
        joined = re.sub(rf"(?i)(?<![^\s,]){pattern}(?![^\s,])", token, joined)
    words = re.findall(r"[^\s,]+", joined)
    presets = sorted({word.lower() for word in words} & PRESETS.keys())
    if len(presets) > 1:
        raise InputError(f"{' and '.join(presets)} are both presets: keep one")
    base = read(PRESETS[presets[0]].shorthand) if presets else {}
    return base | _read_tokens([word.upper() for word in words if word.lower() not in PRESETS])


def _read_tokens(tokens: list[str]) -> dict[str, Any]:
    late = {token for token in tokens if _ALIASES.get(token, token) == "LS"}
    early = {token for token in tokens if _ALIASES.get(token, token) in ("ES", "ES10")}
    # Two pairs within the surrender topic agree: ES10 with LS, and early surrender with NLS.
    late_against_ace = bool(late) and early == {"ES10"}
    agreeing = late if late_against_ace else {"NLS"} if early else set()

    values: dict[str, Any] = {}
    set_by: dict[str, str] = {}
    for token in tokens:
        if token not in agreeing:
            field, value = _meaning(token)
            if values.setdefault(field, value) != value:
                raise InputError(f"{set_by[field]} and {token} contradict each other: keep one")
            set_by[field] = token
    return values | ({"surrender": "ES10 LS"} if late_against_ace else {})


def _meaning(token: str) -> tuple[str, Any]:
    token = _ALIASES.get(token, token)
    if token in _MEANINGS:
        return _MEANINGS[token]
    for field, pattern in _NUMBERED.items():
        if match := re.fullmatch(pattern.format(r"(-?\d+)"), token):
            return field, int(match[1])
    if match := re.fullmatch(r"(?:BJ)?(?:(\d*\.\d+)|(\d+(?:\.\d+)?)[:/](\d+))", token):
        stake = int(match[3] or 1)
        if stake == 0:
            raise InputError(f"the blackjack payout {token} divides by zero: write one like 3:2")
        return "blackjack_pays", Fraction(match[1] or match[2]) / stake
    raise InputError(_complaint(token))


def _complaint(token: str) -> str:
    if match := re.fullmatch(r"R?SP([1-9]\d?)", token):
        n = int(match[1])
        return f"{token} reads two ways: write SPL{n} ({n} splits) or SPL{n - 1} ({n} hands)"
    if re.fullmatch(r"\d{1,3}", token):
        return f"{token} reads two ways: write {token}D (decks) or {token}:1 (blackjack payout)"
    if match := re.fullmatch(r"D(\d{1,3})", token):
        return f"unknown rule {quoted(token)}: did you mean {match[1]}D (decks), D9 or D10?"
    if token in _AMBIGUOUS:
        return f"{token} reads two ways: write {_AMBIGUOUS[token]}"

    from difflib import get_close_matches

    known = [*_MEANINGS, "SPL3", "CHARLIE5", *map(str.upper, PRESETS)]
    same_letters = [name for name in known if sorted(name) == sorted(token)]
    close = same_letters or get_close_matches(token, known, n=1, cutoff=0.5)
    if not close:
        return f"unknown rule {quoted(token)}: rules look like '6D H17 DAS LS 3:2'"
    name = close[0].lower() if close[0].lower() in PRESETS else close[0]
    return f"unknown rule {quoted(token)}: did you mean {name}?"


def format_rules(values: Mapping[str, Any]) -> str:
    """Shorthand that spells out every casino rule in `values`, and any unusual one."""
    tokens = {field: _token(field, values[field]) for field in _TOPICS if field in values}
    usual = {next(iter(topic)) for topic in _UNUSUAL.values()}
    return " ".join(token for token in tokens.values() if token not in usual)


def _token(field: str, value: Any) -> str:
    if field == "blackjack_pays":
        return f"{value.numerator}:{value.denominator}"
    if field in _NUMBERED and value is not None:
        return _NUMBERED[field].format(value)
    return next((token for token, meant in _TOPICS[field].items() if meant == value), value)
