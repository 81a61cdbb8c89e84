"""Processes that keep a crash or a hang in native code away from their caller."""
