"""The frozen screen side: words and visual features, recomputed only where pixels changed."""
