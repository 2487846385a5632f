"""A slide's map as the dashboard and the report hold it. `mapping.py` has its view's session."""
