"""The databases that `sql.query` reaches."""
