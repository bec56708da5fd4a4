"""Only the browser that was given the link may use the app, and only from the app's own pages."""

import secrets
from dataclasses import dataclass

from flask import Flask, Response, abort, request

LOOPBACK = "127.0.0.1"
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; frame-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Guard:
    port: int
    token: str

    def protect(self, app: Flask) -> None:
        app.before_request(self._admit)
        app.after_request(self._finish)

    @property
    def _cookie(self) -> str:
        """A browser shares cookies between the ports of a host, so each app names its own."""
        return f"kddreport-{self.port}"

    def _admit(self) -> None:
        # Another name that leads to this machine is a web page's way in (DNS rebinding).
        if request.headers.get("Host") not in (f"{LOOPBACK}:{self.port}", f"localhost:{self.port}"):
            abort(403)
        own_origin = f"http://{request.host}"
        if request.headers.get("Origin", own_origin) != own_origin:
            abort(403)
        if self._is_token(request.args.get("token")):
            return
        is_own = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
        names_origin = request.method in ("GET", "HEAD") or "Origin" in request.headers
        if not (is_own and names_origin and self._is_token(request.cookies.get(self._cookie))):
            abort(403)

    def _finish(self, response: Response) -> Response:
        if self._is_token(request.args.get("token")) and response.status_code != 403:
            response.set_cookie(self._cookie, self.token, httponly=True, samesite="Strict")
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self.token.encode())
