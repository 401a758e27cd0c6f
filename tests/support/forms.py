"""Reading a page's forms as a browser would send them."""

from html.parser import HTMLParser


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self._open = [], None

    def handle_starttag(self, tag, attrs):
        found = dict(attrs)
        is_sent = "checked" in found or found.get("type") not in ("checkbox", "radio")
        if tag == "form":
            self.forms.append({})
        elif tag in ("textarea", "select") and "name" in found:
            self._open = tag, found["name"]
            self.forms[-1][found["name"]] = [""]
        elif tag == "option" and "selected" in found:
            self.forms[-1][self._open[1]] = [found["value"]]
        elif tag == "input" and "name" in found and is_sent:
            self.forms[-1].setdefault(found["name"], []).append(found.get("value") or "")

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.forms[-1][self._open[1]] = [data.strip()]

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self._open = None


def form_in(response, field):
    """The values of the page's first form that has this field."""
    reader = _Reader()
    reader.feed(response.text)
    return next(form for form in reader.forms if field in form)
