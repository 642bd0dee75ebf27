import os

from hypothesis import HealthCheck, settings

pytest_plugins = ["support.servers"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

os.environ["GENREFACET_TRACEBACK"] = "1"  # a fault of ours must not pass for a tidy refusal
# Tests start the command hundreds of times, and each start would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
