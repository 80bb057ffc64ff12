"""A batch: one run for each row of a spreadsheet."""
