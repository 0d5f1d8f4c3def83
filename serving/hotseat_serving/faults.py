"""Telling a caller about a failure of ours, so that it is not taken for a missing cluster."""

import logging

_log = logging.getLogger("ray.serve")


def report_fault(error: Exception) -> str:
    _log.error("A request failed", exc_info=error)
    return f"The cluster failed: {error!r}. Its traceback is in cluster/supervisor.log there."
