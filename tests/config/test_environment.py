import pytest

from config import environment
from config.errors import StartError
from config.home import Home


@pytest.mark.parametrize(
    ("url", "port", "implicit_tls", "starttls"),
    [
        ("smtp://mail.example", 25, False, False),
        ("smtp://me:secret@mail.example", 587, False, True),
        ("smtp://me:secret@mail.example:2525", 2525, False, True),
        ("smtps://me:secret@mail.example", 465, True, False),
    ],
)
def test_a_mail_password_is_only_sent_encrypted(url, port, implicit_tls, starttls):
    mail = environment.parse_mail_server(url)
    assert mail["EMAIL_PORT"] == port
    assert (mail["EMAIL_USE_SSL"], mail["EMAIL_USE_TLS"]) == (implicit_tls, starttls)


def test_mail_credentials_are_percent_decoded():
    mail = environment.parse_mail_server("smtp://me%40shop.example:a%2Fb@mail.example")
    assert (mail["EMAIL_HOST_USER"], mail["EMAIL_HOST_PASSWORD"]) == ("me@shop.example", "a/b")


@pytest.mark.parametrize(
    ("parse", "url"),
    [
        (environment.parse_mail_server, "imap://me:secret@mail.example"),
        (environment.parse_mail_server, "smtp://me:secret@mail.example:port"),
        (environment.parse_database, "mysql://me:secret@db.example/shop"),
        (environment.parse_database, "postgres://me:secret@db.example"),
        (environment.parse_database, "secret"),
        (environment.parse_site, "shop.example"),
        (environment.parse_bind, "8000"),
        (environment.parse_bind, "0.0.0.0:70000"),
        (environment.parse_networks, "proxy.example"),
        (lambda text: environment.parse_queues(text, ["celery", "bulk"]), "celery,mail"),
    ],
)
def test_a_bad_url_is_explained_and_not_repeated(parse, url):
    with pytest.raises(StartError, match="must look like") as refused:
        parse(url)
    assert "secret" not in str(refused.value)


@pytest.mark.parametrize(
    ("parse", "text"),
    [(environment.parse_networks, "127.0.0.1, 0.0.0.0/0"), (environment.parse_secret_key, "short")],
)
def test_an_unsafe_value_is_refused(parse, text):
    with pytest.raises(StartError):
        parse(text)


def test_backups_cannot_be_kept_among_the_photos(monkeypatch, tmp_path):
    monkeypatch.setenv("LARDER_MEDIA_DIR", str(tmp_path))
    monkeypatch.setenv("LARDER_BACKUP_DIR", str(tmp_path / "backups"))
    with pytest.raises(StartError, match="LARDER_MEDIA_DIR"):
        Home.from_environment()


def test_the_demo_and_the_real_shop_have_separate_default_folders(monkeypatch):
    monkeypatch.delenv("LARDER_HOME", raising=False)
    demo, real = Home.from_environment(demo=True).path, Home.from_environment().path
    assert not demo.is_relative_to(real)
    assert not real.is_relative_to(demo)


def test_each_data_folder_keeps_a_secret_key_of_its_own(tmp_path):
    first, second = Home(tmp_path / "first"), Home(tmp_path / "second")
    first.prepare()
    key = first.read_secret_key()
    first.prepare()
    second.prepare()
    assert first.read_secret_key() == key != second.read_secret_key()
