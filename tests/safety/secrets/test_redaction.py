import re
from pathlib import Path

import pytest

from qc.agents.records import REDACTED
from qc.safety.secrets.redaction import mask, redact, safe_end, safe_start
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
    "ALTER USER app PASSWORD '{}';",
    "export DB_PW={}",
    "rootpw={} dbPass=$X",
    "Server=db;Uid=app;Pwd={};",
    "app:{}@tcp(db:3306)/shop",
    "jdbc:oracle:thin:app/{}@db:1521/shop",
    "curl -d 'user=me&pw={}' example.com",
    "curl -F pwd={} example.com",
    "aws secretsmanager create-secret --name a --secret-string {}",
    "aws configure set aws_secret_access_key {}",
    "npm config set //example.com/:_authToken {}",
]
ON_COMMAND_LINES = [
    "sqlcmd -S db -U sa -P {} -Q 'select 1'",
    "docker exec db /opt/tools/sqlcmd -P{} -U sa",
    "ssh host 'mysqldump -u root -p{} shop'",
    'sh -c "mongosh -u app -p {} shop"',
    "cqlsh db \\\n  -u app -p {}",
    "redis-cli AUTH app {}",
    "sqlplus app/{}@db",
    "expdp app/{} schemas=shop",
    "ldapsearch -x -D cn=admin -w {} -b dc=shop",
    "ldapwhoami -xw {}",
    "smbclient //host/share -U me%{}",
    "mosquitto_pub -u me -P {} -t a -m b",
    "rabbitmqctl add_user app {}",
    "7z a -p{} a.7z src",
    "unrar x -hp{} a.rar",
    "twine upload -u me -p {} dist/*",
    "htpasswd -b users me {}",
    "sudo useradd -m -p {} me",
    "net user me {} /add",
    "security unlock-keychain -p {} login.keychain",
    "ssh-keygen -t ed25519 -N {} -f key",
    "vault login {}",
    "vault kv put secret/shop db={} >/dev/null",
    "kubectl create secret generic shop --from-literal=db={}",
    "fly secrets set DB={}",
    "dotnet user-secrets set Db {}",
    "echo {} | npx wrangler secret put DB",
    "printf '%s' {} | vercel env add DB production",
    "echo -n {} | sudo -S true",
    "kinit me <<< {}",
    "gh secret set DB <<EOF\n{}\nEOF",
    "echo -n {} | base64 | gh secret set DB",
    "yes {} | passwd me",
    "arangosh --server.password {}",
    "doppler secrets set DB {}",
    "echo {} | pass insert -e shop/db",
    "echo {} > .vault_pass",
    "sqlcmd.exe -U sa -P {}",
    "signtool sign /ph /f a.pfx /p {} a.exe",
    "python -m twine upload -p {} dist/*",
    "timeout 5 ldapsearch -w {} -x",
    "uv publish -u me -p {}",
    "curl -sSfLu me:{} example.com",
    "http -a me:{} :8000/me",
    "htpasswd -bBc users me {}",
    "mkpasswd -m sha-512 {}",
    "samba-tool user create me {}",
    "net ads join -U admin%{}",
    "az sql server create -n db -u admin -p {}",
    "az login -u me -p {}",
    "netlify env:set DB {}",
    "ansible-vault encrypt_string --name db '{}'",
    "pdftk a.pdf input_pw {} output b.pdf",
    "poetry config http-basic.shop me {}",
    'goose mysql "app:{}@/shop" up',
    'mongosh --eval \'db.auth("app", "{}")\'',
    "psql -c \"ALTER ROLE app PASSWORD '{}'\"",
    "mysql -e \"SET PASSWORD FOR root = '{}'\"",
    "ALTER USER app IDENTIFIED WITH caching_sha2_password BY '{}';",
    'ConvertTo-SecureString "{}" -AsPlainText',
]
BY_SHAPE = [
    RANDOM,
    KEY_BLOCK,
    "AKIA" + "IOSFODNN7EXAMPLE",
    "wJalrXUt9FEMI/K7MDENG/" + "bPx4fiCY3xA9pL2k8y",
    "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0.c2lnbmF0dXJl",
    *(prefix + "a1b2c3d4" * 3 for prefix in ("ghp_", "sk-ant-api03-", "xoxb-", "glpat-", "hf_")),
]


@pytest.mark.parametrize("template", BY_CONTEXT)
def test_a_secret_is_known_by_what_stands_before_it(template):
    redacted = redact(template.format(PASSWORD))
    assert PASSWORD not in redacted
    assert redacted.endswith(template.format("\0").partition("\0")[2])
    assert redact(redacted) == redacted


