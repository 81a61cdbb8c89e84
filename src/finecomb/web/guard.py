"""What every request must pass, and the headers that every response carries."""

import secrets
from typing import NamedTuple

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
COOKIE = "finecomb"

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
        " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = (
    "Open the whole address that `finecomb serve` printed, with its token. It changes at each start.\n"
)


class Access(NamedTuple):
    port: int
    token: str
    root: str
    """A random path that holds the app. Cookies ignore ports, so only this keeps ours from other servers."""

    @classmethod
    def fresh(cls, port: int) -> "Access":
        return cls(port, secrets.token_urlsafe(32), f"/{secrets.token_hex(8)}")

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"

    def admits(self, token: str | None) -> bool:
        return secrets.compare_digest((token or "").encode(errors="replace"), self.token.encode())


class Guard:
    """Wraps the whole app, so that static files and error pages are covered too."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        # Browsers leave the default port out of Host and Origin.
        port = "" if access.port == 80 else f":{access.port}"
        self._hosts = {LOOPBACK + port, f"localhost{port}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, access = Request(scope), self._access
        arriving = access.admits(request.query_params.get("token"))
        refusal = self._refusal(request, arriving)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                # Our own files change their path at each start. Nothing of a deal may stay in a cache.
                lasting = message["status"] == 200 and scope["path"].startswith(f"{access.root}/static/")
                headers["Cache-Control"] = "private, max-age=86400" if lasting else "no-store"
                if arriving and not refusal:
                    cookie = f"{COOKIE}={access.token}; Path={access.root}; HttpOnly; SameSite=Lax"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        entry = RedirectResponse(f"{access.root}/?token={access.token}") if scope["path"] == "/" else None
        await (refusal or entry or self._app)(scope, receive, send_guarded)

    def _refusal(self, request: Request, arriving: bool) -> Response | None:
        host = request.headers.get("host", "").lower()
        if host not in self._hosts:
            return PlainTextResponse(f"This server answers only to {LOOPBACK} and localhost.\n", 403)
        foreign = request.headers.get("origin", f"http://{host}") != f"http://{host}"
        # Another site's images and scripts send no Origin. Its links open a page that it cannot see.
        linked = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        if not linked and request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            foreign = True
        if foreign:
            return PlainTextResponse("Requests from other sites are refused.\n", 403)
        if not (arriving or self._access.admits(request.cookies.get(COOKIE))):
            return PlainTextResponse(_NO_TOKEN, 401)
        return None
