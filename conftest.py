from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

pytest_plugins = [
    "tests.fixtures.web",
    "tests.fixtures.database",
    "tests.fixtures.commands",
    "tests.fixtures.browser",
]
