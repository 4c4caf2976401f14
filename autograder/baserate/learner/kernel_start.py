"""IPython runs a copy of this as it starts, so that `%check` works before a lesson's top cell.

Nothing of the kit is imported until one of these magics is used.
"""

if __name__ == "__main__":
    __import__("IPython").get_ipython().magics_manager.lazy_magics.update(
        dict.fromkeys(["check", "hint", "needs", "pack", "score"], "baserate.learner.magics")
    )
