# What agents must know and obey in this project. `holdover check` finds mistakes in this
# file, and `holdover constitution show` prints it as an agent gets it.
# `holdover constitution test` shows what its checks would have stopped in past sessions.
name: NAME
version: "0.1.0"

north_star:
  statement: ""  # one sentence on what the project is for

laws:
#  - id: no-force-push
#    rule: Never force-push.
#    strength: hard            # hard: the check denies the call. soft: it adds a note.
#    rationale: Others build on published commits.
#    check:                    # optional; a law without one is only told to the agent
#      builtin: force-push     # or protected-branch, skip-hooks, amend, discard-work, package-manager
#
#  - id: releases
#    rule: Ask before publishing.
#    strength: hard
#    check:
#      forbid_run: [npm publish]
#      ask: true               # ask the user instead of denying
#
#  - id: generated-code
#    rule: Change the generator, not its output.
#    strength: hard
#    check:
#      forbid_paths: [dist/]   # only_paths lists instead what may be written
#
#  - id: no-print
#    rule: Log instead of printing.
#    strength: soft
#    applies_to: ["src/**/*.py"]  # the law arrives when such a file is first touched
#    check:
#      forbid_text: ["print("]

constraints:
  do_not: []  # such as "Add a dependency without asking."

patterns_top:
#  - id: one-error-boundary
#    when: A command can fail
#    pattern: Raise, and let the entry point print the message.
#    value: Errors look alike.

deciding_axes: []  # such as "Clear beats clever."

# Under a tight budget, the last of these is cut first.
conflict_policy:
  order: [hard laws, constraints, soft laws, patterns]
  tie_break: stricter_wins  # or newer_version_wins, or ask_user
