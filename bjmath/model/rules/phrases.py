"""Rules as placards, forums and calculators word them, and the shorthand that each wording means.

This is data for `wordings`. A wording is a regular expression that ignores case. A space in it
stands for any gap between words: spaces, hyphens, a colon or an equals sign. Its groups fill the
`{}` of its meaning, with number words turned into digits.

A word that could change a rule's meaning, such as "not", "only", "except" or "aces", is never
skipped: outside a whole wording it has the text refused.
"""

from typing import NamedTuple

from bjmath.model.rules.presets import PRESETS
from bjmath.model.typed_words import YES


class Unsettled(NamedTuple):
    """The meaning of words that fit several rules. Other words must say which."""

    fits: str
    """A regular expression for the tokens that settle it."""
    choices: str
    problem: str = "reads more than one way"
    also: str = ""
    """Tokens that the words mean in any case."""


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
THE_DEALER = "(?:the )?(?:dealers?|house|bank)"
THE_PLAYER = "(?:the |a )?(?:players?|you)"
_ALLOWED = "(?:allowed|permitted|offered|available|possible)"
_IS = "(?:is |are )?"
DENIED_BEFORE = (
    rf"(?:{_IS}not {_ALLOWED} to|(?:does|do|may|can|must|will) not|cannot"
    r"|(?:doesn|don|can|won)'?t|never|(?:there is )?no|non|not|without|w/o)"
)
GRANTED_BEFORE = (
    f"(?:(?:may|can|does|will|must|ha(?:s|ve) to|{_IS}(?:{_ALLOWED}|required) to)(?: always| also)?"
    "|always(?: must)?)"
)
DENIED_AFTER = (
    rf"(?:{_IS}(?:not {_ALLOWED}|disallowed|forbidden|prohibited|unavailable)"
    rf"|(?:isn|aren)'?t {_ALLOWED}|false|disabled)(?! to\b|\s*:)"
)
GRANTED_AFTER = rf"(?:{_IS}(?:also )?{_ALLOWED}(?! to\b)|{'|'.join(YES)}|enabled|ok)"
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
_16, _17 = "(?:16|sixteen)(?:'?s)?", "(?:17|seventeen)(?:'?s)?"
_AN_ACE = "(?:an )?(?:aces?|a)"
_A_TEN = "(?:a |any )?(?:10|ten|t)s?(?: valued?(?: cards?)?)?"
_AGAINST = r"(?:against|vs?\.?|versus|on)(?: (?:the |a )?dealer(?:'s)?)?"
_ONLY = "(?: only)?"
_AND = r"(?:,? (?:or|and|&) |\s*[,/&-]\s*| )"
_BOTH = r"(?: (?:n?or|and) |\s*[/&]\s*)"
_THROUGH = "(?: to | through | thru | )"
_YOU_MAY = f"(?:{THE_PLAYER} )?(?:may |can |{_IS}{_ALLOWED} to )?"
_DEALER_MUST = f"(?:{THE_DEALER} )?(?:{GRANTED_BEFORE} )?"
_MAY_NOT = "(?:may not|can(?: )?not|can'?t)"
_AT_MOST = "(?:(?:a )?max(?:imum)?\\.?(?: of)? |up to |only |at most |no more than |a total of )"
_PER_ROUND = "(?: (?:per|each|a|in (?:a|each|one)) (?:hand|round|game|box|seat))?"
_A_SPLIT = f"(?:a |any |the )?{_SPLIT}(?: (?:a )?pairs?)?"
_SPLIT_ACES = "(?:a |each |the )?split aces?"
_ON_HARD = (
    f"{_YOU_MAY}(?:only )?{_DOUBLE}(?: {_IS}(?:only )?{_ALLOWED})?(?: {_IS}"
    f"(?:restricted|limited) to)?"
    f"{_ONLY}(?: on| with)?(?: a)?(?: hard)?(?: (?:totals?|hands?|values?)(?: of)?)?"
)
_TWO_CARDS = "(?:(?:first|initial) (?:two|2)|(?:two|2)(?: initial| first| starting)?)(?: cards?)?"
_SPLIT_UP_TO = (
    f"(?:{_YOU_MAY}(?:re(?: )?)?{_SPLIT}(?: any pair| pairs)?|pairs (?:may|can) be (?:re"
    f"(?: )?)?split)"
    f"(?: {_IS}{_ALLOWED})?(?: up)?(?: to| into| for)?(?: make| form| create)? {_AT_MOST}?"
)
_ACES_MAY = f"(?:{_SPLIT_ACES}|aces) (?:may|can) be"
_ACES_MAY_NOT = f"(?:{_SPLIT_ACES}|aces) {_MAY_NOT} be"
_ONE_CARD = (
    "(?:only |just |exactly )?(?:one|1|(?:a )?single)(?: (?:more|further|additional|extra))? card"
    f"{_ONLY}(?: each)?{_ONLY}"
)
_IS_DEALT = "(?:gets?|receives?|(?:is|are) (?:only )?(?:dealt|given)|takes?|draws?)"
_RATIO = r"(\d+(?:\.\d+)?)(?:\s*(?::|to)\s*|-to-|[/-])(\d+)"
_2_TO_1 = r"2(?:\s*(?::|to)\s*|-to-|[/-])1"
_IS_PAID = "(?:pays?(?: out)?|(?:is|are) paid(?: out)?)(?: at)?(?: odds of)?"
_PAYS = (
    rf"(?:(?:a )?(?:winning |player(?:'s)? )?{_BLACKJACK} (?:{_IS_PAID}|(?:payout|payoff)(?: is)?)"
    rf"|{_BLACKJACK}(?=\s*(?:=|:\s))|bj)"
)
_MONEY = r"[$£€]\d+(?:,\d{3})*(?:\.\d\d)?"
_BONUS_RANKS = "([2-9])-?([2-9])-?([2-9])"
_STARTS_CLAUSE = r"(?:^|(?<=[,;])|(?<=[,;]\s))"
_ENDS_CLAUSE = r"(?=\s*(?:$|[,;.]))"
# "No double 9 to 11" is not "no double" and a payout.
_NO_TOTALS = r"(?! \d+(?: to |/|\.)\d)"
_ACE_OR_TEN = f"(?:{_AN_ACE}{_AND}{_A_TEN}|{_A_TEN}{_AND}{_AN_ACE})"
_SHOWING = "(?:on|under|with|(?:when|if) (?:showing|(?:the |his |her )?(?:face )?up(?: )?card is))"
_PEEKS = (
    f"(?:(?:full |american )?peek(?:s|ing)?(?: for (?:a )?{_BLACKJACK})?"
    f"|checks?(?: the hole card)? for (?:a )?{_BLACKJACK})"
)

