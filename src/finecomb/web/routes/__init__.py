"""A module a page. Each has a `router`."""
