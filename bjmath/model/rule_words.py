"""Describes every rule in plain words, in one table.

The table gives the list of rules on a report's page, the changes that `bjmath effects` tries, and
the short name of a game. A new token of the shorthand needs one row in `RULE_WORDS`.
"""

import re
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from bjmath.model import shorthand
from bjmath.model.bonuses import ANY_SUITS, ONE_SUIT, bonuses_of
from bjmath.model.rules import Rules

DECKS, SPLIT_PLAY = "Decks", "Playing a split hand"

RulesTest = Callable[[Rules], bool]


def _always(rules: Rules) -> bool:
    return True


def _never(rules: Rules) -> bool:
    return False


def _can_split(rules: Rules) -> bool:
    return rules.splits != 0


def _can_resplit(rules: Rules) -> bool:
    return rules.splits not in (0, 1)


def _can_split_aces(rules: Rules) -> bool:
    return _can_split(rules) and rules.aces != "ACE11"


def _can_split_and_double(rules: Rules) -> bool:
    return _can_split(rules) and rules.doubling != "ND"


def _has_blackjacks(rules: Rules) -> bool:
    return rules.aces != "ACE1"


def _hides_a_card(rules: Rules) -> bool:
    return not rules.exposed


def _has_bonus_for_splits(rules: Rules) -> bool:
    return _can_split(rules) and not all(bonus.for_blackjack for bonus in rules.bonuses)


def _is_home_game(rules: Rules) -> bool:
    """Whether the game has neither doubles nor splits, or has a rule that only home games have."""
    hit_or_stand = not _can_split(rules) and rules.doubling == "ND"
    return hit_or_stand or any(words.tried is _is_home_game for words in words_in_force(rules))


def _is_variant(rules: Rules) -> bool:
    """Whether the game has a rule of the casino's variants, such as Spanish 21."""
    another_game = rules.spanish or rules.exposed or rules.switch or bool(rules.bonuses)
    return another_game or any(words.tried is _is_variant for words in words_in_force(rules))


class RuleWords(NamedTuple):
    """The words for one token of the shorthand, and where they are used."""

    token: str
    topic: str
    """The heading that the rule is listed under. Rules may share one."""
    sentence: str
    """A description that stands alone, such as "Dealer hits soft 17"."""
    phrase: str | Callable[[Rules], str] | None = None
    """Shorter words to follow the topic, such as "hits soft 17". None uses the sentence, and ""
    leaves the rule off the list of a game's rules."""
    shown: RulesTest = _always
    """The games in which the rule means anything, and so is described."""
    tried: RulesTest = _always
    """The games in which `bjmath effects` tries a change to this rule."""
    in_name: bool = True
    """False for a rule so usual that a game's short name leaves it out."""
    order: int = 0
    """Within a topic, phrases come in this order, and then in the order of the shorthand."""


def _spelled(number: int) -> str:
    names = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
    return names[number] if number < len(names) else str(number)


def _decks(decks: int) -> RuleWords:
    sentence = f"{_spelled(decks).capitalize()} deck{'s' * (decks > 1)}"
    return RuleWords(f"{decks}D", DECKS, sentence, "")


def _splits(splits: int) -> RuleWords:
    sentence = "Split once" if splits == 1 else f"Split to {_spelled(splits + 1)} hands"
    phrase = f"up to {splits + 1} hands"
    return RuleWords(f"SPL{splits}", "Splitting", sentence, phrase, in_name=splits != 3)


def _payout(ratio: str) -> RuleWords:
    sentence, phrase = f"Blackjack pays {ratio}", f"pays {ratio.replace(':', ' to ')}"
    return RuleWords(
        ratio, "Blackjack", sentence, phrase, tried=_has_blackjacks, in_name=ratio != "3:2"
    )


def _charlie(cards: int) -> RuleWords:
    sentence = f"{_spelled(cards).capitalize()} cards unbusted win"
    return RuleWords(f"CHARLIE{cards}", "Charlie", sentence, f"{cards} cards unbusted win")


