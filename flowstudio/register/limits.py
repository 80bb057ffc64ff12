MAX_FORM_COLUMNS = 200  # of one version; a group's fields each count
MAX_PICKS = 30
MAX_OFFERS = 1_000
MAX_CELL_LENGTH = 32_000  # characters; Excel holds little more
MAX_FILTERS = 20
MAX_GROUPS = 200
MAX_VIEWS = 50  # that one person saves for one flow
