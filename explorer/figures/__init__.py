"""Matplotlib figures, for print and for static reports."""
