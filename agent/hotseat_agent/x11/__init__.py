"""Capture and input on X11."""
