"""Lists where command-line tools take a secret under no telling name."""

from __future__ import annotations

from itertools import permutations
from typing import NamedTuple


class Usage(NamedTuple):
    """Describes one way in which a program takes a secret. Lists are words joined by spaces.

    It applies when the words `after` all follow the program. Operands are the words after the last
    of those that are no flags.
    """

    after: str = ""
    flags: str = ""  # Take it as the next word, or attached.
    attached: str = ""  # Take it only attached; alone, they make the program ask for it.
    operand: int | None = None  # Its place among the operands; -1 is the last.
    operands: bool = False  # It may be in any operand that has the `separator`.
    separator: str = ""  # It is only the part after this, as in `user:secret`.
    stdin: bool = False


# With `-b`, alone or in a bundle, htpasswd takes the password as its last operand.
_BATCH_FLAGS = [
    "-" + "".join(letters)
    for length in (1, 2, 3)
    for letters in permutations("bcnBm", length)
    if "b" in letters
]
_USAGES = {
    # Databases.
    "sqlcmd bcp osql isql tsql bsqldb sqsh mssql-cli": [Usage(flags="-P -z -Z")],
    "mysql mysqldump mysqlimport mysqlcheck mysqlshow mysqlsh mysqlpump mycli mariadb mariadb-dump "
    "mysqladmin mariadb-admin": [Usage(attached="-p"), Usage("password", operand=0)],
    "mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat cqlsh cypher-shell "
    "couchbase-cli cbq cbimport cbexport beeline hdbsql rethinkdb-dump": [Usage(flags="-p")],
    "influx": [Usage(flags="-t -p")],
    "redis-cli valkey-cli keydb-cli redis-benchmark": [
        Usage(flags="-a"),
        Usage("AUTH", operand=-1),
        Usage("auth", operand=-1),
        Usage("requirepass", operand=0),
        Usage("masterauth", operand=0),
    ],
    "sqlplus sqlldr expdp impdp rman sqlcl": [Usage(operands=True, separator="/")],
    "neo4j-admin": [Usage("set-initial-password", operand=0)],
    "vsql": [Usage(flags="-w")],
    "db2": [Usage("using", operand=0)],
    "etcdctl": [Usage(flags="--user", separator=":")],
    # Directories, shares and devices.
    "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapcompare ldapmodrdn dsconf dsidm": [
        Usage(flags="-w")
    ],
    "ldappasswd slappasswd": [Usage(flags="-w -s -a")],
    "smbclient rpcclient smbget smbcacls samba-tool": [Usage(flags="-U --user", separator="%")],
    "smbpasswd": [Usage(flags="-w")],
    "samba-tool": [Usage("user create", operand=1), Usage("user add", operand=1)],
    "ipmitool": [Usage(flags="-P")],
    "snmpwalk snmpget snmpset snmpbulkwalk": [Usage(flags="-c -A -X")],
    "xfreerdp": [Usage(attached="/p:")],
    "rdesktop sshpass ncftp ncftpget ncftpput": [Usage(flags="-p")],
    "lftp": [Usage(flags="-u", separator=",")],
    "curl": [Usage(flags="-u -U --user --proxy-user", separator=":")],
    "xh httpie": [Usage(flags="-a --auth", separator=":")],
    "http https": [Usage(flag, flags=flag, separator=":") for flag in ("-a", "--auth")],
    "wpa_passphrase": [Usage(operand=1)],
    "nmcli": [Usage("password", operand=0), Usage("wifi-sec.psk", operand=0)],
    # Brokers.
    "mosquitto_pub mosquitto_sub mosquitto_rr": [Usage(flags="-P")],
    "rabbitmqadmin": [Usage(flags="-p")],
    "rabbitmqctl": [
        Usage(verb, operand=1) for verb in ("add_user", "change_password", "authenticate_user")
    ],
    # Archives and keys.
    "7z 7za 7zr 7zz rar unrar": [Usage(attached="-p -hp")],
    "zip unzip zipcloak": [Usage(flags="-P")],
    "ccrypt ccencrypt ccdecrypt": [Usage(flags="-K")],
    "unar lsar": [Usage(flags="-p")],
    "qpdf": [Usage("--encrypt", operand=at) for at in (0, 1)],
    "pdftk": [Usage(word, operand=0) for word in ("input_pw", "user_pw", "owner_pw")],
    "signtool": [Usage(flags="/p")],
    "openssl": [Usage(flags="-k -K"), Usage("passwd", operand=-1)],
    "ssh-keygen": [Usage(flags="-N -P")],
    "gpg gpg2": [Usage("--passphrase-fd", stdin=True)],
    "cryptsetup kinit chpasswd passwd smbpasswd": [Usage(stdin=True)],
    # Accounts.
    "useradd usermod groupadd": [Usage(flags="-p")],
    "htpasswd mosquitto_passwd": [Usage(flag, operand=-1) for flag in _BATCH_FLAGS],
    "mkpasswd": [Usage(operand=0, stdin=True)],
    "grafana-cli grafana": [Usage("reset-admin-password", operand=0)],
    "net": [
        Usage("user", operand=1),
        *(Usage(mode, flags="-U", separator="%") for mode in ("ads", "rpc")),
    ],
    "dscl": [Usage("-passwd", operand=-1)],
    "security": [
        Usage("unlock-keychain", flags="-p"),
        Usage("create-keychain", flags="-p"),
        Usage("add-generic-password", flags="-w"),
        Usage("add-internet-password", flags="-w"),
        Usage("import", flags="-P"),
    ],
    "sudo": [Usage("-S", stdin=True)],
    # Registries.
    "twine": [Usage(flags="-p")],
    "docker podman nerdctl buildah skopeo oras crane helm oc cf az": [
        Usage("login", flags="-p", stdin=True),
        Usage("secret create", stdin=True),
        Usage("secret set", flags="--value"),
    ],
    "cargo": [Usage("login", operand=0)],
    "poetry uv": [Usage("publish", flags="-p")],
    "conan": [Usage("login", flags="-p"), Usage("user", flags="-p")],
    "az": [Usage(f"{kind} create", flags="-p") for kind in ("server", "flexible-server")],
    "dotnet": [Usage("nuget push", flags="-k"), Usage("user-secrets set", operand=1)],
    "ngrok": [Usage("authtoken", operand=0), Usage("add-authtoken", operand=0)],
    "mc": [Usage("alias set", operand=3)],
    # Secret stores.
    "vault bao": [
        Usage("login", operand=0),
        Usage("unseal", operand=0),
        *(Usage(verb, operands=True, separator="=", stdin=True) for verb in ("put", "write")),
    ],
    "wrangler": [Usage("secret put", operand=1, stdin=True)],
    "gh glab": [
        Usage("secret set", flags="-b --body", stdin=True),
        Usage("auth login", stdin=True),
    ],
    "vercel": [Usage("env add", stdin=True)],
    "doppler": [Usage("secrets set", operand=1)],
    "netlify": [Usage("env:set", operand=1)],
    "ansible-vault": [Usage("encrypt_string", operand=0, stdin=True)],
    "fly flyctl supabase doppler infisical": [Usage("secrets set", operands=True, separator="=")],
    "kubectl": [Usage("create secret", flags="--from-literal", separator="=")],
    "aws": [Usage("put-parameter", flags="--value")],
    "gcloud firebase": [Usage("secrets", stdin=True)],
    "pulumi": [Usage("set --secret", operand=-1)],
    "bw": [Usage("unlock", operand=0), Usage("login", operand=1)],
    "secret-tool": [Usage("store", stdin=True)],
    "pass gopass": [Usage("insert", stdin=True)],
}
USAGES: dict[str, list[Usage]] = {}
for _programs, _usages in _USAGES.items():
    for _program in _programs.split():
        USAGES.setdefault(_program, []).extend(_usages)
# The word after one of these is its value, and no operand.
VALUED_FLAGS = ("--env", "--name", "--project", "--registry", "--method", "-method", "-m")
# What one of these is given is a command, and not prose that mentions one.
RUNNERS = frozenset(
    """sudo doas env time timeout nice nohup ssh sshpass docker podman docker-compose kubectl
    npx bunx pnpm uv uvx pipx poetry python python3 $ - RUN run: command:""".split()  # noqa: SIM905
)
# These set a secret as `... NAME VALUE`, which only the name gives away.
SETTERS = frozenset(("config", "configure", "setx"))