@pytest.mark.parametrize("password", [PASSWORD, "swordfish"])
@pytest.mark.parametrize("template", ON_COMMAND_LINES)
def test_a_secret_is_known_by_its_place_on_a_command_line(template, password):
    redacted = redact(template.format(password))
    assert redacted == template.format(REDACTED) == redact(redacted)


@pytest.mark.parametrize("written", ["'two words'", r"two\ words", '"two \\"words\\""'])
def test_a_quoted_secret_is_taken_whole(written):
    redacted = redact(f"sqlcmd -P {written} -U sa")
    assert "two" not in redacted and "words" not in redacted and redacted.endswith(" -U sa")


def test_a_command_within_a_sentence_loses_its_secret():
    prompt = "it's odd: `ldapsearch -w {}` hangs"
    assert redact(prompt.format(PASSWORD)) == prompt.format(REDACTED)


def forms(name):
    """Yields each form of a file beside this one, with the path that it is said to be in."""
    for section in Path(__file__).with_name(name).read_text().split("\n==")[1:]:
        path, *lines = section.strip("\n" if section[0] == " " else "").split("\n")
        yield from ((path.strip(), line.replace("⏎", "\n")) for line in lines if line)


@pytest.mark.parametrize(
    ("secret", "marks"),
    [
        ("swordfish", "§"),
        ("hunter2", "§"),
        ("correct-horse-battery", "§"),
        ("tea and crumpets daily", "¶"),
        ("the owl sings at midnight", "¶"),
        ("Summer2024!", "§¤"),
        ("Vavarote16x7", "§¤"),
        ("p@ssW0rd#91", "§¤"),
        ("09f8a49c0c1225b9" + "297eecdf1870a201", "§¤¥"),
        ("q7Zx2Lp9Vb4N" + "k8Rt3Hs6", "§¤¥"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_masking_takes_the_value_and_leaves_the_rest(secret, marks, line_end):
    masked, expected = [], []
    for path, form in forms("secrets.txt"):
        for mark in set(marks) & set(form):
            text = f"{form}\n".replace("\n", line_end)
            masked.append(mask(text.replace(mark, secret), path))
            expected.append(text.replace(mark, REDACTED))
    assert masked == expected and len(masked) > 20


@pytest.mark.parametrize(
    "line",
    [
        'db = Sequelize("shop", "shopper", "{}")',
        'keyring.set_password("mail", "me", "{}")',
        'cred = NetworkCredential("me", "{}", "CORP")',
    ],
)
def test_a_password_is_masked_where_the_arguments_cannot_be_told_apart(line):
    assert "swordfish" not in mask(line.format("swordfish"), "app.py")


def test_a_seed_in_base_32_is_masked_under_an_unknown_name():
    line = "// The QA account's second factor\nconst seed = '{}';"
    assert mask(line.format("WOHPCRGGB7CURWGD" + "NGPBXYWF"), "a.ts") == line.format(REDACTED)


def test_masking_twice_changes_nothing():
    for path, form in forms("secrets.txt"):
        masked = re.sub("[§¶¤¥]", REDACTED, form)
        assert mask(masked, path) == masked


def test_text_about_credentials_stays_exact():
    paths, texts = zip(*forms("ordinary.txt"), strict=True)
    assert tuple(map(mask, texts, paths)) == texts


def test_a_bare_word_is_a_value_only_in_a_settings_file():
    line = "password = swordfish"
    assert (mask(line, "app.py"), mask(line, "app.ini")) == (line, f"password = {REDACTED}")


def test_masking_a_key_keeps_the_line_numbers():
    text = f"before\n{KEY_BLOCK.replace('MIIE', 'a' * 64)}\nafter"
    assert mask(text, "a.py").split("\n") == ["before", *[REDACTED] * 4, "after"]


@pytest.mark.parametrize("secret", BY_SHAPE)
def test_a_secret_is_known_by_its_shape(secret):
    assert redact(f"İ try {secret} again") == f"İ try {REDACTED} again"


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


@pytest.mark.parametrize("word", ["moonlighting", "celebration", "parliament", "serendipity"])
def test_a_word_that_could_describe_a_password_is_one_if_it_is_changed_to_that(word):
    assert redact(f"change the password to {word}") == f"change the password to {REDACTED}"
    for harmless in ("change the password to something", "the password is missing"):
        assert redact(harmless) == harmless
