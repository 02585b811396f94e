"""Lists where command-line tools take a secret under no telling name."""

from __future__ import annotations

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


_USAGES = {
    # Databases.
    "sqlcmd bcp osql isql tsql bsqldb sqsh mssql-cli": [Usage(flags="-P -z -Z")],
    "mysql mysqldump mysqlimport mysqlcheck mysqlshow mysqlsh mysqlpump mycli mariadb mariadb-dump "
    "mysqladmin mariadb-admin": [Usage(attached="-p"), Usage("password", operand=0)],
    "mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat cqlsh cypher-shell "
    "couchbase-cli cbq beeline hdbsql rethinkdb-dump": [Usage(flags="-p")],
    "influx": [Usage(flags="-t -p")],
    "redis-cli valkey-cli keydb-cli redis-benchmark": [
        Usage(flags="-a"),
        Usage("AUTH", operand=-1),
        Usage("auth", operand=-1),
        Usage("requirepass", operand=0),
    ],
    "sqlplus sqlldr expdp impdp rman sqlcl": [Usage(operands=True, separator="/")],
    "db2": [Usage("using", operand=0)],
    "etcdctl": [Usage(flags="--user", separator=":")],
    # Directories, shares and devices.
    "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapcompare ldapmodrdn": [
        Usage(flags="-w")
    ],
    "ldappasswd slappasswd": [Usage(flags="-w -s -a")],
    "smbclient rpcclient smbget smbcacls samba-tool": [Usage(flags="-U --user", separator="%")],
    "ipmitool": [Usage(flags="-P")],
    "snmpwalk snmpget snmpset snmpbulkwalk": [Usage(flags="-c -A -X")],
    "xfreerdp": [Usage(attached="/p:")],
    "rdesktop sshpass ncftp ncftpget ncftpput": [Usage(flags="-p")],
    "lftp": [Usage(flags="-u", separator=",")],
    "curl": [Usage(flags="-u -U --user --proxy-user", separator=":")],
    "xh httpie": [Usage(flags="-a --auth", separator=":")],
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
    "zip unzip": [Usage(flags="-P")],
    "openssl": [Usage(flags="-k -K"), Usage("passwd", operand=-1)],
    "ssh-keygen": [Usage(flags="-N -P")],
    "gpg gpg2": [Usage("--passphrase-fd", stdin=True)],
    "cryptsetup kinit chpasswd passwd smbpasswd": [Usage(stdin=True)],
    # Accounts.
    "useradd usermod groupadd": [Usage(flags="-p")],
    "htpasswd mosquitto_passwd": [
        Usage(flag, operand=-1) for flag in ("-b", "-cb", "-bc", "-nb", "-bn", "-Bb", "-bB", "-nbB")
    ],
    "net": [Usage("user", operand=1)],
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
    "poetry": [Usage("publish", flags="-p")],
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
    "fly flyctl supabase doppler infisical": [Usage("secrets set", operands=True, separator="=")],
    "kubectl": [Usage("create secret", flags="--from-literal", separator="=")],
    "aws": [Usage("put-parameter", flags="--value")],
    "gcloud firebase": [Usage("secrets", stdin=True)],
    "pulumi": [Usage("set --secret", operand=-1)],
    "bw": [Usage("unlock", operand=0), Usage("login", operand=1)],
    "secret-tool": [Usage("store", stdin=True)],
    "gopass": [Usage("insert", stdin=True)],
}
USAGES = {program: usages for programs, usages in _USAGES.items() for program in programs.split()}
# These set a secret as `... NAME VALUE`, which only the name gives away.
SETTERS = frozenset(("config", "configure", "setx"))
