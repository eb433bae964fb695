# A constitution for an imaginary service that lends out tools.
# Copy it to .holdover/constitution.yaml in your repository and make it yours.
project_id: toolshed
name: Toolshed
version: "1.2.0"

north_star:
  statement: Neighbours borrow a tool in under a minute and always know when it is due.
  primary_user_job: Find a tool nearby, reserve it, bring it back.
  tone: Friendly and brief

laws:
  - id: no-force-push
    rule: Never force-push.
    strength: hard
    rationale: Deployments are pinned to published commits.
    check:
      builtin: force-push

  - id: releases
    rule: Ask before publishing.
    strength: hard
    check:
      forbid_run: [npm publish]
      ask: true

  - id: no-trailers
    rule: Commit messages have no Co-Authored-By trailer.
    strength: hard
    applies_to: [git]
    rationale: Release notes are generated from commit messages.
    check:
      forbid_command: [Co-Authored-By]

  - id: generated-client
    rule: Do not edit the API client. Change openapi.yaml and run `make client`.
    strength: hard
    rationale: The next build overwrites it.
    provenance: [docs/decisions/0004-generated-client.md]
    check:
      forbid_paths: [web/client/]

  - id: money-in-cents
    rule: Amounts of money are whole cents, never floats.
    strength: hard
    applies_to: [billing/]
    rationale: Deposits must add up exactly.
    check:
      forbid_text: ["float("]

  - id: no-print
    rule: Log instead of printing.
    strength: soft
    applies_to: ["**/*.py", "!scripts/"]
    rationale: Production discards standard output.
    check:
      forbid_text: ["print("]

  - id: regression-test
    rule: A bug fix comes with a test that failed before it.
    strength: soft

constraints:
  do_not:
    - Show a lender's address before the reservation is accepted.
    - Add a dependency without asking.
  accessibility:
    min_contrast: WCAG AA
    touch_target_min_px: 44
  performance:
    max_api_latency_ms: 300

patterns_top:
  - id: undo-not-confirm
    when: An action can be reversed
    pattern: Do it at once and offer Undo.
    value: Nobody reads confirmation dialogs.

deciding_axes:
  - Trust between neighbours beats growth.
  - A plain page beats a clever one.

conflict_policy:
  order: [hard laws, accessibility constraints, soft laws, patterns]
  tie_break: stricter_wins
