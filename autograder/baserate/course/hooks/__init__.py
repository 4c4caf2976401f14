"""How the stock nbgrader commands and Formgrader reach the kit, for its assignments only."""

from pathlib import Path
from typing import Any

import nbgrader.apps.api
import nbgrader.apps.autogradeapp
from traitlets.config.loader import Config, LazyConfigValue

from baserate.course.hooks.autograde import KitAutograde
from baserate.course.hooks.formgrader import show_standings
from baserate.course.hooks.globs import take_literally
from baserate.course.site import site_config


def install(config: Config, config_file: str) -> None:
    """Called from the course's nbgrader_config.py."""
    folder = Path(config_file).resolve().parent
    config.Baserate.course, site = str(folder), site_config(folder)
    take_literally(folder)
    show_standings()
    # No setting chooses the autograder's class, and its preprocessors never see a submission
    # whose notebook is renamed, damaged or missing. These two modules are where it is created.
    nbgrader.apps.autogradeapp.Autograde = nbgrader.apps.api.Autograde = KitAutograde
    for section, setting, hook in [
        ("ExchangeFactory", "collect", "collect.LinkSafeCollect"),
        ("ExchangeFactory", "release_feedback", "feedback.ExchangeOnlyRelease"),
        ("ExportApp", "plugin_class", "export.QuotedExport"),
        ("GenerateFeedback", "exporter_class", "feedback.FeedbackExporter"),
    ]:
        if setting not in site[section]:
            config[section].setdefault(setting, f"{__name__}.{hook}")
    # A whole list, since Formgrader reads this file many times and would append at each.
    steps: list[Any] = []
    for each in (site, config):
        given = each.HTMLExporter.get("preprocessors", steps)
        steps = given.get_value(steps) if isinstance(given, LazyConfigValue) else given
    ours = [f"{__name__}.formgrader.EscapeNames", f"{__name__}.reasons.CommentBoxes"]
    config.HTMLExporter.preprocessors = [*steps, *ours]
    late = (each.AssignLatePenalties.get("plugin_class") for each in (config, site))
    theirs = [each for each in late if each and not str(each).startswith(__name__)]
    config.Baserate.setdefault("late_plugin", next(iter(theirs), None))
    config.AssignLatePenalties.plugin_class = f"{__name__}.late.LatePenalty"
