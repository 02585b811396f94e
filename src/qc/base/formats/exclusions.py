"""Lists the names that qc leaves out of every tree, as patterns in the syntax of .gitignore."""

from __future__ import annotations

from qc.base.conventions import ALWAYS_VENDORED, OFTEN_VENDORED

_BINARY_ENDINGS = """
    png jpg jpeg gif bmp ico icns webp avif heic tif tiff psd
    mp3 mp4 m4a mov avi mkv webm wav ogg flac ttf otf woff woff2 eot
    pdf doc docx xls xlsx ppt pptx odt ods zip gz tgz bz2 xz zst 7z rar tar jar war whl egg
    deb rpm dmg iso apk o a so dylib dll exe pyc pyo pyd class wasm rlib mo swp
    sqlite sqlite3 parquet npy npz pkl pickle pt onnx safetensors gguf h5
"""

# A file of data or settings under one of these names holds secrets. Source of that name does not.
_SECRET_STEMS = """
    secret secrets secret.* secrets.* *[-_.]secret *[-_.]secrets credentials *[-_.]credentials
    creds api[-_]key api[-_]keys apikey apikeys
"""
_DATA_ENDINGS = "json yml yaml toml ini conf cfg properties"
_SECRET_DATA = " ".join(
    f"{stem}.{ending}" for stem in _SECRET_STEMS.split() for ending in _DATA_ENDINGS.split()
)
_SECRET_NAMES = """
    .env-* .env_* .flaskenv .dev.vars.* *.secret *.secrets *.token .env .env.* *.env .envrc
    .dev.vars .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .dockercfg .s3cfg
    .vault-token .ssh/ .gnupg/ .aws/ .kube/ .secrets **/.docker/config.json kubeconfig id_rsa id_dsa
    id_ecdsa id_ed25519 *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.tfstate
    *.tfstate.backup *.tfvars *.tfvars.json *.pkrvars.hcl .terraformrc credentials.tfrc.json
    local.settings.json appsettings.local.json appsettings.*.local.json *.pubxml.user
    *.publishsettings wp-config.php key.properties keystore.properties signing.properties *.ovpn
    *.keytab *.kubeconfig .my.cnf .mylogin.cnf .pg_service.conf .odbc.ini .dbpass .msmtprc .authinfo
    .authinfo.gpg .fetchmailrc .smbcredentials .boto .passwd-s3fs rclone.conf .databrickscfg
    .sentryclirc .vault_pass .vault_pass.txt .vault-pass .vault_password vault_pass.txt .oci/
    **/.azure/*token* .password-store/ **/.m2/settings.xml kaggle.json .credentials id_ecdsa_sk
    id_ed25519_sk token.json token.txt .token .tokens.json access_token.json access_token.txt
    access_tokens.json accesstokens.json refresh_token.json refresh_token.txt auth_token.json
    auth_token.txt oauth_token.json passwords.csv *accesskeys.csv
    *_credentials.csv *firebase-adminsdk*.json serviceaccountkey.json /auth.json credentials
    client_secret*.json service-account*.json service_account*.json .*_history .claude.json
    **/gh/hosts.yml **/.codex/auth.json oauth_creds.json application_default_credentials.json
"""
_NOT_SECRET = """
    !.env*example !.env*sample !.env*template !.env*.dist !.env*.schema !.env*.ts !secret*.example.*
    !secret*.sample.* !secret*.template.* !secret*.schema.* !example.tfvars !*.example.tfvars
    !sample.tfvars !**/templates/*secret*.y*ml !*.secret/ !*.token/ !**/.github/workflows/*.y*ml
    !example.env !sample.env !template.env !*.example.env !credentials/ !kubeconfig/
"""

# By reason. They are matched in lower case, the last match wins, and "!" keeps a name.
EXCLUSIONS: dict[str, list[str]] = {
    reason: patterns.split()
    for reason, patterns in {
        "version control": ".git .hg/ .svn/ .bzr/ .jj/",
        "vendored": """
            node_modules/ bower_components/ jspm_packages/ .pnpm-store/ .yarn/ site-packages/
            .venv/ .eggs/ .tox/ .nox/ .terraform/
        """
        + " ".join(f"{name}/" for name in ALWAYS_VENDORED),
        "generated": """
            __pycache__/ .mypy_cache/ .pytest_cache/ .ruff_cache/ .hypothesis/ .ipynb_checkpoints/
            *.egg-info/ *.dist-info/ htmlcov/ .nyc_output/ .next/ .nuxt/ .svelte-kit/ .turbo/
            .parcel-cache/ .gradle/ .dart_tool/ .zig-cache/ autom4te.cache/ __generated__/
            package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb
            deno.lock poetry.lock uv.lock pdm.lock pixi.lock pipfile.lock cargo.lock gemfile.lock
            composer.lock podfile.lock pubspec.lock mix.lock flake.lock packages.lock.json
            go.sum go.work.sum .pnp.cjs *.tsbuildinfo
            *.min.js *.min.mjs *.min.css *.js.map *.mjs.map *.cjs.map *.ts.map *.css.map
            *.pb.go *.pb.cc *.pb.h *_pb2.py *_pb2.pyi *_pb2_grpc.py
        """,
        "binary": " ".join(f"*.{ending}" for ending in _BINARY_ENDINGS.split()) + " .ds_store",
        # Stale, and a copy of a secret file is as secret.
        "backup": r"*~ *.bak *.orig *.old \#*#",
        "secret": f"{_SECRET_DATA} {_SECRET_NAMES} {_NOT_SECRET}",
    }.items()
}

# No setting and no ignore file brings these back.
FORBIDDEN = ("version control", "backup", "secret")

# These hold others' code in some projects, and the project's own in others. So they are entered,
# but for the folders at or below them that hold a licence, or the file of a package manager.
VENDOR_FOLDERS = OFTEN_VENDORED
VENDOR_MARKERS = """
    LICEN[SC]E LICEN[SC]E[-_.]* Licen[sc]e Licen[sc]e.txt Licen[sc]e.md licen[sc]e licen[sc]e.txt
    licen[sc]e.md MIT-LICENSE* UNLICENSE COPYING* README.chromium METADATA .git
    modules.txt vendor.json vendor.txt autoload.php .cargo-checksum.json *.dist-info/ gems/ *.gem
    github.com/ golang.org/
""".split()  # noqa: SIM905

# A folder that holds one of these is left out whatever its name, unless it is a repository's root.
MARKERS: dict[str, list[str]] = {
    "vendored": ["pyvenv.cfg", "conda-meta/"],
    "generated": ["CACHEDIR.TAG", "CMakeCache.txt"],
}

# Usually a tool's output, but some projects keep source there. They count as the weakest ignore
# file, so that git's tracking or a "!" line overrules them.
IGNORED_BY_DEFAULT = [
    *("/dist/", "/build/lib/", "/build/lib.*/", "/build/temp.*/", "/build/bdist.*/"),
    *("/target/debug/", "/target/release/", "/target/classes/", "*.log"),
]
