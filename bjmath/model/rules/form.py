"""A game's rules as a form, in which any choice can be made."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from bjmath.model.errors import InputError, quoted
from bjmath.model.rules import Rules, shorthand
from bjmath.model.rules.declared import RULES
from bjmath.model.rules.describing import BY_TOPIC


class RuleChoice(NamedTuple):
    """The values that a form offers for one field."""

    field: str
    topic: str
    options: dict[str, str]
    """The sentence for each token."""
    chosen: str
    is_classic: bool


def rule_choices(rules: Rules) -> Iterator[RuleChoice]:
    """A choice for each field. A value that is not among the usual ones, such as 3D, is added."""
    for field, rule in BY_TOPIC.items():
        own = rule.tokens_of(getattr(rules, field))
        chosen = " ".join(token.text for token in own)
        options = {token.text: token.sentence for token in rule.tokens}
        options[chosen] = "; ".join(token.sentence for token in own)
        yield RuleChoice(field, rule.topic, options, chosen, rule.is_classic)


def with_choice(rules: Rules, field: str, text: str) -> Rules:
    """The rules with the token `text` chosen for a field. Those that clash with it give way."""
    listed = {token.text: token.meaning for token in RULES[field].tokens} if field in RULES else {}
    chosen = {field: listed[text]} if text in listed else shorthand.read(text)
    if list(chosen) != [field]:
        raise InputError(f"{quoted(text)} is not a choice for {quoted(field)}")
    starts = (_if_legal(needed | chosen) for needed in _nearest_changes(rules))
    found = next(filter(None, starts), None) or Rules(**chosen)
    # A rule may need another that comes back after it, as SAN needs LS.
    for name in [name for name in RULES if name != field] * 3:
        found = _if_legal(vars(found) | {name: getattr(rules, name)}) or found
    return found


def _nearest_changes(rules: Rules) -> list[dict[str, Any]]:
    """No change, and then each value of each field, the nearest to the game's own first."""
    by_distance = []
    for name, rule in RULES.items():
        values, own = [token.meaning for token in rule.tokens], getattr(rules, name)
        at = values.index(own) if own in values else len(values)
        by_distance += [(abs(place - at), {name: value}) for place, value in enumerate(values)]
    return [{}, *(change for _, change in sorted(by_distance, key=lambda each: each[0]))]


def _if_legal(values: dict[str, Any]) -> Rules | None:
    with suppress(InputError):
        return Rules(**{name: values[name] for name in RULES if name in values})
    return None
