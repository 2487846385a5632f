"""Serving the dashboard: to one user on their own machine, or to a team."""
