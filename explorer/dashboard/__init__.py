"""The dashboard and its report. Python computes; the views, in assets/, draw with Bokeh.

Nothing heavy is imported here, since worker processes import this package too.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.dashboard.app import Dashboard


def explore(data: Any = None, **settings: Any) -> "Dashboard":
    """The dashboard, for a notebook's cell to show.

    `data` is a path, a DataFrame, an array of points, a dataset, a filtration or a module. The
    settings are those of the command line, such as `function="dtm"` or `max_scale=200`.
    """
    from explorer.dashboard.app import in_notebook

    return in_notebook(data, settings)
