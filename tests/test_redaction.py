import pytest

from qc.history.records import REDACTED
from qc.redaction import redact, safe_end, safe_start
from tests.logs import ClaudeLog, CodexLog
from tests.mining import kept_bytes, mine, stored

# Made up, and joined here so that no scanner takes this file for a leak.
RANDOM = "q7Zx2Lp9Vb4Nk8Rt" + "3Hs6Wd1Fy5Gj0McE"
PASSWORD = "hunter2x"
KEY_BLOCK = "-----BEGIN RSA PRIVATE" + " KEY-----\nMIIE\nabcd\n-----END RSA PRIVATE KEY-----"

BY_CONTEXT = [
    'curl -H "Authorization: Bearer {}" https://example.com',
    "curl -H 'authorization: token {}'",
    "curl -H 'X-Api-Key: {}' example.com",
    "curl -H 'Cookie: sid={}' example.com",
    "curl -su admin:{} example.com",
    "curl 'https://example.com/a?access_token={}&page=2'",
    "curl 'https://example.com/a?sig={}&page=2'",
    "git clone https://me:{}@example.com/a.git",
    "psql postgres://app:{}@db:5432/shop",
    "export STRIPE_SECRET_KEY={}",
    "PGPASSWORD='{}' psql",
    "DB_PASS={} make run",
    "MYSQL_PWD={} mysql",
    "GITHUB_PAT={}",
    '{{"apiKey": "{}", "page": 2}}',
    r'curl -d "{{\"password\":\"{}\"}}"',
    "client_secret: {}",
    "os.environ['TOKEN'] = '{}'",
    "deploy --api-token {} --fast",
    "deploy --password={}",
    "the password is {} for now",
    "my API key {} stopped working",
    "mysql -u root -p{} shop",
    "sshpass -p {} ssh host",
    "docker login -u me -p {} registry",
    "redis-cli -h db -a {} ping",
    "openssl rsa -passin pass:{} -in a.pem",
    "openssl enc -aes256 -k {} -in a.txt",
    "unzip -P {} a.zip",
    "zip -r -P {} a.zip src",
    "keytool -list -storepass {} -keystore a.jks",
    "<server><password>{}</password></server>",
    "<wsse:ApiKey>{}</wsse:ApiKey>",
    "数据库密码是{}，请连接",
    "パスワード：{} です",
    "gh secret set DEPLOY --body {}",
    "echo {} | docker login --password-stdin",
    "CREATE USER app IDENTIFIED BY '{}';",
]
BY_SHAPE = [
    RANDOM,
    KEY_BLOCK,
    "AKIA" + "IOSFODNN7EXAMPLE",
    "wJalrXUt9FEMI/K7MDENG/" + "bPx4fiCY3xA9pL2k8y",
    "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0.c2lnbmF0dXJl",
    *(prefix + "a1b2c3d4" * 3 for prefix in ("ghp_", "sk-ant-api03-", "xoxb-", "glpat-", "hf_")),
]
NO_SECRETS = [
    "git show 3f786850e387550fdab836ed7e6dc881de23001b",
    "cat logs/684c9528-5e37-4e07-b942-1b422a182c4d.jsonl",
    "go test -run TestCheckoutRejectsExpiredCardsWith3DSecure ./internal/cart",
    'curl -H "Authorization: Bearer $TOKEN" http://localhost:8080/me',
    "export API_KEY=$(cat key.txt) TOKEN=${TOKEN}",
    "--- PASS: TestLogin (0.01s)",
    "rg -n 'password|token' src/auth/secret_store.py",
    "why does the token expire? secret = load_secret()",
    "max_tokens=4096, password: string",
    "<password>${env.PASSWORD}</password> <key>Label</key> List<Token> tokens",
    "修改密码 auth2.py 的 reset 函数",
    "git clone git@example.com:shop/api.git",
]


@pytest.mark.parametrize("template", BY_CONTEXT)
def test_a_secret_is_known_by_what_stands_before_it(template):
    redacted = redact(template.format(PASSWORD))
    assert PASSWORD not in redacted
    assert redacted.endswith(template.format("\0").partition("\0")[2])
    assert redact(redacted) == redacted


@pytest.mark.parametrize("secret", BY_SHAPE)
def test_a_secret_is_known_by_its_shape(secret):
    assert redact(f"İ try {secret} again") == f"İ try {REDACTED} again"


@pytest.mark.parametrize("text", NO_SECRETS)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_a_cut_does_not_expose_part_of_a_secret():
    assert RANDOM[:4] not in safe_start(f"use {RANDOM}", 12)
    assert PASSWORD[-4:] not in safe_end(f"PASSWORD={PASSWORD}", 6)


@pytest.mark.parametrize(
    "piece",
    ["token", "key ", "://a:", "curl ", "pass='", "echo x", "eyJ", "A1", "zip ", "<key>", "密码"],
)
def test_repetitive_text_does_not_grind(piece):
    text = piece * (100_000 // len(piece)) + " --password-stdin key 1 token= @"
    assert redact(text).endswith(("@", REDACTED))


def test_no_field_carries_a_secret_into_storage():
    claude = ClaudeLog().prompt(f"log in with {RANDOM}").grep(RANDOM).read(f"keys/{RANDOM}")
    claude.bash(f"rg 'password={PASSWORD}' .", f"Search for {RANDOM}").say(f"It is {RANDOM}.")
    subagent = ClaudeLog(time=claude.time, sidechain=True).bash(f"TOKEN={PASSWORD} make")
    codex = CodexLog().prompt("go").call("exec", f"tools.exec_command({{cmd: 'echo {RANDOM}'}})")
    mine(claude.prompt("thanks"), subagent, codex)
    assert repr(stored()).count(REDACTED) == 10
    assert RANDOM.encode() not in kept_bytes()
    assert PASSWORD.encode() not in kept_bytes()
