"""The thin agent on the game PC: capture, input and the play loop."""
