"""The client's address and scheme, settled once for everything that follows."""

from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse

Address = IPv4Address | IPv6Address


def proxy_middleware(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Removed, so that no library reads them with a trust of its own.
        chain = request.META.pop("HTTP_X_FORWARDED_FOR", "")
        scheme = request.META.pop("HTTP_X_FORWARDED_PROTO", "")
        if peer := _parse(request.META.get("REMOTE_ADDR", "")):
            request.META["REMOTE_ADDR"] = str(_client(peer, chain.split(",")))
            if _is_trusted(peer) and scheme.rpartition(",")[2].strip() == "https":
                request.META["wsgi.url_scheme"] = "https"
        return get_response(request)

    return middleware


def _client(peer: Address, chain: list[str]) -> Address:
    """Each proxy appends whom it heard from. Before the first stranger, a client wrote anything."""
    while chain and _is_trusted(peer) and (previous := _parse(chain.pop())):
        peer = previous
    return peer


def _is_trusted(address: Address) -> bool:
    return any(address in network for network in settings.TRUSTED_PROXIES)


def _parse(text: str) -> Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
