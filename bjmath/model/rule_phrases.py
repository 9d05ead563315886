"""Rules as placards, forums and calculators word them, and the shorthand that each wording means.

This is data for `rule_text`. A wording is a regular expression that ignores case. A space in it
stands for any gap between words: spaces, hyphens, a colon or an equals sign. Its groups fill the
`{}` of its meaning, with number words turned into digits.

A word that could change a rule's meaning, such as "not", "only", "except" or "aces", is never
skipped: outside a whole wording it has the text refused.
"""

from typing import NamedTuple

from bjmath.model.presets import PRESETS


class Unsettled(NamedTuple):
    """The meaning of words that fit several rules. Other words must say which."""

    fits: str
    """A regular expression for the tokens that settle it."""
    choices: str


Meaning = str | Unsettled


class Option(NamedTuple):
    """A rule that is either granted ("DAS allowed") or denied ("no DAS", "DAS: no")."""

    granted: Meaning
    denied: Meaning
    wordings: tuple[str, ...]
    is_dealers: bool = False


NUMBER_WORDS = {"single": 1, "once": 1, "double": 2, "twice": 2} | {
    word: number
    for number, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1
    )
}

# What may stand before and after an option's wording.
THE_DEALER = "(?:the )?dealer"
THE_PLAYER = "(?:the )?(?:players?|you)"
_ALLOWED = "(?:allowed|permitted|offered|available)"
DENIED_BEFORE = (
    rf"(?:(?:is |are )?not {_ALLOWED} to|(?:does|do|may|can|must|will) not|cannot"
    r"|(?:doesn|don|can|won)'?t|never|no|non|not|without|w/o)"
)
GRANTED_BEFORE = f"(?:may|can|does|will|always|(?:is |are )?{_ALLOWED} to)"
DENIED_AFTER = (
    rf"(?:(?:is |are )?(?:not {_ALLOWED}|disallowed|forbidden|prohibited|unavailable)"
    rf"|(?:isn|aren)'?t {_ALLOWED}|false|disabled)(?! to\b|\s*:)"
)
GRANTED_AFTER = rf"(?:(?:is |are )?{_ALLOWED}(?! to\b)|yes|true|enabled|ok|y)"
# These deny what precedes them only where they cannot belong to what follows.
DENIED_AT_END = "(?:none|never|no|off|n)"

_NUMBER = r"(\d+|single|one|two|three|four|five|six|seven|eight|nine|ten)"
_DOUBLE = "doubl(?:es?|ing)(?: downs?)?"
_SPLIT = "split(?:s|ting)?"
_RESPLIT = f"re(?: )?{_SPLIT}"
_HIT = "(?:hit(?:s|ting)?|draw(?:s|ing)?)"
_STAND = "(?:stand(?:s|ing)?|stays?)"
_SURRENDER = "(?:surrender(?:s|ing)?|surr)"
_BLACKJACK = "(?:black(?: )?jacks?|bj|naturals?)"
_17 = "(?:17|seventeen)(?:'?s)?"
_AN_ACE = "(?:an )?(?:aces?|a)"
_A_TEN = "(?:a )?(?:10|ten|t)s?"
_AGAINST = r"(?:against|vs?\.?|versus|on)(?: (?:the |a )?dealer(?:'s)?)?"
_ONLY = "(?: only)?"
_AND = r"(?:,? (?:or|and|&) |\s*[,/&-]\s*| )"
_BOTH = r"(?: (?:n?or|and) |\s*[/&]\s*)"
_THROUGH = "(?: to | through | thru | )"
_ON_HARD = f"(?:only )?{_DOUBLE}(?: {_ALLOWED})?(?: restricted to)?{_ONLY}(?: on)?(?: hard)?"
_SPLIT_UP_TO = (
    f"(?:{THE_PLAYER} )?(?:may |can )?(?:re(?: )?)?{_SPLIT}(?: any pair| pairs)?(?: {_ALLOWED})?"
    "(?: up)?(?: to)?(?: make| form)?(?: a max(?:imum)? of)?"
)
_ACES_MAY = "(?:split )?aces (?:may|can) be"
_ACES_MAY_NOT = "(?:split )?aces (?:may not|can(?: )?not|can'?t) be"
_ONE_CARD = f"(?:only )?(?:one|1) card{_ONLY}(?: each)?"
_RATIO = r"(\d+(?:\.\d+)?)(?:\s*(?::|to)\s*|-to-|[/-])(\d+)"
_PAYS = rf"(?:{_BLACKJACK} (?:pays?|payout|payoff)|{_BLACKJACK}(?=\s*=)|bj)"
_BONUS_RANKS = "([2-9])-?([2-9])-?([2-9])"
_STARTS_CLAUSE = r"(?:^|(?<=[,;])|(?<=[,;]\s))"
# "No double 9 to 11" is not "no double" and a payout.
_NO_TOTALS = r"(?! \d+(?: to |/|\.)\d)"

