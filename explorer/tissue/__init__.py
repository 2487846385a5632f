"""Results as places on a slide: its highest loops, and the map of its tiles."""
