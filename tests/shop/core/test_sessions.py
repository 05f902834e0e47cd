"""The store overrides a private method of Django's. These fail if a release changes its part."""

import pytest
from django.contrib.sessions.models import Session
from django.db.models.sql.compiler import SQLCompiler

from shop.core.sessions import SessionStore
from tests import factories


@pytest.fixture
def key(db):
    session = SessionStore()
    session["cart"] = 7
    session.create()
    return session.session_key


def test_a_session_is_read_without_compiling_a_query(key, monkeypatch):
    SessionStore(key).load()
    monkeypatch.delattr(SQLCompiler, "as_sql")
    assert SessionStore(key)["cart"] == 7


def test_neither_an_expired_key_nor_a_made_up_one_is_taken_on(key):
    Session.objects.update(expire_date=factories.LONG_AGO)
    for sent in (key, "a" * 32):
        session = SessionStore(sent)
        assert session.load() == {}
        assert session.session_key is None