SHARED_ACES = (
    rf"\b({_RESPLIT}|{_HIT}|{_DOUBLE})( n?or | and |\s*[/&]\s*)"
    rf"(?=(?:{_RESPLIT}|{_HIT}|{_DOUBLE})(?: on| of| to)?(?: split)? aces)"
)
"""The first verb of "no resplitting or hitting split aces", which is about the aces too."""

PENETRATION = r"%|\b(?:percent|pen|penetration|cut|dealt out)\b"

_NO_PEEK = Unsettled(
    "ENHC|OBO", "ENHC (a blackjack takes every bet) or OBO (the original bet only)"
)

# fmt: off
OPTIONS = (
    Option("H17", "S17", ("h(?: )?17", f"(?:must )?{_HIT}(?: on| to)?(?: a| all)? soft(?: )?{_17}",
                          "hits?(?: )?s17"), is_dealers=True),
    Option("S17", "H17", ("s(?: )?17", f"(?:must )?{_STAND}(?: on)?(?: a| all| any)?"
                          f"(?: soft)?(?: )?{_17}"), is_dealers=True),
    Option("PEEK", _NO_PEEK, (
        f"(?:full |american )?peek(?:s|ing)?(?: for {_BLACKJACK})?"
        f"(?: (?:on|under|with) (?:{_AN_ACE}{_AND}{_A_TEN}|{_A_TEN}{_AND}{_AN_ACE}))?",
        f"checks? for {_BLACKJACK}", "american hole(?: )?card(?: rule)?"), is_dealers=True),
    Option(Unsettled("PEEK|OBO", "PEEK (the dealer checks it) or OBO (it shows afterwards)"),
           _NO_PEEK, ("(?:takes? |has )?(?:a )?hole(?: )?card",), is_dealers=True),
    Option("OBO", "ENHC", (
        f"(?:loses? )?(?:only (?:the )?original bets?|(?:the )?original bets? only)"
        f"(?: (?:is |are )?lost)?(?: (?:{_AGAINST}|to(?: a)? dealer) {_BLACKJACK})?",)),

    Option(Unsettled("DOA|D9|D10", "DOA (on any two cards), D9 (9 to 11) or D10 (10 and 11)"),
           "ND", (_DOUBLE + _NO_TOTALS,)),
    Option("DAS", "NDAS", ("da?s", f"(?:{_DOUBLE}|dd)(?: {_ALLOWED})? after(?: a)? {_SPLIT}")),
    Option("DAN", "NDAN", ("dan", f"{_DOUBLE}(?: on)? any number of cards")),

    Option(Unsettled("SPL[1-9I].*", "SPL1 (to two hands), SPL3 (to four) or the like"),
           "SPL0", (_SPLIT + _NO_TOTALS,)),
    Option(Unsettled(r"SPL([2-9I].*|1\d+)", "SPL2 (to three hands), SPL3 (to four) or the like"),
           "SPL1", (f"{_RESPLIT}(?: pairs)?{_NO_TOTALS}",)),
    Option("RSA", "NRSA", ("rsa", f"{_RESPLIT}(?: of| on)?(?: split)? aces", f"aces? {_RESPLIT}")),
    Option("HSA", "NHSA", ("hsa", f"{_HIT}(?: on| to| of)? split aces",
                           f"{_HIT} after {_SPLIT} aces")),
    Option("DSA", "NDSA", ("dsa", f"{_DOUBLE}(?: on| of)? split aces",
                           f"{_DOUBLE} after {_SPLIT} aces")),

    Option(Unsettled("LS|ES|ES10", "LS (late) or ES (early)"), "NS", (_SURRENDER,)),
    Option("LS", "NLS", (
        "lsr?", f"late {_SURRENDER}", rf"{_SURRENDER} (?:late(?! surr)|\(late\))")),
    Option("ES", Unsettled("LS|NS", "LS (late surrender) or NS (none)"), (
        "esr?", f"(?:full )?early {_SURRENDER}", rf"{_SURRENDER} (?:early(?! surr)|\(early\))")),
    Option("SAN", "NSAN", ("san", f"{_SURRENDER}(?: on)? any number of cards")),

    Option("RESCUE", "NORESCUE", (f"(?:{_DOUBLE} )?rescue(?: after(?: a)? {_DOUBLE})?",)),
    Option(Unsettled("RD[12]", "RD1 (one redouble) or RD2 (up to two)"), "RD0",
           (f"re(?: )?{_DOUBLE}",)),
    Option("FREEDOUBLE", "NOFREEDOUBLE", (
        f"free {_DOUBLE}(?: on(?: hard)? 9(?:{_AND}10{_AND}|{_THROUGH})11)?",)),
    Option("FREEDOUBLE FREESPLIT", "NOFREEDOUBLE NOFREESPLIT", (
        f"free (?:{_DOUBLE}{_BOTH}{_SPLIT}|{_SPLIT}{_BOTH}{_DOUBLE})",)),
    Option("FREESPLIT", "NOFREESPLIT", (
        f"free {_SPLIT}(?:,? except(?: of| for| on)? (?:tens|10s))?",)),
    Option("BAS", "NBAS", (f"bonus(?:es)? after(?: a)? {_SPLIT}",)),

    Option("CSM", "NOCSM", (
        "csms?", "continuous(?:ly)? shuffl(?:ers?|ed|e|ing)(?: machines?)?",
        "(?:re)?shuffled? (?:after )?(?:each|every) (?:round|hand)")),
)

