import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

from tests.web import ENV, ROOT, Reply, html, prose, tree


def test_a_terminal_gets_a_live_display_that_a_title_cannot_command(serve, tmp_path):
    pages = tree(30, delay=0.3)
    pages["/"] = Reply(html("Telescope [red]\x1b]0;x\x07", prose(0, "telescope"), ["/1"]))
    site, (screen, terminal) = serve(pages), pty.openpty()
    arguments = ["-akeywords=telescope", f"-aseeds={site.url}", f"-aout={tmp_path}", "-amax_pages=8"]
    command = [sys.executable, "-m", "scrapy", "crawl", "topic", *arguments, "-sDOWNLOAD_DELAY=0.4"]
    process = subprocess.Popen(command, cwd=ROOT, env=ENV | {"TERM": "xterm"}, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while data := os.read(screen, 4096):
            shown += data
    assert process.wait() == 0
    text = shown.decode()
    assert re.search(r"Fetched [1-7] of 8, saved \d", text)
    assert re.search(r"Recent harvest 100%, [\d.]+ a second, 0:00:\d\d to max_pages", text)
    assert "+ Telescope [red]]0;x" in text
    assert "\x07" not in text


def test_without_a_terminal_the_figures_go_to_the_log_and_the_stats(serve, crawl):
    log = crawl(serve(tree(13, delay=0.3)), LOGSTATS_INTERVAL=0.2, LOG_LEVEL="INFO").log
    assert re.search(r"Fetched \d+ of 1,000, saved \d+, recent harvest 100%, [\d.]+ a second, [\d:]+ to max_pages", log)
    assert "'topic/recent_harvest': 1.0" in log
    assert "\x1b" not in log
