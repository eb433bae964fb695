"""Other tools' stores, one module each. They only read; `exchange.intake` writes."""
