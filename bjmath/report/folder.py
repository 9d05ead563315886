"""A game's report: a folder of files."""

from pathlib import Path

from bjmath.game import Game
from bjmath.model.export import to_csv
from bjmath.model.result import Listing
from bjmath.report import tables


def default_folder(game: Game) -> Path:
    """A folder under reports/ that is named for the rules, and for the shoe if one was given."""
    context = game.chart().context
    assert context is not None
    columns = context.columns()
    implied = ("NRSA", "NHSA", "NDSA", "CDZ-", "NS", "PEEK", "3:2", "DOA", "SPL3")
    words = [token for token in columns["rules"].split() if token not in implied]
    if game.shoe != Game(game.rules).shoe:
        words.insert(0, columns["shoe"])
    name = "".join(c if c.isalnum() else "-" for c in " ".join(words).replace(":", "to").lower())
    return Path("reports") / "-".join(filter(None, name.split("-")))[:200]


def summary(game: Game) -> Listing:
    """The round's EV under both strategies, by up-card and overall."""
    rows = [row for name in ("basic", "composition") for row in tables.edge_rows(game, name, True)]
    return Listing("Summary", tuple(rows))


def report_files(game: Game) -> dict[str, str | bytes]:
    """Each file's name and content."""
    targets = range(12, 22) if game.rules.dealer_chases_player else [None]
    dealer = [
        record
        for target in targets
        for up in tables.up_cards(game)
        for record in game.dealer(up, player_total=target).to_records()
    ]
    return {
        "dealer.csv": to_csv(dealer),
        "hands.csv": to_csv(tables.two_card_evs(game).to_records()),
        "chart.csv": to_csv(tables.wide_chart(game.chart()).to_records()),
        "exceptions.csv": to_csv(game.exceptions().to_records(), tables.EXCEPTION_COLUMNS),
        "summary.csv": to_csv(summary(game).to_records()),
    }
