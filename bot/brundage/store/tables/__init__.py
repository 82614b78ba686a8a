"""The schema, one module per subject."""

import pkgutil
from importlib import import_module

from sqlalchemy import MetaData

from brundage.store.tables.base import metadata


def whole_schema() -> MetaData:
    """Every table. A command otherwise declares only those that it uses."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return metadata
