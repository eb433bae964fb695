# A core skill in Skill Schema v1.1. Copy it to ~/.holdover/skills/core/ to use it everywhere.
# Keys that are not explained here are allowed, and have no effect on matching.
id: skill_git_commit
name: git_commit
version: "1.0.0"
# Either of these makes it a core skill, and so does a folder named `core`.
# `tier: untested` overrides `scope: core`.
scope: core
tier: core

description:
  short: Commit one logical change at a time, with a message that says why.
  full: >
    Stage and commit finished work in git: review the diff, leave secrets and unrelated
    files out, and write a commit message in the repository's own style.

triggers:
  hard:
    # Phrases that load the skill. `file_patterns` lists globs whose editing suggests it.
    intents: [git commit, commit this, commit changes, write commit message]
  soft:
    # Words that suggest it.
    keywords: [commit message, stage, staged, commit]
  budget:
    priority: 10  # among equal matches, the higher comes first

# The procedure: `steps` and any other keys, with `constraints.requires` and `constraints.forbids`.
# `composition.uses` names skills to mention with this one.
content:
  steps:
    - name: look
      action: Read `git status` and `git diff` to see everything that changed.
    - name: choose
      action: Stage the files of one logical change by name. Leave the rest for another commit.
    - name: screen
      action: Read `git diff --staged` for keys, tokens, debug output and generated files.
    - name: describe
      action: Write a short imperative subject in the style of `git log`, then a body that says why.
    - name: confirm
      action: Commit, and check with `git status` that nothing was left behind by mistake.
  when_a_hook_fails:
    - Fix what the hook reports, stage the fix and commit again.
    - A failed commit made no commit, so `--amend` would change the previous one.
  ask_first:
    - Pushing, or rewriting a commit that has been pushed.
    - Skipping hooks with `--no-verify`.
    - Committing changes that you did not make.

# Your own text for a size: minimal, compact or full.
renderings:
  minimal:
    content: Commit one logical change, staged by name and free of secrets, and say why in the message.
