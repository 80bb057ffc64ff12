from hypothesis import settings

# `pytest tests/properties --hypothesis-profile=thorough` tries twenty times as many examples.
settings.register_profile("thorough", max_examples=2_000)
