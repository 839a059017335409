import pkgutil
import subprocess
import sys
from importlib import import_module

from scopecheck import dialects
from scopecheck.dialects.listing import DIALECTS


def test_each_module_of_a_dialect_is_listed():
    names = {module.name for module in pkgutil.iter_modules(dialects.__path__)} - {"listing"}
    assert set(DIALECTS) == {import_module(f"scopecheck.dialects.{n}").DIALECT for n in names}


def test_the_native_child_loads_no_dialect():
    script = "import sys, scopecheck.engine.native.child; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "scopecheck.engine.native.child" in loaded and "scopecheck.dialects" not in loaded
