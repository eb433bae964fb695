import pytest
from hypothesis import given
from hypothesis import strategies as st

from holdover.journal.excerpts import excerpt
from holdover.journal.redaction import redact, redact_all
from tests.journal.secret_forms import FORMS

RANDOM = "Zq8Xv2Lm9Pw4Rt7Yk3Nb6Hc1Jd5Fg0Sa2Ue8"
# Assembled here, so that no scanner takes this file for a leak.
SECRETS = [
    *(prefix + RANDOM for prefix in ("sk-ant-api03-", "ghp" + "_", "github_pat" + "_", "glpat-")),
    *(prefix + RANDOM for prefix in ("xoxb" + "-", "sk_live" + "_", "AI" + "za", "npm" + "_")),
    f"eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.{RANDOM}",
    f"postgres://app:{RANDOM}@db.example.com/shop",
    f"redis://:p@{RANDOM}@cache.example.com",
    f"Authorization: Bearer {RANDOM}",
    f"Authorization: Basic {RANDOM}==",
    f"export AWS_SECRET_ACCESS_KEY={RANDOM}",
    f'{{"apiKey": "{RANDOM}"}}',
    f'{{\\"password\\": \\"{RANDOM}\\"}}',
    f"my password is {RANDOM}",
    f"deploy --token {RANDOM}",
    f"curl -u dev:{RANDOM} https://example.com",
    f"https://example.com/?access_token={RANDOM}&page=2",
    *(prefix + RANDOM for prefix in ("anymake" + "_", "other-make-", "shpat" + "_")),
    f"https://{RANDOM}@git.example.com/shop",
    f"https://files.example.com/a?v=1&sig={RANDOM}",
    f'<add key="ApiKey" value="{RANDOM}"/>',
    f"- name: DB_PASSWORD\n  value: {RANDOM}",
    f"here is my token {RANDOM}",
    f"密钥是{RANDOM}",
    f"-----BEGIN RSA PRIVATE KEY-----\n{RANDOM}\n-----END RSA PRIVATE KEY-----",
    f"-----BEGIN OPENSSH PRIVATE KEY-----\n{RANDOM}\n",
]


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_is_removed_and_its_surroundings_stay(secret):
    cleaned = redact(f"Use this: {secret} (thanks)")
    assert RANDOM[:12] not in cleaned
    assert cleaned.startswith("Use this: ")
    assert cleaned.endswith("(thanks)")
    assert redact(cleaned) == cleaned


