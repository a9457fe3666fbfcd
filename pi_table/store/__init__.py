"""Everything that the table keeps in its data folder."""

from pi_table.store.errors import StoreError
from pi_table.store.lock import in_use
from pi_table.store.settings import Settings
from pi_table.store.store import Current, Store

__all__ = ["Current", "Settings", "Store", "StoreError", "in_use"]
