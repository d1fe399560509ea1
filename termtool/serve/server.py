"""Listening on this machine alone, until Ctrl-C."""

import errno
import logging
import socket
import threading
import time
import webbrowser
from collections.abc import Callable

from waitress.server import create_server

from termtool.base.errors import DataError
from termtool.base.limits import MAX_REQUEST_BYTES
from termtool.serve.app import application
from termtool.serve.guards import Guard
from termtool.serve.site import Site

_THREADS = 16  # so many questions can be under way at once
_USUAL_PORT = 8765


def listen(port: int | None) -> socket.socket:
    """With no port chosen, the usual one keeps bookmarks working, but any other will do."""
    try:
        return socket.create_server(("127.0.0.1", _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"is closed ({error.strerror})"
        raise DataError(f"port {port} {cause}; choose another, or give --port 0 for any") from None


def serve(site: Site, listener: socket.socket, browse: bool, say: Callable[[str], object]) -> None:
    """Print the address, and answer until the main thread is interrupted."""
    guard = Guard(listener.getsockname()[1])
    logging.getLogger("waitress").setLevel(logging.CRITICAL)
    server = create_server(
        application(site, guard),
        sockets=[listener],
        threads=_THREADS,
        channel_request_lookahead=1,  # it tells a question that its asker has gone
        max_request_header_size=MAX_REQUEST_BYTES,
        max_request_body_size=MAX_REQUEST_BYTES,
        outbuf_high_watermark=1 << 20,
        outbuf_overflow=1 << 30,  # no text goes to a temporary file
    )
    site.build().overview  # noqa: B018
    print(guard.address, flush=True)
    say("Ctrl-C stops the server.")

    def open_browser() -> None:
        if not webbrowser.open(guard.launch_address()):
            say("There is no browser to open here; paste the address above into one.")

    def keep_codes() -> None:
        while True:
            site.codes.restore(lambda: site.build().index)
            time.sleep(0.5)

    for work in server.run, keep_codes, *([open_browser] if browse else []):
        threading.Thread(target=work, daemon=True).start()
    while True:
        time.sleep(0.1)
        site.tend()
