"""The Match records page."""