def _bonus(token: str) -> RuleWords:
    ((hand, suits, pays),) = bonuses_of(token) or ()
    name = "-".join(hand)
    if hand == "BJ" or hand.endswith("CARDS"):
        name = "blackjack" if hand == "BJ" else f"21 of {hand.removesuffix('CARDS')} or more cards"
    in_suit = {ANY_SUITS: "", ONE_SUIT: " in one suit"}.get(suits, f" in {suits.lower()}")
    return RuleWords(
        token, "Bonuses", f"A {name}{in_suit} pays {pays.numerator}:{pays.denominator}"
    )


def _variant_rule(token: str, topic: str, sentence: str, phrase: str | None = None) -> RuleWords:
    """A rule of the casino's variants, so that only those games try a change to it."""
    return RuleWords(token, topic, sentence, phrase, tried=_is_variant, order=2)


def _game_rule(token: str, topic: str, sentence: str) -> RuleWords:
    """A rule that makes another game, so that no game tries a change to it."""
    return RuleWords(token, topic, sentence, tried=_never, order=2)


def _no_hole_card(rules: Rules) -> str:
    return "no peek; a blackjack takes every bet" if rules.dealer_blackjack == "DBJ" else "no peek"


def _home_rule(token: str, topic: str, sentence: str, phrase: str) -> RuleWords:
    """A rule that casinos do not vary, so that only home games try a change to it."""
    return RuleWords(token, topic, sentence, phrase, tried=_is_home_game)


_AS_UNSPLIT = "A split hand makes the choice that the same cards would make unsplit"