@pytest.mark.parametrize(
    "form",
    [
        'password: "correct mauve7 staple"',
        'the wifi passphrase is "correct mauve7 horse staple"',
        "DB_PASS=a&b;mauve7",
        "password = '$2b$mauve7'",
        "Server=db;Pwd=mauve7;",
        "<password>mauve7</password>",
        "sshpass -p mauve7 ssh db",
        "docker login -u dev -p mauve7",
        "CREATE USER app WITH PASSWORD 'mauve7';",
        'api_key: str = "0f3mauve7"',
        'os.environ["API_KEY"] = "0f3mauve7"',
        "SECRET_KEY_BASE=0f3mauve7",
        "Passwort: mauve7",
        "密码是mauve7，请登录",
        "JWT_SECRET=mauve7-secret-key-8842",
        "DB_PASSWORD=x9(mauve7)Q2z[k]",
        "STRIPE_KEY=a8mauve7Kd9Lq2",
        "postgres://app:ab/mauve7+Pz@db/shop",
        "ann@example.com / mauve7!",
        "new PDO($dsn, 'root', 'mauve7!')",
        'create_superuser("ann", "ann@example.com", "mauve7!")',
        "jwt.sign({ id, role }, 'mauve7', options)",
        "createHmac('sha256', 'mauve7')",
        '["redis-server", "--requirepass", "mauve7"]',
        'api_keys = ["Z1q8mauve7X2c"]',
        "api_keys:\n  - Z1q8mauve7X2c",
        'variable "api_token" {\n  description = "For CI"\n  default     = "0f3mauve7"\n}',
        'password: str = Field(default="mauve7")',
        'password <- "mauve7"',
        "bindpw mauve7!",
        *(f"{name}_PASS=mauve7" for name in ("FLASK", "GEMINI", "MAC_MINI", "PHONE", "RENDER")),
        *(f"DB_PASSWORD_{place}=mauve7" for place in ("BACKEND", "STORAGE", "SOURCE")),
        f"Fernet(b'mauve7{'Qz_4k' * 7}Ab=')",
        "page.fill('input[name=password]', 'mauve7')",
        "│ user │ password │\n├──────┼──────────┤\n│ ann  │ mauve7   │",
        "echo mauve7 | vercel env add SIGNER production",
    ],
)
def test_a_secret_that_does_not_look_random_is_known_by_its_place(form):
    assert "mauve7" not in redact(form)


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "id 27857ded-b4d1-49d3-84e2-03802be6a58a",
        "token = next_token(stream)",
        "password: str",
        "max_tokens=4096, the token is invalid",
        "API_KEY=$API_KEY",
        "https://example.com:8080/a@b and git@example.com:org/repo",
        "run task-management-for-everyone-2026",
        "connect(user=user, password=db_password)",
        "password=None, first_pass=result",
        "secret_key=settings.S3_SECRET",
        "token: OAuth2Token, and the token is base64-encoded",
        '{"password": "Enter your password"}',
        "cache_key = 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "idempotency_key=27857ded-b4d1-49d3-84e2-03802be6a58a",
        "sk-learn-compatible-estimator-v2",
        "--- PASS: TestParseOAuth2TokenFromHTTPHeaderV2 (0.01s)",
        f"the key doc is https://docs.example.com/d/{RANDOM}/edit",
        f'"integrity": "sha512-{RANDOM}=="',
        "the password field is too short",
        "privateKey: Uint8Array",
        "private_key: Option<Vec<u8>>",
        '{"author":{"id":"MDQ6VXNlcjEyNzc0Mjc4"}}',
        "--- PASS: TestE2E_Checkout (2.07s)",
        "The user wants to merge ann/fix-221-slow-start",
        "pass `retries=3` to the client",
        "session=27857ded-b4d1-49d3-84e2-03802be6a58a",
        "The password is hashed with argon2id, see auth.ts:12",
        "postgres://user:password@localhost/shop",
        "PASSWORD_FILE=/run/secrets/db1",
        "mysql -u root -p shop2026",
        "docker run -p 8080:80 login",
        'docker login -u me -p "$REGISTRY_PASSWORD"',
        "password: z.string().min(8).max(128),",
        "Model(secret_date=date(2022, 1, 1))",
        "cache key: node-modules-linux-x64-3f9a1c7be2",
        "kubectl get secret db-credentials-7f9c -o yaml",
        "Add a `--password` switch, since the --password flag is gone",
        "MASTER_KEY=<32-byte key, raw or base64>",
        "user_pass = '%s:%s' % (user, word)",
        "const BAD_TOKEN = /^Unexpected9 (.)/i",
        "self.passwd = passwd",
        "Token: 12.5k/200k",
        "pin: actions/checkout@v4",
        "user: alice2024",
        "journalctl -u nginx -p warning; docker run -u 1000 -p 8080:80 shop",
        "the token was fixed in commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "Authorization: Bearer YOUR_API_TOKEN",
        "https://ann:your_password@example.com",
        "Cookie: session=<session-id>; Path=/",
        "SECRET_KEY=changeme",
        "See [secrets audit](/guide/secrets#audit)",
        '"password": "string?"',
        "postgres://postgres:postgres@localhost/shop",
        'TOKEN_ISSUER=keycloak passwordStrength="medium"',
        'typeof apiKey === "function"',
        'password = password.encode("latin1")',
        "password_hash = Column(String(128))",
        'console.log("Error", "details")',
        'HEX_PAT = "[0-9A-Fa-f]{1,4}"',
        '{"pin": "v4.2.1", "pwd": "/srv/shop2", "minipass": "latest"}',
        "import { AwsSdkSigV4AuthInputConfig, AwsSdkSigV4AuthResolvedConfig }",
        "password: must have more than that",
        "ann@example.com / Bob2@example.com",
        "http://localhost:5173/node_modules/@vite/client",
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize("form", FORMS.strip().splitlines())
def test_a_secret_is_known_by_the_name_or_the_option_beside_it(form):
    key = "d41f8c0be97a4c1b8e55a3f0c6d27e19"
    for password in ("Mauve7otter!", "k3Mauvez9"):
        text = form.replace("\\n", "\n").replace("\\t", "\t").replace("##", key)
        cleaned = redact(text.replace("@@", password, 1))
        assert "Mauve" not in cleaned
        assert key[:9] not in cleaned
        assert redact(cleaned) == cleaned


def test_a_wallets_words_are_a_secret():
    words = " ".join(["orbit", "mango"] * 6)
    assert redact(f"The seed phrase is: {words}.") == "The seed phrase is: [redacted]."


@pytest.mark.parametrize("form", ["SMTP_PASS={}", "app password: {}", 'smtp.login("ann", "{}")'])
def test_an_app_password_is_removed_with_its_spaces(form):
    assert redact(form.format("qwzr tyui opas dfgh")) == form.format("[redacted]")


@pytest.mark.parametrize("word", ["super-secret-pass", "s3cret-pass", "prod_db_password"])
@pytest.mark.parametrize(
    "form", ["redis://:{}@cache:6379", "Authorization: Bearer {}", "IDENTIFIED BY '{}'"]
)
def test_plain_words_are_a_secret_where_nothing_else_can_stand(form, word):
    assert redact(form.format(word)) == form.format("[redacted]")


