"""Recall: a correction is reused at once, with no training."""
