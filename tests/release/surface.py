"""How the public surface is described, both when it is recorded and when it is tested."""

import csv
import inspect
import io
import shlex
from collections.abc import Mapping
from functools import cache, reduce
from pathlib import Path

import bjmath as bj
from bjmath.cli import app

HERE = Path(__file__).parent
RELEASES = ("6c5dc15", "9124bf0")
"""The commits whose stored files are kept, each in a folder of its name."""
SAVED = HERE / RELEASES[0]
RULES = "1D SPL0"

# For each kind of object in docs/python.md: how to get one, and its documented attributes.
RESULT = "to_records title context plot"
FIGURES = f"{RESULT} exact values stderr"
DECISION = "hand up decision index below at_or_above worth"
RAMP = f"{RESULT} ramp average_bet win_rate standard_deviation score n0 risk_of_ruin"
SIDE_BET = "ev house_edge variance standard_deviation hit_frequency"
OBJECTS = {
    "Game": (
        lambda: bj.Game(RULES),
        "rules shoe dealer dealer_by_cards dealer_from hand switch insurance ev edge chart "
        "exceptions",
    ),
    "RationalGame": (
        lambda: bj.RationalGame("SPL0", bj.Shoe([0] * 8 + [6, 8], "A23456789T")),
        "rules shoe dealer dealer_from hand switch ev edge outcomes",
    ),
    "Rules": (lambda: bj.Rules(), "parse changed"),
    "Shoe": (
        lambda: bj.Shoe.decks(1),
        "counts size is_infinite decks infinite parse without at_count",
    ),
    "Chart": (
        lambda: example("Game").chart(),
        f"{RESULT} codes name notes switch_points read from_function cell changed save",
    ),
    "IndexChart": (
        lambda: bj.indices(example("Game")),
        f"{RESULT} chart indices at insures top only save read",
    ),
    "Table": (lambda: bj.Table(RULES, seed=1), "seed play_round choose insure"),
    "context": (lambda: example("edge").context, "rules shoe strategy given"),
    "dealer": (lambda: example("Game").dealer("6"), f"{RESULT} bust"),
    "dealer_from": (lambda: example("Game").dealer_from(13), f"{RESULT} bust"),
    "hand": (
        lambda: example("Game").hand("T6", "T"),
        f"{RESULT} evs left_out best margin insurance hand up chances dealer",
    ),
    "chances": (
        lambda: example("Game").hand("T6", "T", chances=True).chances["hit"],
        "win push lose bust hands",
    ),
    "dealer_by_cards": (lambda: example("Game").dealer_by_cards("6"), RESULT),
    "switch": (
        lambda: bj.Game("switch INF SPL0").switch("T5", "5T", "9"),
        f"{RESULT} evs best margin first second up",
    ),
    "edge": (lambda: example("Game").edge(), f"{RESULT} ev house_edge by_up up_chances"),
    "exceptions": (lambda: example("Game").exceptions(), RESULT),
    "presets": (lambda: bj.presets(), RESULT),
    "rule_effects": (lambda: bj.rule_effects("INF SPL0"), RESULT),
    "cell": (lambda: example("Chart").cell("hard 16", "T"), "code action fallback evs margin"),
    "audit": (
        lambda: bj.audit(example("Game"), example("Chart").changed({("hard 20", "T"): "H"})),
        f"{RESULT} ev basic_ev cost chart mistakes",
    ),
    "mistake": (lambda: example("audit").mistakes[0], "hand up played right cost"),
    "chart_grid": (
        lambda: bj.chart_grid("INF SPL0", ["H17 S17"]),
        f"{RESULT} charts indices skipped",
    ),
    "action_values": (lambda: bj.action_values(), f"{RESULT} ev policy naturals"),
    "observation": (lambda: next(iter(example("action_values").values())), "stick hit"),
    "effects_of_removal": (lambda: bj.effects_of_removal(example("Game")), f"{RESULT} before"),
    "rate_systems": (lambda: bj.rate_systems(example("Game"), ["hi-lo"]), RESULT),
    "index": (lambda: example("IndexChart")["insurance"][0], DECISION),
    "decision_by_count": (
        lambda: bj.decision_by_count(example("Game"), "hard 16", "T"),
        f"{RESULT} indices",
    ),
    "edge_by_count": (
        lambda: bj.edge_by_count(example("Game")),
        f"{RESULT} ramp best_ramp read save",
    ),
    "count": (lambda: example("edge_by_count")[0], "count frequency ev variance"),
    "ramp": (lambda: example("edge_by_count").ramp("1=1 2=4"), RAMP),
    "best_ramp": (lambda: example("edge_by_count").best_ramp(4), RAMP),
    "counter_report": (
        lambda: bj.counter_report(example("Game"), table_min=5, table_max=50, bankroll=5000),
        f"{RESULT} win_rate standard_deviation hourly_win hourly_deviation played_share "
        "average_bet score n0 n0_hours risk_of_ruin certainty_equivalent covariance figures ramp "
        "cut_card counts by_count simulate",
    ),
    "compare_counters": (
        lambda: bj.compare_counters(example("Game"), cut_cards=[20, 26], ramp="1=1 2=4"),
        f"{RESULT} reports",
    ),
    "simulate_counter": (
        lambda: bj.simulate_counter(RULES, "1=1 2=4", cut_card=26, hands="1=2", rounds=999, seed=1),
        f"{RESULT} win_rate stderr standard_deviation score n0 risk_of_ruin average_bet "
        "played_share rounds seed interrupted by_count covariance",
    ),
    "covariance": (lambda: example("simulate_counter").covariance, "value stderr rounds"),
    "side_bet": (
        lambda: bj.side_bet(RULES, "royal-match"),
        f"{RESULT} {SIDE_BET} probabilities pays ways",
    ),
    "side_bet_effects": (lambda: bj.side_bet_effects(RULES, "royal-match"), f"{RESULT} before"),
    "sample_side_bet": (
        lambda: bj.sample_side_bet(RULES, "royal-match", rounds=100, seed=1),
        f"{RESULT} {SIDE_BET} rounds stderr",
    ),
    "SideBet": (lambda: bj.SideBet("Any", "player", [("any", 1, bool)]), "name cards lines"),
    "pay line": (lambda: example("SideBet").lines[0], "name pay"),
    "bet cards": (
        lambda: cards_that_a_test_gets(),
        "values faces suits size total hard_total are same_face straight suited same_colour suit "
        "colour matches dealer_blackjack",
    ),
    "outcomes": (
        lambda: bj.outcomes(example("Game")),
        f"{RESULT} ev mean quantile variance exact estimated stderr after goal risk_of_ruin kelly",
    ),
    "after": (
        lambda: example("outcomes").after(3),
        f"{FIGURES} ahead level behind mean standard_deviation quantile probabilities",
    ),
    "goal": (lambda: example("outcomes").goal(5, 10), f"{FIGURES} chance expected_rounds"),
    "risk_of_ruin": (lambda: example("outcomes").risk_of_ruin(5), f"{FIGURES} chance"),
    "kelly": (lambda: example("outcomes").kelly(), f"{FIGURES} fraction safe_fraction growth"),
    "random_shoes": (lambda: bj.random_shoes(RULES, 2, seed=1), "array seed"),
    "simulate": (
        lambda: bj.simulate(example("Game"), 100, seed=1, cut_card=26, system="hi-lo"),
        f"{RESULT} ev stderr rounds seed standard_deviation average_bet run_outs interrupted "
        "score n0 win_share push_share loss_share histogram dealer_totals by_count seats",
    ),
    "by_count": (lambda: example("simulate").by_count, RESULT),
    "seat": (lambda: example("simulate").seats[0][1], "rounds ev stderr"),
    "sample_dealer": (
        lambda: bj.sample_dealer(example("Game"), "6", rounds=100, seed=1),
        f"{RESULT} bust rounds stderr",
    ),
    "sample_hand": (
        lambda: bj.sample_hand(example("Game"), "T6", "T", "hit", rounds=100, seed=1),
        f"{RESULT} ev stderr rounds hand up action",
    ),
    "round": (
        lambda: example("Table").play_round(),
        "number dealer hands turn options net_win story to_records",
    ),
    "played hand": (lambda: example("round").hands[0], "seat cards actions result value"),
    "card": (lambda: example("played hand").cards[0], "rank suit"),
    "verify": (
        lambda: bj.verify("INF SPL0", rounds=10_000, seed=1, effort=0.001),
        f"{RESULT} agrees ev run left_out rounds_needed seconds_needed comparisons disagreements",
    ),
    "comparison": (
        lambda: example("verify").comparisons[0],
        "question figure exact rational sampled low high p agrees",
    ),
}


