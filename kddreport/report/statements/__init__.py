"""Which sentences a report holds. Every threshold of its wording lies here or below."""

import pkgutil
from importlib import import_module

# Importing a module enters its passages in `PASSAGES`.
for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
