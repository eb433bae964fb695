"""Whether injected text was used, and how that changes what is injected next."""
