"""Let an answer use all of Matplotlib, without drawing anything or losing time to it."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PLOTTING_MODULES = ("matplotlib", "mpl_toolkits", "seaborn", "pandas.plotting")


def prepare_matplotlib() -> None:
    """If Matplotlib is imported, make it independent of this machine, and stop it from drawing."""
    matplotlib: Any = sys.modules.get("matplotlib")
    if not matplotlib:
        return
    # These read and write caches in the home directory, or load extension modules.
    for name in ("pyplot", "backends.backend_agg"):
        __import__(f"matplotlib.{name}")
    matplotlib.rcdefaults()
    matplotlib.rcParams["figure.max_open_warning"] = 0
    fonts = matplotlib.font_manager.fontManager
    data_path = matplotlib.get_data_path()
    fonts.ttflist = [font for font in fonts.ttflist if font.fname.startswith(data_path)]
    matplotlib.figure.Figure.draw = matplotlib.pyplot.pause = lambda *args, **kwargs: None
    matplotlib.pyplot.show = lambda *args, **kwargs: close_figures()  # as a notebook does


def close_figures() -> None:
    """Free the memory of every open figure."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
