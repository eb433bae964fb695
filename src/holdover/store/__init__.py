"""SQLite, migrations, project identity and configuration."""
