"""Real games on a virtual display, each with a referee and a scripted teacher."""
