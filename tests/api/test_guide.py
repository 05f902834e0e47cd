import re
from pathlib import Path

from shop.clients.models import ApiToken
from shop.orders.models import Order
from tests import factories

GUIDE = Path(__file__).parents[2] / "docs/guides/api.md"


def test_the_guides_examples_run_as_written(live_server, admin_user, no_broker, monkeypatch):
    factories.slot_pattern()
    monkeypatch.setenv("LARDER_URL", live_server.url)
    monkeypatch.setenv("STAFF_EMAIL", admin_user.email)
    monkeypatch.setenv("STAFF_PASSWORD", factories.PASSWORD)
    monkeypatch.setenv("no_proxy", "*")
    examples = re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    exec("\n".join(examples), {})
    order = Order.objects.get()
    assert (order.version, order.subtotal, order.discount) == (2, 1080, 200)
    assert not ApiToken.objects.exists()