# Topics are listed, and changes are tried, in this order. For a token that holds a number, the
# table has the values that are worth trying, and `words_for` describes any other.
# fmt: off
RULE_WORDS = (
    *map(_decks, (1, 2, 4, 6, 8)),
    RuleWords("INF", DECKS, "An infinite deck", ""),

    RuleWords("H17", "Dealer", "Dealer hits soft 17", "hits soft 17"),
    RuleWords("S17", "Dealer", "Dealer stands on soft 17", "stands on soft 17"),
    _variant_rule("PUSH22", "Dealer", "Dealer's 22 pushes", "pushes with 22"),
    _variant_rule("NOPUSH22", "Dealer", "Dealer's 22 is a bust"),

    RuleWords("DOA", "Doubling", "Double on any two cards", "on any two cards", in_name=False),
    RuleWords("D9", "Doubling", "Double on hard 9 to 11 only", "on hard 9 to 11"),
    RuleWords("D10", "Doubling", "Double on hard 10 or 11 only", "on hard 10 and 11"),
    RuleWords("ND", "Doubling", "No doubling", "not allowed"),
    RuleWords("DAS", "Doubling", "Double after a split", "also after a split",
              shown=_can_split_and_double, tried=_can_split_and_double, order=1),
    RuleWords("NDAS", "Doubling", "No doubling after a split", "not after a split",
              shown=_can_split_and_double, tried=_can_split_and_double, order=1),
    _variant_rule("DAN", "Doubling", "Double on any number of cards", "also on 3 or more cards"),
    _variant_rule("NDAN", "Doubling", "Double on two cards only"),
    _variant_rule("FREEDOUBLE", "Doubling", "Free doubles on hard 9 to 11", "free on hard 9 to 11"),
    _variant_rule("NOFREEDOUBLE", "Doubling", "No free doubles"),
    _variant_rule("RD0", "After a double", "No redoubling"),
    _variant_rule("RD1", "After a double", "Redouble once"),
    _variant_rule("RD2", "After a double", "Redouble up to twice"),
    _variant_rule("RESCUE", "After a double", "Rescue half of a doubled bet"),
    _variant_rule("NORESCUE", "After a double", "No rescue after a double"),

    RuleWords("SPL0", "Splitting", "No splitting", "not allowed"),
    *map(_splits, (1, 2, 3)),
    RuleWords("SPLINF", "Splitting", "Split without limit", "without limit", tried=_never),
    _variant_rule("FREESPLIT", "Splitting", "Free splits, except of tens", "free except for tens"),
    _variant_rule("NOFREESPLIT", "Splitting", "No free splits"),

    RuleWords("RSA", "Split aces", "Resplit aces", "may resplit",
              shown=_can_split_aces, tried=_can_resplit, order=1),
    RuleWords("NRSA", "Split aces", "No resplitting aces", "no resplit",
              shown=_can_split_aces, tried=_can_resplit, in_name=False, order=1),
    RuleWords("HSA", "Split aces", "Hit split aces", "may hit", shown=_can_split_aces),
    RuleWords("NHSA", "Split aces", "No hitting split aces", "one card each",
              shown=_can_split_aces, in_name=False),
    RuleWords("DSA", "Split aces", "Double split aces", "may double", shown=_can_split_aces),
    RuleWords("NDSA", "Split aces", "No doubling split aces", "",
              shown=_can_split_aces, in_name=False),

    RuleWords("CDZ-", SPLIT_PLAY, _AS_UNSPLIT, "", shown=_can_split, tried=_never, in_name=False),
    RuleWords("CDP1", SPLIT_PLAY, f"{_AS_UNSPLIT}, with one more pair card out of the shoe", "",
              shown=_can_split, tried=_never),

    RuleWords("NS", "Surrender", "No surrender", "not allowed", in_name=False),
    RuleWords("LS", "Surrender", "Late surrender", "late"),
    RuleWords("ES10", "Surrender", "Early surrender, except against an ace",
              "early, but not against an ace"),
    RuleWords("ES10 LS", "Surrender", "Early surrender, but late against an ace",
              "early, but late against an ace"),
    RuleWords("ES", "Surrender", "Early surrender", "early"),
    _variant_rule("SAN", "Surrender", "Surrender on any number of cards", "on any number of cards"),
    _variant_rule("NSAN", "Surrender", "Surrender on two cards only"),

    RuleWords("PEEK", "Hole card", "Dealer peeks for blackjack", "the dealer peeks for blackjack",
              shown=_hides_a_card, tried=_has_blackjacks, in_name=False),
    RuleWords("OBO", "Hole card", "No peek, only the original bet is lost",
              "no peek; a blackjack takes the original bet only", tried=_has_blackjacks),
    RuleWords("ENHC", "Hole card", "No peek, every bet is lost", _no_hole_card,
              tried=_has_blackjacks),
    _variant_rule("OBBO", "Hole card", "No peek, busted and original bets are lost",
                  "no peek; a blackjack takes busted bets, and one original bet from other hands"),
    _game_rule("EXPOSED", "Dealer's cards", "Both of the dealer's cards are face up"),
    _game_rule("NOEXPOSED", "Dealer's cards", "One of the dealer's cards is face down"),

    *map(_payout, ("2:1", "3:2", "6:5", "1:1")),
    _variant_rule("BONUS21", "Bonuses", "Spanish 21's bonuses",
                  "a 21 of 5, 6, or 7 or more cards pays 3:2, 2:1 or 3:1; 6-7-8 and 7-7-7 pay 3:2, "
                  "2:1 in one suit and 3:1 in spades"),
    _variant_rule("NOBONUS", "Bonuses", "No bonuses"),
    RuleWords("BAS", "Bonuses", "Bonuses after a split", tried=_has_bonus_for_splits, order=2),
    RuleWords("NBAS", "Bonuses", "No bonus after a split", "none after a split",
              tried=_has_bonus_for_splits, order=2),
    _game_rule("SPANISH", "Cards", "Spanish decks, with no ten-spots"),
    _game_rule("NOSPANISH", "Cards", "Decks of 52 cards"),
    _game_rule("SWITCH", "Switching", "Two hands may swap their second cards"),
    _game_rule("NOSWITCH", "Switching", "One hand"),

    RuleWords("NOCHARLIE", "Charlie", "No win for a number of cards"),
    *map(_charlie, (5, 6, 7)),

    RuleWords("NOCSM", "Shuffling", "No continuous shuffler", tried=_never),
    RuleWords("CSM", "Shuffling", "A continuous shuffler", tried=_never),

    _home_rule("LEVEL", "Dealer", "Dealer draws until level with the player",
               "draws until level with the player"),
    _home_rule("AHEAD", "Dealer", "Dealer draws until ahead of the player",
               "draws until ahead of the player"),
    _home_rule("ACE1/11", "Aces", "Aces count 1 or 11", "count 1 or 11"),
    _home_rule("ACE1", "Aces", "Aces count 1", "count 1"),
    _home_rule("ACE11", "Aces", "Aces count 11", "count 11"),
    _home_rule("TIEPUSH", "Ties", "Ties push", "push"),
    _home_rule("TIELOSE", "Ties", "Ties go to the dealer", "lose"),
    _home_rule("TIEWIN", "Ties", "Ties go to the player", "win"),
    _home_rule("NOWIN", "Wins at once", "No hand wins at once", "no hand"),
    _home_rule("WINBJ", "Wins at once", "A blackjack wins at once", "a blackjack"),
    _home_rule("WIN21", "Wins at once", "Any 21 wins at once", "any 21"),
    _home_rule("HIT21", "A drawn 21", "A drawn 21 may hit", "may hit"),
    _home_rule("STAND21", "A drawn 21", "A drawn 21 must stand", "must stand"),
    _home_rule("PBJ", "Player's blackjack", "Player's blackjack beats a drawn 21",
               "beats a drawn 21"),
    _home_rule("PBJ21", "Player's blackjack", "Player's blackjack is a plain 21",
               "ranks as a plain 21"),
    _home_rule("DBJ", "Dealer's blackjack", "Dealer's blackjack beats a drawn 21",
               "beats a drawn 21"),
    _home_rule("DBJ21", "Dealer's blackjack", "Dealer's blackjack is a plain 21",
               "ranks as a plain 21"),
)
# fmt: on

