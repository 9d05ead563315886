"""Rule shorthand, such as "6D H17 DAS LS": to and from the fields of `Rules`."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from bjmath.model.bonuses import (
    bonuses_of,
    with_tokens,
)
from bjmath.model.errors import InputError, quoted
from bjmath.model.frozen import FrozenMap
from bjmath.model.rules import wordings
from bjmath.model.rules.declared import RULES, RuleFields
from bjmath.model.rules.hole_groups import HOLE_TOKEN, hole_groups
from bjmath.model.rules.pay_lines import PAY_LINE, checked_pay_lines
from bjmath.model.rules.phrases import PENETRATION, Unsettled
from bjmath.model.rules.presets import PRESETS
from bjmath.model.rules.tokens import Rule, Token

LONGEST = 3_000
_BULLET = r"\s*(?:[-*+>\u2013\u2014\u2022\u25aa\u25cf\u00b7\u2713\u2714]+|\d{1,2}[.)])\s+"


_MEANINGS = {
    token.text: (field, token.meaning) for field, rule in RULES.items() for token in rule.tokens
}
_ALIASES = {
    "SD": "1D",
    "INFINITE": "INF",
    "DA2": "DOA",
    "BB+1": "BB1",
    "D8-11": "D8",
    "D9-11": "D9",
    "D10-11": "D10",
    "DS": "DAS",
    "NDS": "NDAS",
    "NODAS": "NDAS",
    "NOLS": "NS",
    "NORSA": "NRSA",
    "NOHSA": "NHSA",
    "NODSA": "NDSA",
    "NOSURRENDER": "NS",
    "CDZ": "CDZ-",
    "NLS": "NS",
    "NSR": "NS",
    "LSR": "LS",
    "ESR": "ES",
}
_ADVICE = ": rules look like '6D H17 DAS LS 3:2'"
_NAMED_IN_PROSE = r"[1-8]D|[HS]17|N?DAS|DOA|N?RSA|N?LS|NS|ES10|ENHC|OBO|6:5|3:2|BJ\d:\d"
_AMBIGUOUS = {
    "DA": "DOA (double on any two cards) or DAS (double after a split)",
    "DD": "2D (double deck) or DOA (double down on any two cards)",
}


def read(text: str, earlier: Mapping[str, Any] = FrozenMap()) -> dict[str, Any]:
    """The fields that `text` sets. Tokens override a preset, but may not contradict each other.

    A bonus or a pay line adds to those of the preset, or else to those of the `earlier` fields.
    A new pay line comes first.
    """
    if not isinstance(text, str):
        raise InputError(f"rules must be shorthand such as '6D H17' or a Rules, not {quoted(text)}")
    if len(text) > LONGEST:
        raise InputError(f"the rules are over {LONGEST:,} characters long")
    lines, holes = checked_pay_lines(re.findall(PAY_LINE, text)), re.findall(HOLE_TOKEN, text)
    text = re.sub(HOLE_TOKEN, ",", re.sub(PAY_LINE, ",", text))
    words = re.findall(r"[^\s,]+", text)
    unsettled: dict[str, Unsettled] = {}
    if not all(map(_is_known, words)):
        words, unsettled = _from_wording(text)
    presets = _presets_among(words)
    if len(presets) > 1:
        raise InputError(f"{' and '.join(presets)} are both presets: keep one")
    values = read(PRESETS[presets[0]].shorthand) if presets else {}
    tokens = [word.upper() for word in words if word.lower() not in presets]
    if of_bonuses := [token for token in tokens if bonuses_of(token) is not None]:
        values["bonuses"] = with_tokens({**earlier, **values}.get("bonuses", ()), of_bonuses)
    values |= _read_tokens([token for token in tokens if token not in of_bonuses])
    if lines:
        values["pay_lines"] = lines + {**earlier, **values}.get("pay_lines", ())
    if len(groups := set(map(hole_groups, holes))) > 1:
        raise InputError(f"{' and '.join(holes)} contradict each other: keep one")
    if groups:
        values["hole_groups"] = groups.pop()
    for phrase, (fits, choices, problem, also) in unsettled.items():
        # Where aces are given the usual limit on splits, it need not be said of other pairs.
        named = format_rules(({"splits": 3} if also else {}) | values).split()
        if not any(re.fullmatch(fits, token) for token in named):
            raise InputError(f"{quoted(phrase)} {problem}: write {choices}")
    return values


def read_game(text: str) -> dict[str, Any]:
    """As `read`, for a whole game. There SWITCH with no payout named is the preset."""
    values = read(text)
    if values.get("switch") and "blackjack_pays" not in values:
        return read("switch") | values
    return values


def _presets_among(words: list[str]) -> list[str]:
    """The presets that `words` name. In capitals, SWITCH is the token."""
    names = [word for word in words if word not in _MEANINGS]
    return sorted(set(map(str.lower, names)) & PRESETS.keys())


def _is_known(word: str) -> bool:
    return word.lower() in PRESETS or _meaning(word.upper()) is not None


def _from_wording(text: str) -> tuple[list[str], dict[str, Unsettled]]:
    """The tokens and presets that words stand for, and the phrases that leave a rule open.

    A list is read line by line, and one error names every line that is not understood.
    """
    words, faults = [], []
    unsettled: dict[str, Unsettled] = {}
    for number, line in enumerate(lines := text.splitlines(), 1):
        try:
            own_words, own_unsettled = _from_line(re.sub(f"^{_BULLET}", "", line).strip())
        except InputError as error:
            if len(lines) == 1:
                raise
            faults.append(f"line {number}, {quoted(line.strip())}: {error}".removesuffix(_ADVICE))
        else:
            words += own_words
            unsettled |= own_unsettled
    if faults:
        raise InputError("\n".join(faults))
    return words, unsettled


def _from_line(text: str) -> tuple[list[str], dict[str, Unsettled]]:
    if re.search(PENETRATION, text, re.IGNORECASE):
        raise _penetration_error(text)
    pieces = wordings.pieces_of(text)
    words = " ".join(each if isinstance(each, str) else each.also for _, each in pieces).split()
    if unknown := [word.upper() for word in words if not _is_known(word)]:
        raise InputError(_complaint(unknown, text))
    return words, {phrase: each for phrase, each in pieces if isinstance(each, Unsettled)}


def rules_among(text: str) -> tuple[dict[str, Any], str]:
    """The fields that a title or a remark names among its other words, and those other words."""
    fields: dict[str, Any] = {}
    others = []
    try:
        pieces = wordings.pieces_of(text[:300])
    except InputError:
        return fields, text
    for words, meaning in pieces:
        # In prose, a bare number, "level" or "no double" is seldom meant as a rule.
        is_rule = isinstance(meaning, str) and re.fullmatch(_NAMED_IN_PROSE, meaning.upper())
        if is_rule and (found := _meaning(str(meaning).upper())):
            fields[found[0]] = found[1]
        else:
            others.append(words)
    return fields, " ".join(others)


def _penetration_error(text: str) -> InputError:
    return InputError(
        f"{quoted(text)} gives a penetration, which is not a rule: use --penetration or "
        "--cut-card. Write decks as 6D, and a payout with a colon, as in 1:2"
    )


def _read_tokens(tokens: list[str]) -> dict[str, Any]:
    late = {token for token in tokens if _ALIASES.get(token, token) == "LS"}
    early = {token for token in tokens if _ALIASES.get(token, token) in ("ES", "ES10")}
    # Two pairs within the surrender topic agree: ES10 with LS, and early surrender with NLS.
    late_against_ace = bool(late) and early == {"ES10"}
    agreeing = late if late_against_ace else {"NLS", "NOLS"} if early else set()

    values: dict[str, Any] = {}
    set_by: dict[str, str] = {}
    for token in tokens:
        if token not in agreeing and (meaning := _meaning(token)):
            field, value = meaning
            if values.setdefault(field, value) != value:
                raise InputError(f"{set_by[field]} and {token} contradict each other: keep one")
            set_by[field] = token
    return values | ({"surrender": "ES10 LS"} if late_against_ace else {})


def _meaning(token: str) -> tuple[str, Any] | None:
    """The field that a token sets and its value, or None if it is not a token."""
    token = _ALIASES.get(token, token)
    if token in _MEANINGS:
        return _MEANINGS[token]
    if (bonuses := bonuses_of(token)) is not None:
        return "bonuses", bonuses
    for field, rule in RULES.items():
        if rule.pattern and (match := re.fullmatch(rule.pattern.format(r"(-?\d+)"), token)):
            return field, int(match[1])
    if match := re.fullmatch(r"(?:BJ)?(?:(\d*\.\d+)|(\d+(?:\.\d+)?)[:/](\d+))", token):
        stake = int(match[3] or 1)
        if stake == 0:
            raise InputError(f"the blackjack payout {token} divides by zero: write one like 3:2")
        payout = Fraction(match[1] or match[2]) / stake
        if 0 < payout < 1 and ":" not in token and not token.startswith("BJ"):
            raise _penetration_error(token)
        return "blackjack_pays", payout
    return None


def _complaint(unknown: list[str], text: str) -> str:
    """Why these words of `text` cannot be read. A word that no wording has is the likely cause."""
    strange = [word for word in unknown if word not in wordings.vocabulary()]
    token = next((word for word in strange if not word.isdigit()), unknown[0])
    if match := re.fullmatch(r"R?SP([1-9]\d?)", token):
        n = int(match[1])
        return f"{token} reads two ways: write SPL{n} ({n} splits) or SPL{n - 1} ({n} hands)"
    if re.fullmatch(r"\d{1,3}", token):
        return f"{token} reads two ways: write {token}D (decks) or {token}:1 (blackjack payout)"
    if match := re.fullmatch(r"D(\d{1,3})", token):
        return f"unknown rule {quoted(token)}: did you mean {match[1]}D (decks), or D8 to D11?"
    if token in _AMBIGUOUS:
        return f"{token} reads two ways: write {_AMBIGUOUS[token]}"
    if token.startswith("PAY") and token[3:] not in ("", "S", "OUT"):
        return f"cannot read the pay {quoted(token)}: write one like PAY678=2:1 or PAY[D22]=0"
    advice = _ADVICE
    if token not in strange:
        return f"cannot tell what {quoted(token.lower())} means in {quoted(text)}{advice}"
    long_words = sorted(word.lower() for word in wordings.vocabulary() if len(word) > 4)
    names = [*_MEANINGS, *PRESETS, *long_words]
    if meant := [name for name in names if _is_one_slip(token, name.upper())]:
        advice = f": did you mean {' or '.join(meant[:3])}?"
    return f"unknown rule {quoted(token)}{advice}"


def _is_one_slip(typed: str, name: str) -> bool:
    """Whether `typed` is `name` with a character added, dropped or changed, or two swapped."""
    same = next((n for n in range(len(typed)) if typed[n] != name[n : n + 1]), len(typed))
    rest, right = typed[same:], name[same:]
    swapped = rest[1::-1] + rest[2:]
    is_near = right in (rest[1:], swapped) or right[1:] in (rest, rest[1:])
    # Any two characters are one slip from some token.
    return is_near and min(len(typed), len(name)) > 2


def tokens_of(values: Mapping[str, Any]) -> list[tuple[Rule, Token]]:
    """The tokens that spell out every classic rule in `values`, and any other that is in force."""
    return [
        (rule, token)
        for field, rule in RULES.items()
        if field in values and (rule.is_classic or values[field] != getattr(RuleFields, field))
        for token in rule.tokens_of(values[field])
    ]


def format_rules(values: Mapping[str, Any]) -> str:
    """Those tokens as shorthand."""
    return " ".join(token.text for _, token in tokens_of(values))
