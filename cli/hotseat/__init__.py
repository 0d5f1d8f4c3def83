"""The hotseat command and the Python client."""
