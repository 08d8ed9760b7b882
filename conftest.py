from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

pytest_plugins = [
    "tests.fixtures.web",
    "tests.fixtures.database",
    "tests.fixtures.commands",
    "tests.fixtures.browser",
]


def pytest_collection_modifyitems(items):
    """Tests that start servers go first, so that no worker is left alone with them at the end."""
    items.sort(key=lambda item: "server" not in item.nodeid.split("::")[0])
