"""Skills: finding their files, reading them, and rendering them at three sizes."""
