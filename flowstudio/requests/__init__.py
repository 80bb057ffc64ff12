"""A request as its people see it: one page and one thread, however many runs carry it."""
