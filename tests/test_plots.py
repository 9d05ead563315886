"""Pictures: what they show, how they are saved, and the options that ask for them."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from matplotlib import rc_context
from matplotlib.image import imread
from matplotlib.text import Text

import bjmath as bj
from bjmath.report import plots

GAME = bj.Game("6D H17 DAS LS")
SIGNATURES = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}


def words(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text))


def heights(figure):
    return [bar.get_height() for bar in figure.axes[0].patches]


def test_the_histogram_has_every_total_and_states_its_game():
    odds = GAME.dealer("A", seen="T6")
    figure = odds.plot()
    ends = [*range(17, 22), "blackjack", *range(22, 27)]
    assert heights(figure) == [odds[end] for end in ends]
    assert all(text in words(figure) for text in odds.context.columns().values())
    assert figure._repr_png_().startswith(SIGNATURES["png"])


def test_a_sample_is_drawn_with_two_standard_errors():
    sample = bj.sample_dealer(GAME, "6", rounds=2000, seed=1)
    figure = GAME.dealer("6").plot(sampled=sample)
    (_, low), (_, high) = figure.axes[0].collections[0].get_segments()[0]
    reach = 2 * sample.stderr(17)
    assert (low, high) == pytest.approx((sample[17] - reach, sample[17] + reach))
    assert "seed 1" in words(figure)
    assert "standard errors" in words(sample.plot())
    with pytest.raises(bj.InputError, match="another question"):
        GAME.dealer("5").plot(sampled=sample)


def test_busts_by_up_card():
    odds = [GAME.dealer(up) for up in "26A"]
    assert heights(plots.bust_by_up(odds)) == [each.bust for each in odds]


@pytest.mark.parametrize("rounds", [1, 50_000])
def test_convergence_ends_on_the_estimate(rounds):
    run = bj.simulate(GAME, rounds=rounds, seed=1)
    figure = plots.convergence(run, exact=GAME.ev())
    estimate, exact = figure.axes[0].lines
    assert estimate.get_xydata()[-1] == pytest.approx((rounds, 100 * run.ev))
    assert exact.get_ydata()[0] == 100 * GAME.ev()
    assert run.plot()._repr_png_()


def test_titles_and_marks_stay_text():
    nonsense = r"$\nonsense{$ 漢"
    figure = GAME.chart().plot(title=nonsense, marks={("hard 16", 10): "$^$"})
    assert nonsense in words(figure) and "$^$" in words(figure)
    assert figure._repr_png_()


@pytest.mark.parametrize("ending", SIGNATURES)
def test_a_file_is_the_same_from_any_thread(ending, tmp_path):
    paths = [tmp_path / f"a.{ending}", tmp_path / f"b.{ending.upper()}"]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(GAME.dealer("6").plot, paths))
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert paths[0].read_bytes().startswith(SIGNATURES[ending])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: GAME.hand("T6", "T").plot(), "has no plot"),
        (lambda: GAME.chart().plot("card.jpg"), "end it in .png"),
        (lambda: GAME.chart().plot(kind="pie"), "card, ev or margin"),
        (lambda: GAME.chart().plot(colour="red"), "no option colour"),
        (lambda: GAME.chart().plot(marks={("hard 30", "T"): "S"}), "no row"),
        (lambda: GAME.chart().changed({}).plot(kind="ev"), "only a computed chart"),
        (lambda: GAME.dealer("6").plot(sampled=5), "sample_dealer"),
        (lambda: plots.bust_by_up([]), "needs dealer odds"),
    ],
)
def test_bad_requests(attempt, message):
    with pytest.raises(bj.InputError, match=message):
        attempt()


@pytest.mark.parametrize(
    "command",
    [
        "dealer 6 --exact",
        "dealer --total 16 --soft --sample 500 --seed 1",
        "dealer --sample 500 --peeked",
        "dealer 6 --rules simple21 --player-total 15",
        "chart --heat margin --title Mine",
    ],
)
def test_commands_plot_and_still_print(command, cli):
    status, stdout, _ = cli(*command.split(), "--plot", "plot.png")
    assert (status, "Rules" in stdout) == (0, True)
    assert Path("plot.png").read_bytes().startswith(SIGNATURES["png"])


@pytest.mark.parametrize(
    "command",
    [
        "dealer 6 --plot six.txt",
        "dealer 6 --sample 10",
        "dealer 6 --plot six.png --seed 1",
        "dealer 6 --plot six.png --sample 0",
        "chart --heat ev",
        "chart --plot card",
    ],
)
def test_bad_options_give_one_line_and_no_file(command, cli):
    status, stdout, stderr = cli(*command.split())
    assert (status, stdout, stderr.count("\n"), list(Path().iterdir())) == (2, "", 1, [])


def test_only_drawing_loads_matplotlib_and_nothing_loads_pyplot(tmp_path):
    script = """if True:
        import sys
        from bjmath.cli import run
        for command in ("dealer", "chart", "report --no-plots", "grid --vary 1D"):
            assert run(command.split()) == 0
        assert "matplotlib" not in sys.modules
        assert run("dealer 6 --plot six.png".split()) == 0
        assert "matplotlib.pyplot" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True)


def test_the_users_matplotlib_settings_change_nothing():
    def picture():
        return plots.render(GAME.dealer("6").plot(), "png")

    with rc_context({"text.usetex": True, "savefig.bbox": "tight", "font.size": 30}):
        under_settings = picture()
    assert under_settings == picture()


def test_a_tight_crop_keeps_the_title():
    """A notebook saves a figure like this to show it."""
    figure = GAME.dealer("6").plot()
    title = figure.texts[0]
    title.set_color("#00ff00")
    inked = []
    for crop in (None, "tight"):
        figure.savefig(file := io.BytesIO(), format="png", bbox_inches=crop)
        file.seek(0)
        pixels = imread(file)
        inked.append(((pixels[..., 1] - pixels[..., 0]) > 0.9).sum())
    assert inked[0] > 100 and inked[1] == pytest.approx(inked[0], rel=0.1)
