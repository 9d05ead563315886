"""A game's rules in plain words, and as the changes that are worth trying."""

from collections.abc import Iterator, Sequence
from itertools import chain

from bjmath.model.rules import Rules, shorthand
from bjmath.model.rules.declared import DECKS, RULES, TOPICS
from bjmath.model.rules.tokens import Family, Rule, Token

BY_TOPIC = dict(sorted(RULES.items(), key=lambda item: TOPICS.index(item[1].topic)))


def tokens_in_force(rules: Rules) -> list[tuple[Rule, Token]]:
    """Each token of `str(rules)` that means anything in this game, with its rule."""
    spelled = shorthand.tokens_of(vars(rules))
    return [
        (rule, token) for rule, token in spelled if rule.applies(rules) and token.applies(rules)
    ]


def sentences_on(topic: str, rules: Rules) -> list[str]:
    """What the rules say on one topic, in whole sentences."""
    return [token.sentence for rule, token in tokens_in_force(rules) if rule.topic == topic]


def rules_in_words(rules: Rules) -> dict[str, str]:
    """What the rules say on each topic but the decks, such as {"Surrender": "Late"}."""
    phrases: dict[str, list[str]] = {topic: [] for topic in TOPICS}
    for rule, token in tokens_in_force(rules):
        if phrase := _phrase(token, rules):
            phrases[rule.topic].append(phrase)
    lines = {topic: ", ".join(parts) for topic, parts in phrases.items() if parts}
    return {topic: line[0].upper() + line[1:] for topic, line in lines.items()}


def _phrase(token: Token, rules: Rules) -> str:
    if token.phrase is None:
        return token.sentence[0].lower() + token.sentence[1:]
    return token.phrase(rules) if callable(token.phrase) else token.phrase


def describe_games(games: Sequence[Rules]) -> str:
    """In words, the topics on which some games agree, and then each token that only some have."""
    first, *others = map(rules_in_words, games)
    parts = [
        f"{topic}: {line}."
        for topic, line in first.items()
        if all(each.get(topic) == line for each in others)
    ]
    in_force = [
        {token.text: token.sentence for rule, token in tokens_in_force(game) if rule.topic != DECKS}
        for game in games
    ]
    sentences = dict(chain.from_iterable(each.items() for each in in_force))
    differing = (text for text in sentences if not all(text in each for each in in_force))
    return " ".join([*parts, *(f"{text}: {sentences[text]}." for text in differing)])


def changes_to_try(rules: Rules) -> Iterator[tuple[Rule, Token]]:
    """The tokens of the families that the game belongs to."""
    families = {
        Family.CASINO,
        *(token.family or rule.family for rule, token in tokens_in_force(rules)),
    }
    if rules.spanish or rules.exposed or rules.switch:
        families.add(Family.VARIANT)
    if rules.splits == 0 and rules.doubling == "ND":
        families.add(Family.HOME)
    for rule in BY_TOPIC.values():
        for token in rule.tokens if rule.tried(rules) else ():
            if (token.family or rule.family) in families - {Family.NONE}:
                yield rule, token
