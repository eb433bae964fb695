"""Which handlers run for each hook event and command, and the loop that runs them."""
