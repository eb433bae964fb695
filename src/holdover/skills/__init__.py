"""Skills: finding, compiling and rendering them, and routing prompts and edits to them."""
