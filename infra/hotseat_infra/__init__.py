"""Starting a cluster, and real games to try it on."""
