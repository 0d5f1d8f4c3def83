"""From pixels and words to an action: the store, screen reading, recall and the models."""

import os

# These libraries read their switches on import, and report to their makers by default.
# Every Hotseat process imports this package first.
os.environ.update(
    HF_HUB_DISABLE_TELEMETRY="1",
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_MODEL_CATALOG_URI="",
    ORT_DISABLE_TELEMETRY="1",
    RAY_USAGE_STATS_ENABLED="0",
    RAY_USAGE_STATS_REPORT_URL="http://127.0.0.1:9/",
)
