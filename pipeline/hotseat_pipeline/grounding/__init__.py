"""The grounding model: one pass ranks every place and choice on a screen."""
