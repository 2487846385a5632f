"""Many landscapes on one grid, with a table that describes them. The one place for parallel work."""