SHARED_ACES = (
    rf"\b({_RESPLIT}|{_HIT}|{_DOUBLE})( n?or | and |\s*[/&]\s*)"
    rf"(?=(?:{_RESPLIT}|{_HIT}|{_DOUBLE})(?: on| of| to)?(?: split)? aces)"
)
"""The first verb of "no resplitting or hitting split aces", which is about the aces too."""

VERDICT_INSIDE = (
    rf"\b({_DOUBLE}|{_HIT}|{_RESPLIT}|{_SURRENDER})( {_IS}(?:not )?{_ALLOWED})"
    rf"( (?:after {_A_SPLIT}(?: aces)?|(?:on|for|to|of|with) {_SPLIT_ACES}|(?:on|for|of) aces))"
    + _ENDS_CLAUSE
)
"""The three parts of "doubling | is allowed | after a split", whose last two may change places."""

PENETRATION = r"%|\b(?:percent|pen|penetration|cut|dealt out)\b"

_NO_PEEK = Unsettled(
    "ENHC|OBO|OBBO|BB1", "ENHC (a blackjack takes every bet) or OBO (the original bet only)"
)

# fmt: off
OPTIONS = (
    Option("H17", "S17", ("h(?: )?17", f"(?:must )?{_HIT}(?: on| to)?(?: a| all| any| every)? "
                          f"soft(?: )?{_17}", "hits?(?: )?s17"), is_dealers=True),
    Option("S17", "H17", ("s(?: )?17", f"(?:must )?{_STAND}(?: on)?(?: a| all| any| every)?"
                          f"(?: soft| (?:hard|soft) (?:and|or) (?:hard|soft))?(?: )?{_17}"
                          "(?: (?:or|and) (?:more|higher|above|over))?"), is_dealers=True),
    Option("PEEK", _NO_PEEK, (
        f"{_PEEKS}(?: {_SHOWING} {_ACE_OR_TEN})?",
        "american hole(?: )?card(?: rule)?"), is_dealers=True),
    Option(Unsettled("PEEK|OBO", "PEEK (the dealer checks it) or OBO (it shows afterwards)"),
           _NO_PEEK, ("(?:takes? |has |have |receives? )?(?:a )?hole(?: )?card",), is_dealers=True),
    Option("OBO", "ENHC", (
        f"(?:loses? )?(?:only (?:the )?original bets?|(?:the )?original bets? only)"
        f"(?: (?:is |are )?lost)?(?: (?:{_AGAINST}|to(?: a)? dealer) {_BLACKJACK})?",)),

    Option(Unsettled("DOA|D[891].?", "DOA (on any two cards), D9 (9 to 11) or D10 (10 and 11)"),
           "ND", (_DOUBLE + _NO_TOTALS,)),
    Option("DAS", "NDAS", ("da?s", f"(?:{_DOUBLE}|dd)(?: {_ALLOWED})? after {_A_SPLIT}",
                           f"{_DOUBLE}(?: on| of)? split hands")),
    Option("DAN", "NDAN", ("dan", f"{_DOUBLE}(?: on)? any number of cards")),

    Option(Unsettled("SPL[1-9I].*", "SPL1 (to two hands), SPL3 (to four) or the like"),
           "SPL0", (_SPLIT + _NO_TOTALS,)),
    Option(Unsettled(r"SPL([2-9I].*|1\d+)", "SPL2 (to three hands), SPL3 (to four) or the like"),
           "SPL1", (f"{_RESPLIT}(?:(?: of)? pairs)?{_NO_TOTALS}",)),
    Option("RSA", "NRSA", ("rsa", f"{_RESPLIT}(?: of| on| for)?(?: split)? aces",
                           f"aces? {_RESPLIT}")),
    Option("HSA", "NHSA", ("hsa", f"{_HIT}(?: on| to| of| for)? {_SPLIT_ACES}",
                           f"{_HIT} after {_SPLIT} aces")),
    Option("DSA", "NDSA", ("dsa", f"{_DOUBLE}(?: on| of| for| with)? {_SPLIT_ACES}",
                           f"{_DOUBLE} after {_SPLIT} aces")),

    Option(Unsettled("LS|ES|ES10", "LS (late) or ES (early)"), "NS", (_SURRENDER,)),
    Option(Unsettled("(?!)", "the rules without it", "is not a rule that bjmath has"),
           "", (f"(?:late )?{_SURRENDER} after {_A_SPLIT}",)),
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
        f"(?:(?:the )?(?:cards|decks?|shoe) {_IS})?(?:re)?shuffled? (?:after |before )?"
        "(?:each|every) (?:game round|round|hand|game)")),
)

