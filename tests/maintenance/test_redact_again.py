from holdover import Holdover
from holdover.journal import redaction


def test_index_applies_new_rules_to_what_is_stored(sandbox, monkeypatch):
    session = sandbox.session()
    session.user("Remember that the password for staging is Zyxw7otter")
    session.shell("mysql -pZyxw7otter shop", "DBPASS=Zyxw7otter\nunknown option", failed=True)
    session.edit("db.py")
    session.assistant("I used `mysql -pZyxw7otter` on staging.")
    sandbox.git("commit", "--allow-empty", "-m", "Set DBPASS=Zyxw7otter for staging")
    with monkeypatch.context() as patch, Holdover() as memory:
        patch.setattr(redaction, "_placed_secrets", lambda text: [])
        patch.setattr("holdover.maintenance.redact_again.RULES", 1)
        memory.remember("Staging takes DBPASS=Zyxw7otter", scope="user")
        memory.index()
        ledger = next(sandbox.data.glob("projects/*")) / "ledgers" / "CONTINUITY-shop.md"
        sandbox.write(ledger, "# Shop\n## Goal\nDeploy with DBPASS=Zyxw7otter\n")
    assert b"Zyxw" in sandbox.stored_bytes()
    assert sandbox.json("index")["redactions"]
    assert b"zyxw" not in sandbox.stored_bytes().lower()
    with Holdover() as memory:
        assert "Staging takes DBPASS=[redacted]" in [hit.text for hit in memory.recall("staging")]
    assert "redactions" not in sandbox.json("index")
