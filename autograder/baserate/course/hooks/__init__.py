"""How the stock nbgrader commands and Formgrader reach the kit, for its assignments only."""

from pathlib import Path

import nbgrader.apps.api
import nbgrader.apps.autogradeapp
from traitlets.config import Config

from baserate.course.hooks.autograde import KitAutograde


def install(config: Config, config_file: str) -> None:
    """Called from the course's nbgrader_config.py."""
    config.Baserate.course = str(Path(config_file).resolve().parent)
    # No setting chooses the autograder's class, and its preprocessors never see a submission
    # whose notebook is renamed, damaged or missing. These two modules are where it is created.
    nbgrader.apps.autogradeapp.Autograde = nbgrader.apps.api.Autograde = KitAutograde
    for section, setting, hook in [
        ("ExchangeFactory", "collect", "collect.LinkSafeCollect"),
        ("ExchangeFactory", "release_feedback", "feedback.ExchangeOnlyRelease"),
        ("ExportApp", "plugin_class", "export.QuotedExport"),
        ("GenerateFeedback", "exporter_class", "feedback.FeedbackExporter"),
    ]:
        config[section].setdefault(setting, f"{__name__}.{hook}")
    config.Baserate.setdefault("late_plugin", config.AssignLatePenalties.get("plugin_class"))
    config.AssignLatePenalties.plugin_class = f"{__name__}.late.LatePenalty"
