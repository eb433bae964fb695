"""Constitutions: a project's laws, how they are told to the agent, and how they are enforced."""
