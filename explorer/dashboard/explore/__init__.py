"""The Explore view: one data set, or two side by side."""
