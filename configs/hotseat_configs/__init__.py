"""Shipped data: game profiles and model presets."""
