"""The colours that the plots and the page share.

They differ in lightness as well as in hue, so they survive colour blindness and a grey printer.
"""

INK, MUTED, HAIRLINE, PAPER = "#1d2228", "#5b636d", "#d9dce0", "#ffffff"
BLUE, ORANGE = "#2f6ba3", "#d9803a"

# The fill and the lettering of a chart's cell, by its code's first letter.
CODE_COLOURS = {
    "H": ("#f0f0ec", INK),
    "S": ("#f7dc8a", INK),
    "D": ("#7fc4b2", INK),
    "P": (BLUE, PAPER),
    "R": ("#84300f", PAPER),
}
