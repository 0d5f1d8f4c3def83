"""The one store: SQLite for records, content-addressed files for frames."""
