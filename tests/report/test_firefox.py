"""The page in Firefox, driven over WebDriver BiDi."""

import itertools
import json
import shutil
import subprocess

import pytest
from support.reports import upgrade

from sdkgen.report.diff_html import diff_html

pytestmark = pytest.mark.browser

LISTENING = "WebDriver BiDi listening on "
PATIENCE_SECONDS = 60
# Firefox is to reach nothing but the page's file.
PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.safebrowsing.provider.mozilla.updateURL": "",
    "browser.startup.page": 0,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "toolkit.telemetry.enabled": False,
}


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers = socket, itertools.count()
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._numbers), "method": method, "params": params}))
        answer = json.loads(self._socket.recv(PATIENCE_SECONDS))
        assert answer["type"] == "success", answer
        return answer["result"]

    def type(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        actions = [{"type": "key", "id": "keyboard", "actions": strokes}]
        self.send("input.performActions", context=self.context, actions=actions)

    def text_of(self, selector):
        """Waits for the element."""
        expression = f"""new Promise(function look(done) {{
            const found = document.querySelector({json.dumps(selector)});
            found ? done(found.textContent) : setTimeout(look, 20, done);
        }})"""
        target = {"context": self.context}
        return self.send("script.evaluate", expression=expression, target=target, awaitPromise=True)[
            "result"
        ]["value"]


@pytest.fixture
def tab(tmp_path):
    from websockets.sync.client import connect

    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    assert firefox, "neither firefox-esr nor firefox is on PATH"
    profile = tmp_path / "profile"
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [firefox, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if LISTENING in line).split()[-1]
            with connect(f"{address}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


def test_a_page_from_a_file_keeps_a_mark_across_a_reload(tab, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(diff_html(upgrade()), "utf-8")
    tab.send("browsingContext.navigate", context=tab.context, url=path.as_uri(), wait="complete")
    assert tab.text_of("ins.code") == "size: _builtins.int = 2"

    tab.type("jvf")
    assert tab.text_of(".entry.viewed .name") == "tank.py"
    tab.send("browsingContext.reload", context=tab.context, wait="complete")

    assert tab.text_of(".entry.viewed .name") == "tank.py"
    assert tab.text_of("#viewed-count") == "1 of 3 viewed"
