"""Who may ask. The texts may be private, and any web page can send requests to this machine."""

import secrets
from urllib.parse import urlencode

from flask import Flask, abort, redirect, request
from werkzeug import Response

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Lets in only the requests that have the token, and are addressed to this very server."""

    def __init__(self, port: int) -> None:
        self._hosts = f"127.0.0.1:{port}", f"localhost:{port}"
        self._cookie = f"termtool-{port}"  # a browser shares cookies between ports
        self._token = secrets.token_urlsafe(24)
        self._launch: str | None = None

    @property
    def address(self) -> str:
        return f"http://{self._hosts[0]}/?token={self._token}"

    def launch_address(self) -> str:
        """An address that signs in once. Other users can read a browser's command line."""
        self._launch = secrets.token_urlsafe(24)
        return f"http://{self._hosts[0]}/?token={self._launch}"

    def protect(self, app: Flask) -> None:
        app.before_request(self._admit)
        app.after_request(_with_headers)

    def _admit(self) -> Response | None:
        host, typed = request.headers.get("Host", "").lower(), request.args.get("token")
        if host not in self._hosts:  # as when a site points its own name at this machine
            abort(403, f"this server answers only as {' or '.join(self._hosts)}")
        if _is_same(typed, self._launch):
            self._launch = None
        elif not any(_is_same(t, self._token) for t in (typed, request.cookies.get(self._cookie))):
            abort(
                403, "the token is missing or old; open the address that `termtool serve` printed"
            )
        if request.method not in ("GET", "HEAD"):
            # A program sends no Origin, but then it has given the token itself, and no cookie.
            unnamed = f"http://{host}" if _is_same(typed, self._token) else None
            if request.headers.get("Origin", unnamed) != f"http://{host}":
                abort(403, "only termtool's own page may save codes")
        elif (
            typed
            and request.endpoint == "page"
            and "text/html" in request.accept_mimetypes.values()
        ):
            return self._signed_in()
        return None

    def _signed_in(self) -> Response:
        """A cookie takes the token's place, so that no address that is copied has it."""
        others = [pair for pair in request.args.items(multi=True) if pair[0] != "token"]
        response = redirect(f"{request.path}?{urlencode(others)}".rstrip("?"))
        response.set_cookie(self._cookie, self._token, httponly=True, samesite="Strict")
        return response


def _is_same(given: str | None, token: str | None) -> bool:
    return bool(given and token and secrets.compare_digest(given.encode(), token.encode()))


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
