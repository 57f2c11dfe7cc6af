"""Both pages start, and answer the user, in Firefox.

A script that is added to the page does the user's part, and prints what it sees.
"""

import json
import os
import re
import shutil
import subprocess

from support import InspectorTest

PREFERENCES = {
    "browser.dom.window.dump.enabled": True,
    # The rest keep it off the network.
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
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
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}

PROGRAM = """\
import time
def search():
    return -1.0 in range(100_000)
end = time.thread_time() + 0.2
while time.thread_time() < end:
    search()
"""


class Firefox(InspectorTest):
    def texts_after(self, view, action, selector, *options):
        result = self.inspect(view, PROGRAM, "-o", "page.html", *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        page = self.folder / "page.html"
        texts = f"[...document.querySelectorAll({selector!r})].map(e => e.textContent)"
        script = f"<script>{action}; dump(`\\nseen ${{JSON.stringify({texts})}}\\n`)</script>"
        page.write_text(page.read_text() + script)
        profile = self.folder / "profile"
        profile.mkdir()
        settings = (f"user_pref({json.dumps(item)[1:-1]});\n" for item in PREFERENCES.items())
        (profile / "user.js").write_text("".join(settings))
        picture = self.folder / "picture.png"
        output = subprocess.run(
            ["firefox-esr", "--headless", "--no-remote", "--profile", profile]
            + ["--window-size=1280,720", "--screenshot", picture, page.as_uri()],
            env=os.environ | {"HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        ).stdout
        if folder := os.environ.get("SCREENSHOTS"):
            shutil.copy(picture, f"{folder}/{view}-firefox.png")
        seen = re.search("^seen (.*)", output, re.MULTILINE)
        self.assertIsNotNone(seen, output)
        return json.loads(seen[1])

    def test_step(self):
        action = "byId('source').children[1].click(); byId('forward').click()"
        texts = self.texts_after(
            "step", action, "#source .current .gutter, #calls .faint", "--limit=50"
        )
        self.assertEqual(texts, ["2", "program.py:2"])

    def test_report(self):
        action = "byId('flame').lastChild.click()"
        texts = self.texts_after("report", action, ".flame, #source .current .gutter")
        self.assertEqual(texts, ["all", "<module>", "search", "3"])
