"""One module for each part of the page. A handler takes a `PageRequest`."""
