"""One module for each `EventType`, so that a hook imports only what its event needs."""
