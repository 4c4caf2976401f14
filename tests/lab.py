"""JupyterLab in a real browser. Set SCREENSHOTS to a folder to keep a picture of each page."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support import write

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MARKS = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium"),
]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
expect.set_options(timeout=90_000)


@contextmanager
def jupyterlab(folder, browser):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token, home = os.urandom(8).hex(), folder.parent / f"{folder.name}-lab"
    options = [
        *("--ip=127.0.0.1", f"--port={port}", "--no-browser", "--allow-root"),
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }
    no_news = "@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    all_cells = "@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    settings = {no_news: '{"fetchNews": "false"}', all_cells: '{"windowingMode": "none"}'}
    settings["@jupyterlab/apputils-extension/themes.jupyterlab-settings"] = (
        '{"adaptive-theme": true}'
    )
    write(home / "settings", settings)
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            while not is_listening(port):
                assert server.poll() is None
                time.sleep(0.2)
            page = browser.new_page(viewport={"width": 1500, "height": 1000})
            page.set_default_timeout(90_000)
            page.goto(f"http://127.0.0.1:{port}/lab?token={token}")
            page.locator(".jp-Launcher").wait_for()
            try:
                yield page
            finally:
                look(page, f"last-{folder.name}")
        finally:
            server.terminate()


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def look(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.wait_for_timeout(700)
        page.screenshot(path=f"{folder}/{name}.png")


def menu(page, title, item):
    page.locator(".lm-MenuBar-itemLabel", has_text=re.compile(f"^{title}$")).click()
    page.locator(".lm-Menu-itemLabel", has_text=re.compile(f"^{item}$")).click()


def tab(page, title):
    page.locator("#jp-main-dock-panel .lm-TabBar-tabLabel").get_by_text(title, exact=True).click()
