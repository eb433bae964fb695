import pytest

from holdover.constitution.compile import compile_check
from holdover.constitution.propose import propose_check


@pytest.mark.parametrize(
    ("rule", "check"),
    [
        ("Never force-push.", {"builtin": ["force-push"]}),
        ("Force pushes are forbidden", {"builtin": ["force-push"]}),
        ("Do not run `git push --force`.", {"builtin": ["force-push"]}),
        ("don't commit directly to main", {"builtin": ["protected-branch"]}),
        ("Never push to `develop`", {"builtin": ["protected-branch"], "branches": ["develop"]}),
        ("NEVER use --no-verify or --amend", {"builtin": ["skip-hooks", "amend"]}),
        ("Do not skip the pre-commit hooks.", {"builtin": ["skip-hooks"]}),
        ("Never amend commits unless asked.", {"builtin": ["amend"], "ask": True}),
        ("Never use `--no-verify`; if a hook fails, fix it.", {"builtin": ["skip-hooks"]}),
        ("No `git reset --hard`", {"builtin": ["discard-work"]}),
        ("Use pnpm, not npm or yarn.", {"builtin": ["package-manager"]}),
        ("Always use `uv` for dependencies", {"builtin": ["package-manager"]}),
        ("Never use npm.", {"forbid_run": ["npm"]}),
        ("Never run `terraform apply`; use `make plan`.", {"forbid_run": ["terraform apply"]}),
        ("Use `bun test` instead of `npx jest <file>`", {"forbid_run": ["npx jest"]}),
        ("Ask before running `./deploy.sh`.", {"forbid_run": ["./deploy.sh"], "ask": True}),
        ("Never push without asking.", {"forbid_run": ["git push"], "ask": True}),
        ("Don't edit `dist/` or `*.lock`. Edit `src/`.", {"forbid_paths": ["dist/", "*.lock"]}),
        ("Never modify files in vendor/ by hand", {"forbid_paths": ["vendor/"]}),
        ("`api/gen.go` must not be edited.", {"forbid_paths": ["api/gen.go"]}),
        ("Banned commands: They lose data: `make wipe` - drops it", {"forbid_run": ["make wipe"]}),
        ("Forbidden habits: Loose versions: use `npm ci`", None),
        ("Never use PyYAML (the `yaml` module).", None),
        ("Run `npm test` before you push to main.", None),
        ("Don't forget to run `make fmt`.", None),
        ("Never push to main without running the tests.", None),
        ("Never commit secrets to the main branch.", None),
        ("Do not use `any` or `console.log`.", None),
        ("Never import from `src/internal/`.", None),
        ("Do not change `user.name` in the code", None),
        ("It is fine to force-push your own branch.", None),
    ],
)
def test_a_check_is_proposed_only_for_what_a_rule_bans(rule, check):
    assert propose_check(rule) == check
    assert check is None or compile_check(check)
