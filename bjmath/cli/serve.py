"""`bjmath serve`: a calculator in the browser, and a JSON API."""

import threading
import webbrowser

from bjmath.cli.options import Whole


def serve(*, port: Whole = 8021, no_browser: bool = False) -> None:
    """Serve the calculator to this computer only, until Ctrl-C.

    Args:
        port: The port on 127.0.0.1. With 0, any that is free.
        no_browser: Do not open the page.
    """
    from bjmath.web.server import address_of, listen, server

    with listen(port) as listener:
        address = address_of(listener)
        print(f"Serving {address} until Ctrl-C.", flush=True)
        if not no_browser:  # A browser in the terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server().run([listener])