PHRASES: dict[str, Meaning] = {
    rf"{_NUMBER}[\s-]*decks?(?: of cards)?": "{}D",
    r"(double)[\s-]*deck": "{}D",
    rf"(?:number of )?decks\s*[:=]\s*{_NUMBER}": "{}D",
    r"(?:an )?infinite[\s-]*(?:decks?|shoe)": "INF",

    f"(?:{THE_DEALER} )?(?:must )?{_HIT} (?:to|on) 16": "",
    f"(?:{THE_DEALER} )?(?:must )?{_STAND} on(?: all)? hard {_17}": "",

    f"(?:{THE_PLAYER} )?(?:may |can )?{_DOUBLE}(?: {_ALLOWED})?(?: on)? "
    "(?:any(?: first)?(?: two| 2)(?: cards)?|any(?: cards| total)?|anything)": "DOA",
    f"(?:{THE_PLAYER} )?(?:may |can )?{_ON_HARD} 9(?:{_AND}10{_AND}|{_THROUGH})11{_ONLY}": "D9",
    f"(?:{THE_PLAYER} )?(?:may |can )?{_ON_HARD} 10(?:{_AND}|{_THROUGH})11{_ONLY}": "D10",
    "d9(?:[/-]10)?[/-]11": "D9",
    "d10[/-]11": "D10",

    # HANDS is no token: `rule_text` writes n hands as n - 1 splits.
    f"{_SPLIT_UP_TO} {_NUMBER} hands": "HANDS{}",
    f"up to {_NUMBER} hands": "HANDS{}",
    f"{_RESPLIT} (?:up )?to {_NUMBER}": "HANDS{}",
    f"(?:{THE_PLAYER} )?(?:may |can )?{_SPLIT}(?: up to)? {_NUMBER} times?": "SPL{}",
    f"(?:{THE_PLAYER} )?(?:may |can )?{_SPLIT}{_ONLY} (once|twice){_ONLY}": "SPL{}",
    f"(?:max(?:imum)?(?: of)? |up to |only )?{_NUMBER} splits?(?! aces){_ONLY}": "SPL{}",
    f"(?:unlimited|infinite) (?:re(?: )?)?{_SPLIT}": "SPLINF",
    f"(?:re(?: )?)?{_SPLIT} (?:without limit|unlimited)": "SPLINF",
    f"{_ACES_MAY} {_RESPLIT}": "RSA",
    f"{_ACES_MAY_NOT} {_RESPLIT}": "NRSA",
    f"(?:split aces|aces (?:(?:may|can){_ONLY} be )?split){_ONLY} once{_ONLY}": "NRSA",
    f"{_ACES_MAY} hit": "HSA",
    f"{_ACES_MAY_NOT} hit": "NHSA",
    f"{_ONE_CARD} (?:on|to|for|after)(?: each)? {_SPLIT} aces?": "NHSA",
    f"split aces(?: get| receive| are dealt)? {_ONE_CARD}": "NHSA",

    f"(?:early {_SURRENDER}|es){_ONLY} {_AGAINST} {_A_TEN}{_ONLY}": "ES10",
    f"early {_SURRENDER},? (?:except|but not) {_AGAINST} {_AN_ACE}": "ES10",
    f"early {_SURRENDER},? but late {_AGAINST} {_AN_ACE}": "ES10 LS",

    "nhc": _NO_PEEK,
    "european no (?:hole(?: )?card|peek)(?: rule)?": "ENHC",
    "(?:every bet is|all bets(?: are)?) lost": "ENHC",

    f"{_PAYS}(?: )?{_RATIO}": "BJ{}:{}",
    rf"{_PAYS}(?: )?(\d*\.\d+)": "BJ{}",
    f"{_STARTS_CLAUSE}(?:pays|payout) {_RATIO}": "BJ{}:{}",
    rf"(\d+(?:\.\d+)?)(?:\s*(?::|to)\s*|-to-)(\d+)(?: payout| (?:on|for) {_BLACKJACK})?": "{}:{}",
    f"{_PAYS} even money|even money (?:on |for )?{_BLACKJACK}": "1:1",
    rf"insurance(?: {_ALLOWED})?(?: pays| at)?[\s:(]+2(?:\s*(?::|to)\s*|-to-|[/-])1": "",
    r"2(?:\s*(?::|to)\s*|-to-|/)1(?: on| for)? insurance": "",
    rf"insurance(?: {_ALLOWED})?(?=\s*(?:$|[,;.]))": "",

    f"{_NUMBER}(?: )?cards? charlie(?: rule)?": "CHARLIE{}",
    f"{_NUMBER} cards unbusted win": "CHARLIE{}",
    r"charlie (\d+)(?![\s:/.-]*(?:\d|to\b|decks?\b))": "CHARLIE{}",
    "no charlie": "NOCHARLIE",
    f"{THE_DEALER} wins(?: all| on)? (?:ties|pushes)|ties (?:lose|go to {THE_DEALER})": "TIELOSE",
    f"{THE_PLAYER} wins?(?: all| on)? (?:ties|pushes)|ties (?:win|go to {THE_PLAYER})": "TIEWIN",
    "ties push": "TIEPUSH",

    f"(?:a )?{THE_DEALER}(?:'s)? 22 (?:pushes|is a push)": "PUSH22",
    f"(?:{THE_DEALER} )?push(?:es)?(?: on| with)? 22": "PUSH22",
    "(?:a )?(?:player(?:'s)?|any) 21 always wins": "WIN21",
    f"(?:a )?player(?:'s)? {_BLACKJACK} always wins": "WINBJ",
    f"re(?: )?{_DOUBLE}(?: up to)? (once|twice){_ONLY}": "RD{}",
    rf"{_NUMBER} spanish decks?": "{}D SPANISH",
    "spanish decks?|48 card decks?": "SPANISH",
    f"both(?: of)? {THE_DEALER}(?:'s)? cards(?: are)? (?:exposed|face up)": "EXPOSED",

    f"(?:a )?suited {_BLACKJACK} pays? {_RATIO}": "PAYBJSUITED={}:{}",
    f"(?:a )?{_NUMBER}(?: or more)?(?: )?cards? 21 pays? {_RATIO}": "PAY{}CARDS={}:{}",
    f"{_BONUS_RANKS} pays? {_RATIO}": "PAY{}{}{}={}:{}",
    f"suited {_BONUS_RANKS} pays? {_RATIO}": "PAY{}{}{}SUITED={}:{}",
    f"{_BONUS_RANKS} (?:in|of) (spades|hearts|diamonds|clubs) pays? {_RATIO}": "PAY{}{}{}{}={}:{}",

    "hand shuffled?": "NOCSM",
    r"an?(?= (?:continuous|\w+[\s-]*deck))": "",
    "no mid(?: )?shoe entry": "",
    f"and|with|w/|but|the|rules|game|table|shoe|pitch|{_BLACKJACK}": "",

    # Tokens and names that hold a separator.
    "ace1/11": "ACE1/11",
    "cdz-": "CDZ-",
    **{name.replace("-", " ").replace("21", "(?: )?21"): name for name in PRESETS},
}
# fmt: on