_BY_TOKEN = {words.token: words for words in RULE_WORDS}
_TOPICS = list(dict.fromkeys(words.topic for words in RULE_WORDS))
_NUMBERED = {"decks": _decks, "splits": _splits, "charlie": _charlie}
# "ES10 LS" is one rule, so tokens that hold a space are matched first.
_TOKEN = re.compile("|".join([*(token for token in _BY_TOKEN if " " in token), r"\S+"]))


def words_for(token: str) -> RuleWords:
    """The words for a token, spelled as `str(rules)` writes it."""
    if token in _BY_TOKEN:
        return _BY_TOKEN[token]
    ((field, value),) = shorthand.read(token).items()
    if field == "blackjack_pays":
        return _payout(token)
    if field == "bonuses":
        return _bonus(token)
    if field not in _NUMBERED:
        raise LookupError(f"the token {token} needs a row in RULE_WORDS")
    return _NUMBERED[field](value)


def words_in_shorthand(text: str) -> list[RuleWords]:
    """The words for each token of shorthand that bjmath wrote, in the same order."""
    return [words_for(token) for token in _TOKEN.findall(text)]


def words_in_force(rules: Rules) -> list[RuleWords]:
    """The words for each token of `str(rules)` that means anything in this game."""
    return [words for words in words_in_shorthand(str(rules)) if words.shown(rules)]


def rules_in_words(rules: Rules) -> dict[str, str]:
    """What the rules say on each topic but the decks, such as {"Surrender": "Late"}."""
    phrases: dict[str, list[str]] = {topic: [] for topic in _TOPICS}
    for words in sorted(words_in_force(rules), key=lambda words: words.order):
        if phrase := _phrase(words, rules):
            phrases[words.topic].append(phrase)
    lines = {topic: ", ".join(parts) for topic, parts in phrases.items() if parts}
    return {topic: line[0].upper() + line[1:] for topic, line in lines.items()}


def describe_games(games: Sequence[Rules]) -> str:
    """In words, the topics on which some games agree, and then each token that only some have."""
    first, *others = map(rules_in_words, games)
    parts = [
        f"{topic}: {line}."
        for topic, line in first.items()
        if all(each.get(topic) == line for each in others)
    ]
    in_force = list(map(words_in_force, games))
    sentences = {
        words.token: words.sentence
        for words in chain.from_iterable(in_force)
        if words.topic != DECKS
        and not all(words.token in (each.token for each in game) for game in in_force)
    }
    parts += [f"{token}: {text}." for token, text in sentences.items()]
    return " ".join(parts)


def _phrase(words: RuleWords, rules: Rules) -> str:
    if words.phrase is None:
        return words.sentence[0].lower() + words.sentence[1:]
    return words.phrase(rules) if callable(words.phrase) else words.phrase
