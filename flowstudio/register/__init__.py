"""Each flow's register: a row for each request, to filter, add up and export."""
