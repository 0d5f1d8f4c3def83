format: 1

# Freeciv's GTK client. Its menus and dialogs belong to the same process, and are included.
window:
  window_class: freeciv

# Below this confidence the agent asks.
threshold: 0.7

# What the game's shortcuts do. A goal that names one can be answered with its key.
keys:
  go back or cancel: escape
  confirm: enter
