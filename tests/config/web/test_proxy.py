from ipaddress import ip_network

import pytest

from config.web.proxy import proxy_middleware


@pytest.fixture(autouse=True)
def _trust(settings):
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1"), ip_network("10.0.0.0/24")]


def as_the_shop_sees_it(rf, peer, chain):
    headers = {"X-Forwarded-For": chain, "X-Forwarded-Proto": "https"}
    return proxy_middleware(lambda seen: seen)(rf.get("/", REMOTE_ADDR=peer, headers=headers))


@pytest.mark.parametrize(
    ("peer", "chain", "client"),
    [
        ("127.0.0.1", "203.0.113.7", "203.0.113.7"),
        ("127.0.0.1", "198.51.100.1, 203.0.113.7", "203.0.113.7"),
        ("127.0.0.1", "10.0.0.9, 203.0.113.7, 10.0.0.5", "203.0.113.7"),
        ("::ffff:127.0.0.1", "2001:db8::1", "2001:db8::1"),
        ("127.0.0.1", "203.0.113.7, nonsense", "127.0.0.1"),
        ("127.0.0.1", "", "127.0.0.1"),
    ],
)
def test_the_client_is_the_first_stranger_behind_trusted_proxies(rf, peer, chain, client):
    request = as_the_shop_sees_it(rf, peer, chain)
    assert (request.META["REMOTE_ADDR"], request.scheme) == (client, "https")
    assert "X-Forwarded-For" not in request.headers


def test_a_stranger_chooses_neither_its_address_nor_its_scheme(rf):
    request = as_the_shop_sees_it(rf, "203.0.113.7", "198.51.100.1")
    assert (request.META["REMOTE_ADDR"], request.scheme) == ("203.0.113.7", "http")


def test_not_even_loopback_is_trusted_unless_it_is_named(rf, settings):
    settings.TRUSTED_PROXIES = []
    request = as_the_shop_sees_it(rf, "127.0.0.1", "198.51.100.1")
    assert (request.META["REMOTE_ADDR"], request.scheme) == ("127.0.0.1", "http")
