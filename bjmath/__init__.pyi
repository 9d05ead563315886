# The public interface. Type checkers read this file, and so does lazy_loader at run time.

from .analysis.auditing import audit as audit
from .analysis.batch import ev_many as ev_many
from .analysis.batch import hand_many as hand_many
from .analysis.batch import hand_table as hand_table
from .analysis.batch import random_shoes as random_shoes
from .analysis.counting import decision_by_count as decision_by_count
from .analysis.counting import edge_by_count as edge_by_count
from .analysis.counting import effects_of_removal as effects_of_removal
from .analysis.counting import indices as indices
from .analysis.counting import rate_systems as rate_systems
from .analysis.counting.counter import counter_report as counter_report
from .analysis.counting.counter_comparison import compare_counters as compare_counters
from .analysis.counting.ramps import EdgeByCount as EdgeByCount
from .analysis.learning import action_values as action_values
from .analysis.risk import outcomes as outcomes
from .analysis.risk import variance as variance
from .analysis.side_bets import side_bet as side_bet
from .analysis.side_bets import side_bet_effects as side_bet_effects
from .analysis.variations import rule_effects as rule_effects
from .analysis.verification import verify as verify
from .game import Game as Game
from .model.actions import Action as Action
from .model.answers import SwitchEVs as SwitchEVs
from .model.catalogue import presets as presets
from .model.chart import Chart as Chart
from .model.errors import InputError as InputError
from .model.errors import OutOfCardsError as OutOfCardsError
from .model.errors import TooLargeError as TooLargeError
from .model.indexed import IndexChart as IndexChart
from .model.rules import Rules as Rules
from .model.shoe import Shoe as Shoe
from .model.side_bets import SideBet as SideBet
from .rational import RationalGame as RationalGame
from .report.counter_page import counter_page as counter_page
from .report.grid import chart_grid as chart_grid
from .simulation import Table as Table
from .simulation import sample_dealer as sample_dealer
from .simulation import sample_hand as sample_hand
from .simulation import sample_side_bet as sample_side_bet
from .simulation import simulate as simulate
from .simulation import simulate_counter as simulate_counter

__version__: str