@pytest.mark.parametrize("word", ["super-secret-pass", "s3cret-pass", "my-secret-pw"])
@pytest.mark.parametrize("form", ["DB_PASSWORD={}", 'password: "{}"'])
def test_a_password_may_call_itself_secret(form, word):
    assert redact(form.format(word)) == form.format("[redacted]")


@pytest.mark.parametrize("form", ['login("ann", "{}")', 'password = pydantic.SecretStr("{}")'])
def test_a_plain_password_is_removed_from_a_call(form):
    assert redact(form.format("letmein")) == form.format("[redacted]")


@pytest.mark.parametrize("form", ['create_user("ann", "{}")', "The staging password is {}"])
@pytest.mark.parametrize("word", ["MyDogRex2019", "Fred1987", "JAMES1987", "darwin1809"])
def test_a_password_may_end_like_an_algorithms_name(form, word):
    assert redact(form.format(word)) == form.format("[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        'User("John", "Smith"), create_user("ann", "admin"), Account("checking", "USD")',
        'new User("ann", "ann@example.com")',
        'const [password, setPassword] = useState("initial")',
        'password = get_secret("prod/db")',
        "password_encryption = scram-sha-256",
        "PASSWORD_STORAGE=keyring API_KEY_SOURCE=keychain RENDER_PASS=shadows GIT_ASK_PASS=echo",
        'tokenAddress: "0x4C29a8F7105bE3d6C0a1947fD82e5B3a60C71dE9"',
        "The password is toBase64 encoded",
    ],
)
def test_ordinary_arguments_and_settings_about_a_secret_stay(text):
    assert redact(text) == text


def test_a_default_login_is_a_secret_on_another_machine():
    assert redact("amqp://shop:shop@mq.example.com") == "amqp://shop:[redacted]@mq.example.com"


def test_a_fields_name_tells_of_its_value():
    fields = {"login": [{"password": "mauve", "name": "ann"}]}
    assert redact_all(fields) == {"login": [{"password": "[redacted]", "name": "ann"}]}


@pytest.mark.parametrize("filler", ["password: 1 ", "mysql -u a\n"])
def test_a_flood_of_names_hides_no_secret_behind_it(filler):
    assert "Mauve7" not in redact(filler * 6_000 + "mysql -pMauve7x; the password is Mauve7x")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Bash", {"command": "cat .env && git push"}),
        ("Bash", {"command": "sed -i 's/^DB=.*/DB=mauve/' .env"}),
        ("Bash", {"command": "python3 -c \"open('.env', 'a').write('DB=mauve')\""}),
        ("Bash", {"command": "echo DB=mauve | tee -a .env_local"}),
        ("Bash", {"command": "git show HEAD:.env-prod"}),
        ("mcp__fs__write_file", {"path": ".env", "content": "DB=mauve"}),
    ],
)
def test_a_secret_files_content_is_not_stored(sandbox, tool, arguments):
    session = sandbox.session()
    session.user("Set up the database")
    session.call(tool, arguments, "DB=mauve")
    session.stop()
    assert b".env" in sandbox.stored_bytes()
    assert b"mauve" not in sandbox.stored_bytes()


@given(st.sampled_from(SECRETS), st.integers(0, 3000), st.integers(0, 3000))
def test_an_excerpt_never_keeps_part_of_a_secret(secret, before, after):
    kept = excerpt("é " * before + f"\n{secret}\n" + "; " * after)
    assert len(kept.encode()) <= 2_000
    assert not any(RANDOM[start : start + 6] in kept for start in range(30))


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_can_be_stored_after_redaction(text):
    assert b"\0" not in redact(text).encode()


def test_secrets_reach_no_file_in_the_home(sandbox):
    session = sandbox.session()
    session.prompt("Deploy with " + " and ".join(SECRETS))
    session.shell(f"echo {SECRETS[1]}", "\n".join(SECRETS))
    session.shell("cat .env", "COLOUR=unguessable-mauve")
    session.shell("echo 'COLOUR=unguessable-mauve' >> .env.local")
    session.call("Grep", {"pattern": "COLOUR"}, "app/.env:3:COLOUR=unguessable-mauve")
    session.edit(".env", new="COLOUR=unguessable-mauve")
    session.stop(f"I used {SECRETS[0]}")
    assert "Deploy with" in session.compact().context
    sandbox.run("hook", "--host", SECRETS[1])
    assert RANDOM.encode() not in sandbox.stored_bytes()
    assert b"mauve" not in sandbox.stored_bytes()


def test_an_imported_note_is_redacted_before_it_is_split_into_points(sandbox):
    sandbox.write("MEMORY.md", "- Deploy on Fridays\n\n# Admin password\n\nMauve7otter\n")
    sandbox.run("import", "MEMORY.md")
    assert b"Fridays" in sandbox.stored_bytes()
    assert b"mauve" not in sandbox.stored_bytes().lower()