@cache
def example(kind):
    return OBJECTS[kind][0]()


def cards_that_a_test_gets():
    seen = []

    def keep(cards):
        seen.append((cards.faces, cards.suits, cards.suited, cards.dealer_blackjack, cards))
        return True

    bj.side_bet(RULES, bj.SideBet("Any", "player", [("any", 1, keep)]))
    return seen[0][-1]


def default_text(default):
    # The one mapping is every named counting system, and more may be named.
    return "..." if isinstance(default, Mapping) else repr(default)


def parameters(function):
    """Each parameter as "name kind" or "name kind default"."""
    return [
        f"{each.name} {each.kind.name.lower()}"
        + ("" if each.default is each.empty else f" {default_text(each.default)}")
        for each in inspect.signature(function).parameters.values()
    ]


def arguments(command):
    """A command's positional arguments and flags: the words each takes, and if it is required."""
    found = reduce(lambda parent, name: parent[name], command.split(), app)
    described = {}
    for each in found.assemble_argument_collection(default_parameter=app.default_parameter):
        if not each.parse:
            continue
        words, repeats = each.token_count()
        shape = [f"takes {words}"] + ["repeats"] * repeats + ["required"] * each.required
        names = [name for name in each.names if name.startswith("-")]
        if each.index is not None:
            names.append(f"argument {each.index + 1}")
        described |= dict.fromkeys(names, ", ".join(shape))
    return described


