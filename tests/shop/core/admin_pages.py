"""The admin's forms, sent back as a browser would send them."""

from collections import defaultdict
from html.parser import HTMLParser

from django.db import connection
from django.test.utils import CaptureQueriesContext


class OpenForm(HTMLParser):
    def __init__(self, client, url):
        super().__init__()
        self.client, self.url = client, url
        self.values = defaultdict(list)
        self._select = self._textarea = None
        self.feed(client.get(url).text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name, kind = attributes.get("name"), attributes.get("type")
        if tag == "select":
            self._select = name
        elif tag == "textarea":
            self._textarea = name
        elif tag == "option" and "selected" in attributes:
            self.values[self._select].append(attributes["value"])
        elif kind == "checkbox":
            if "checked" in attributes:
                self.values[name].append(attributes.get("value", "on"))
        elif tag == "input" and name and kind not in ("file", "submit"):
            self.values[name].append(attributes.get("value", ""))

    def handle_data(self, data):
        if self._textarea:
            self.values[self._textarea].append(data.removeprefix("\n"))
            self._textarea = None

    def save(self, **typed):
        """The errors by field; empty if it was saved."""
        response = self.client.post(self.url, {**self.values, **typed})
        if response.status_code == 302:
            return {}
        errors = response.context["adminform"].form.errors
        assert errors
        return {field: " ".join(messages) for field, messages in errors.items()}


def queries_for(client, url):
    """Once the process has loaded what it keeps."""
    assert client.get(url).status_code == 200
    with CaptureQueriesContext(connection) as queries:
        client.get(url)
    return len(queries)