PHRASES: dict[str, Meaning] = {
    rf"(?:(?:(?:the |this )?(?:game|table|{_BLACKJACK}) )?(?:{_IS}(?:played|dealt) "
    rf"(?:with|from|using)"
    rf"|uses) )?(?:an? )?(?:shoe of )?{_NUMBER}(?: (?:standard|regular|full))?"
    rf"(?: 52 card)?[\s-]*decks?"
    r"(?: of(?: 52)?(?: playing)? cards(?: each)?)?(?: (?:is|are) used)?(?: in "
    r"(?:the|a) shoe)?": "{}D",
    r"(double)[\s-]*deck": "{}D",
    rf"(?:number of |no\.? of |# of )?decks(?: used| in (?:the )?shoe)?\s*[:=]\s*{_NUMBER}": "{}D",
    r"(?:an )?infinite[\s-]*(?:decks?|shoe)": "INF",
    f"{_DEALER_MUST}{_HIT} (?:to|on) {_16}(?: or (?:less|lower|fewer|under|below))?": "",
    f"{_DEALER_MUST}{_HIT}(?: on)? {_16} and(?: on)? soft {_17}": "H17",
    f"{_DEALER_MUST}{_STAND} on(?: all| a)? hard {_17}(?: or (?:more|higher|above))?": "",
    f"(?:{THE_DEALER} )?(?:on )?soft(?: )?{_17},? {_DEALER_MUST}{_HIT}{_ENDS_CLAUSE}": "H17",
    f"(?:{THE_DEALER} )?(?:on )?soft(?: )?{_17},? {_DEALER_MUST}{_STAND}{_ENDS_CLAUSE}": "S17",
    f"{_YOU_MAY}{_DOUBLE}(?: {_IS}{_ALLOWED})?(?: on| with)? (?:(?:any|the|your) {_TWO_CARDS}"
    "|any(?: cards| total| hand of two cards)?|anything)": "DOA",
    f"{_YOU_MAY}{_DOUBLE}(?: on)? any {_TWO_CARDS},? (?:except|but not) after {_A_SPLIT}"
    f"{_ENDS_CLAUSE}": "DOA NDAS",
    f"{_ON_HARD} 9(?:{_AND}10{_AND}|{_THROUGH})11{_ONLY}": "D9",
    f"{_ON_HARD} 10(?:{_AND}|{_THROUGH})11{_ONLY}": "D10",
    f"{_ON_HARD} 8(?:{_AND}9{_AND}10{_AND}|{_THROUGH})11{_ONLY}": "D8",
    f"{_ON_HARD} 11{_ONLY}{_ENDS_CLAUSE}": "D11",
    f"{_YOU_MAY}tripl(?:e|ing) downs?(?: {_IS}{_ALLOWED})?": "DX3",
    f"{_YOU_MAY}(?:(?:double,? )?triple,? (?:or|and) )?quadrupl(?:e|ing) downs?"
    f"(?: {_IS}{_ALLOWED})?": "DX4",
    "d8[/-]11": "D8",
    "d9(?:[/-]10)?[/-]11": "D9",
    "d10[/-]11": "D10",

    # HANDS is no token: `wordings` writes n hands as n - 1 splits.
    f"{_SPLIT_UP_TO}{_NUMBER} hands(?: in total| total)?": "HANDS{}",
    f"{_AT_MOST}{_NUMBER}(?: split)? hands(?: (?:after|by|from) {_A_SPLIT})?": "HANDS{}",
    f"max(?:imum)?\\.?(?: number of)?(?: split)? hands(?: after {_A_SPLIT})? {_NUMBER}": "HANDS{}",
    f"{_RESPLIT} (?:up )?to {_NUMBER}(?! times?)": "HANDS{}",
    f"(?:{_YOU_MAY}{_SPLIT}|pairs (?:may|can) be split)"
    f"(?: {_IS}{_ALLOWED})? {_AT_MOST}?{_NUMBER} times?"
    f"{_PER_ROUND}": "SPL{}",
    f"(?:{_YOU_MAY}(?:only )?{_SPLIT}|(?:pairs|(?:a |each )?(?:hand|pair)s?) "
    f"(?:may|can){_ONLY} be split)"
    f"{_ONLY} (once|twice){_ONLY}{_PER_ROUND}": "SPL{}",
    f"{_AT_MOST}?{_NUMBER} splits?(?! aces){_ONLY}(?: {_IS}{_ALLOWED})?{_PER_ROUND}"
    f"(?: {_IS}{_ALLOWED})?": "SPL{}",
    f"(?:max(?:imum)?\\.?(?: number of)?|number of) splits {_NUMBER}": "SPL{}",
    f"(?:{_YOU_MAY}{_RESPLIT}(?: of)? aces(?: {_IS}{_ALLOWED})?|{_ACES_MAY} {_RESPLIT})"
    f"(?: up)? to(?: make| form)? {_AT_MOST}?{_NUMBER} hands": "ACES{}",
    f"{_YOU_MAY}{_SPLIT} {_AT_MOST}?(?:3|three) times,? (?:for|to make)"
    f" {_AT_MOST}?(?:4|four) hands": "SPL3",
    f"(?:unlimited|infinite) (?:re(?: )?)?{_SPLIT}": "SPLINF",
    f"(?:re(?: )?)?{_SPLIT} (?:without limit|unlimited)": "SPLINF",
    f"{_ACES_MAY} {_RESPLIT}": "RSA",
    f"{_ACES_MAY_NOT} (?:{_RESPLIT}|split again)": "NRSA",
    f"(?:{_YOU_MAY}(?:only )?split aces|aces (?:"
    f"(?:may|can){_ONLY} be )?split){_ONLY} once{_ONLY}": "NRSA",
    f"aces (?:may|can){_ONLY} be split{_ONLY} once{_ONLY},?"
    f" and {_IS_DEALT} {_ONE_CARD}": "NRSA NHSA",
    f"{_ACES_MAY} hit": "HSA",
    f"{_ACES_MAY_NOT} hit": "NHSA",
    f"{_ACES_MAY} doubled": "DSA",
    f"{_ACES_MAY_NOT} doubled": "NDSA",
    f"{_ONE_CARD}(?: {_IS}dealt)? (?:on|to|for|after)(?: each"
    f"(?: of the)?| a)? {_SPLIT} aces?": "NHSA",
    f"{_SPLIT_ACES}(?: only)?(?: each)?(?: {_IS_DEALT})? {_ONE_CARD}": "NHSA",
    f"(?:early {_SURRENDER}|es){_ONLY} {_AGAINST} {_A_TEN}{_ONLY}": "ES10",
    f"early {_SURRENDER},? (?:except|but not) {_AGAINST} {_AN_ACE}": "ES10",
    f"early {_SURRENDER},? but late {_AGAINST} {_AN_ACE}": "ES10 LS",

    f"late {_SURRENDER},? (?:except|but not) {_AGAINST} {_AN_ACE}": "LSNA",
    f"late {_SURRENDER}{_ONLY} {_AGAINST} 2{_THROUGH}(?:10|ten){_ONLY}": "LSNA",

    f"{_DEALER_MUST}(?:only {_PEEKS} {_SHOWING} {_AN_ACE}"
    f"|{_PEEKS} (?:only {_SHOWING} {_AN_ACE}|{_SHOWING} {_AN_ACE} only))": "PEEKA",
    r"bb\s*\+\s*1|(?:loses? )?busted bets? (?:plus|\+|and) (?:one|1)(?: more)?": "BB1",
    "(?:loses? )?(?:original and busted|busted and original) bets only": "OBBO",
    "nhc": _NO_PEEK,
    "european no (?:hole(?: )?card|peek)(?: rule)?": "ENHC",
    "(?:every bet is|all bets(?: are)?) lost": "ENHC",

    f"{_PAYS}(?: )?{_RATIO}": "BJ{}:{}",
    rf"{_PAYS}(?: )?(\d*\.\d+)": "BJ{}",
    f"{_STARTS_CLAUSE}(?:pays|payout) {_RATIO}": "BJ{}:{}",
    f"pays {_RATIO} (?:on|for)(?: a)? {_BLACKJACK}": "BJ{}:{}",
    rf"(\d+(?:\.\d+)?)(?:\s*(?::|to)\s*|-to-)(\d+)(?: payout| (?:on|for) {_BLACKJACK})?": "{}:{}",
    f"{_PAYS} even money|even money (?:on |for )?{_BLACKJACK}": "1:1",
    rf"insurance(?: bets?)?(?: {_IS}{_ALLOWED})?(?:"
    rf"(?: and)? {_IS_PAID}| at| payout)?[\s:(]+{_2_TO_1}": "",
    f"(?:(?:pays|payout) )?{_2_TO_1}(?: on| for)? insurance": "",
    f"insurance(?: {GRANTED_AFTER})?(?: (?:(?:when|if) {THE_DEALER} "
    f"(?:shows|has)|{_AGAINST}) {_AN_ACE})?"
    f"{_ENDS_CLAUSE}": "",
    f"{_NUMBER}(?: )?cards? charlie(?: rule)?": "CHARLIE{}",
    f"{_NUMBER} cards unbusted win": "CHARLIE{}",
    r"charlie (\d+)(?![\s:/.-]*(?:\d|to\b|decks?\b))": "CHARLIE{}",
    f"charlie(?: rule)? {_NUMBER} cards": "CHARLIE{}",
    f"(?:a )?charlie (?:always wins|(?:also )?(?:beats|wins(?: even)? against)(?: a| the)?"
    f"(?: dealer(?:'s)?)? {_BLACKJACK})": "CHARLIEWINS",
    f"{_NUMBER}(?: )?cards? charlie (?:always wins|(?:also )?(?:beats|wins(?: even)? against)"
    f"(?: a| the)?(?: dealer(?:'s)?)? {_BLACKJACK})": "CHARLIE{} CHARLIEWINS",
    "no charlie": "NOCHARLIE",
    f"{THE_DEALER} wins(?: all| on)? (?:ties|pushes)|ties (?:lose|go to {THE_DEALER})": "TIELOSE",
    f"{THE_PLAYER} wins?(?: all| on)? (?:ties|pushes)|ties (?:win|go to {THE_PLAYER})": "TIEWIN",
    "ties? (?:push|(?:is|are)(?: a)? push(?:es)?)|push(?:es)?(?: game)? "
    "(?:on|when hands) ties?": "TIEPUSH",
    f"(?:a )?{THE_DEALER}(?:'s)?(?: (?:total|bust) (?:of|with|on))? 22 (?:push"
    f"(?:es)?|is a push)": "PUSH22",
    f"(?:{THE_DEALER} )?push(?:es)?(?: on| with| against)?(?: (?:a )?{THE_DEALER}"
    f"(?:'s)?)? 22": "PUSH22",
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
    rf"(?:table |bet(?:ting)? )?limits?(?: are)? {_MONEY}(?:\s*(?:-|to)\s*){_MONEY}"
    rf"|{_MONEY} (?:min|max)(?:imum)?(?: bet)?|(?:min|max)(?:imum)?(?: bet)?(?: is)? {_MONEY}": "",
    # What holds in every game.
    rf"(?:an? |all |other )?(?:winning (?:hands?|bets?)|(?:regular )?wins?) {_IS_PAID} "
    r"(?:1(?:\s*(?::|to)\s*|/)1|even money)": "",
    f"{_YOU_MAY}split (?:any (?:pair|two cards of (?:the same|equal) value)|(?:initial )?cards of "
    f"(?:the same|equal) value|unlike tens){_ENDS_CLAUSE}": "",
    f"(?:a )?21 (?:after {_A_SPLIT}|on {_SPLIT_ACES}) (?:is not|isn'?t|does not count as)(?: a)? "
    f"{_BLACKJACK}": "",
    "aces (?:count(?: as)?|are worth)(?: either)? (?:1|one) or (?:11|eleven)": "ACE1/11",
    "^(?:house|table|game) rules": "",
    f"{_DEALER_MUST}{_PEEKS} {_SHOWING} {_AN_ACE}(?: showing| up)?{_ENDS_CLAUSE}": Unsettled(
        "PEEKA?", "PEEKA (under an ace only) or PEEK (under a ten too)"),
    f"and|with|w/|but|the|our|rules|game|table|shoe|pitch|{_BLACKJACK}": "",

    # Tokens and names that hold a separator.
    "(?:evolution(?:'s)? )?(infinite|power) blackjack": "{}-bj",
    "ace1/11": "ACE1/11",
    "cdz-": "CDZ-",
    **{name.replace("-", " ").replace("21", "(?: )?21"): name for name in PRESETS},
}
# fmt: on