def headers(command, run, folder):
    """The header of the CSV that a command prints, and of each that it writes in `folder`."""
    words = [word.replace("SAVED", str(SAVED)) for word in shlex.split(command)]
    status, printed = run(*words, "--format", "csv")[:2]
    assert status == 0
    texts = {"printed": printed} | {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8-sig")
        for path in sorted(folder.rglob("*.csv"))
    }
    return {name: ",".join(next(csv.reader(io.StringIO(text)))) for name, text in texts.items()}


def chart_rows(chart):
    """Each row's codes as one string, and then any points for switching."""
    rows = {}
    points = {(f"switch {row}", up): n for (row, up), n in chart.switch_points.items()}
    for (row, _), cell in {**chart.codes, **points}.items():
        rows.setdefault(row, []).append(str(cell))
    return {row: " ".join(cells) for row, cells in rows.items()}


def pickled_chart(chart):
    """All that a chart's pickle holds."""
    cell = chart.cell("hard 16", next(iter(chart.codes))[1])
    context = chart.context
    return {
        "chart": chart_rows(chart),
        "about": [chart.name, str(context.rules), str(context.shoe), context.given],
        "cell": [dict(cell.evs), cell.margin],
        "side bet": bj.side_bet(bj.Game(context.rules, context.shoe), "royal-match").ev,
    }


def strategy(plays):
    """All that an index file holds."""
    return {
        "title": plays.title,
        "chart": chart_rows(plays.chart),
        "indices": [[getattr(each, name) for name in DECISION.split()] for each in plays.indices],
    }
