"""From pixels and words to an action: the store, screen reading, recall and the models."""
