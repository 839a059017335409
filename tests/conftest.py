import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def no_mlir(tmp_path):
    """The environment of a machine that has none."""
    return {"SCOPEFUZZ_SEARCH": "", "XDG_CACHE_HOME": str(tmp_path / "empty-cache")}
