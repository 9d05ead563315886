"""Exact blackjack probabilities.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that importing
bjmath loads neither numba nor sympy.
"""

import lazy_loader as _lazy_loader

from bjmath.model import hooks as _hooks

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)

# Python runs this file before any other in the package, even when it only unpickles a result,
# so the hooks are always bound before the model calls one.
_hooks.read_chart.bind("bjmath.files.charts:read_chart")
_hooks.chart_from_function.bind("bjmath.files.charts:chart_from_function")
_hooks.save_chart.bind("bjmath.files.export:save_chart")
_hooks.read_indices.bind("bjmath.files.counting.indices:read_indices")
_hooks.save_indices.bind("bjmath.files.counting.indices:save_indices")
_hooks.read_ramp.bind("bjmath.files.counting.ramps_and_tags:read_ramp")
_hooks.read_side_bet.bind("bjmath.files.pay_tables:read_side_bet")
_hooks.read_tags.bind("bjmath.files.counting.ramps_and_tags:read_tags")
_hooks.legal_actions.bind("bjmath.engine:legal_actions")
_hooks.result_text.bind("bjmath.report.rendering:result_text")
_hooks.result_html.bind("bjmath.report.rendering:result_html")
_hooks.plot.bind("bjmath.report.plots:plot")
