"""Readers of other tools' stores, one module each. `transfer.import_` does the writing."""
