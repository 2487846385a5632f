"""The dashboard and its report. Python computes; the views, in assets/, draw with Bokeh.

Nothing is imported here, since worker processes import this package too.
"""
