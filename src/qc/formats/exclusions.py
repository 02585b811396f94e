"""Lists the names that qc leaves out of every tree, as patterns in the syntax of .gitignore."""

from __future__ import annotations

_BINARY_ENDINGS = """
    png jpg jpeg gif bmp ico icns webp avif heic tif tiff psd
    mp3 mp4 m4a mov avi mkv webm wav ogg flac ttf otf woff woff2 eot
    pdf doc docx xls xlsx ppt pptx odt ods zip gz tgz bz2 xz zst 7z rar tar jar war whl egg
    deb rpm dmg iso apk o a so dylib dll exe pyc pyo pyd class wasm rlib mo swp
    sqlite sqlite3 parquet npy npz pkl pickle pt onnx safetensors gguf h5
"""

# By reason. They are matched in lower case, the last match wins, and "!" keeps a name.
EXCLUSIONS: dict[str, list[str]] = {
    reason: patterns.split()
    for reason, patterns in {
        "version control": ".git .hg/ .svn/ .bzr/ .jj/",
        "vendored": """
            node_modules/ bower_components/ jspm_packages/ .pnpm-store/ .yarn/ site-packages/
            .venv/ .eggs/ .tox/ .nox/ .terraform/
            vendor/ vendored/ _vendor/ third_party/ third-party/ thirdparty/ 3rdparty/
        """,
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
        "secret": """
            .env-* .env_* .flaskenv secrets.*.json secrets.*.yml secrets.*.yaml
            .env .env.* *.env .envrc .dev.vars .netrc _netrc .npmrc .pypirc .pgpass .htpasswd
            .git-credentials .dockercfg .s3cfg .vault-token .ssh/ .gnupg/ .aws/ .kube/ .secrets
            **/.docker/config.json kubeconfig id_rsa id_dsa id_ecdsa id_ed25519
            *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx
            *.tfstate *.tfstate.backup terraform.tfvars *.auto.tfvars
            credentials credentials.json .credentials.json credentials.toml credentials.yml
            credentials.yaml client_secret*.json service-account*.json service_account*.json
            secrets.json secrets.toml secrets.yml secrets.yaml .*_history .claude.json
            **/gh/hosts.yml **/.codex/auth.json oauth_creds.json
            application_default_credentials.json
            !.env*example !.env*sample !.env*template !.env*.dist !.env*.schema !.env*.ts
            !secrets.example.* !secrets.sample.* !secrets.template.* !secrets.schema.*
            !example.env !sample.env !template.env !*.example.env !credentials/ !kubeconfig/
        """,
    }.items()
}

# A folder that holds one of these is left out whatever its name, unless it is the root.
MARKERS: dict[str, list[str]] = {
    "nested repository": [".git"],
    "vendored": ["pyvenv.cfg", "conda-meta/"],
    "generated": ["CACHEDIR.TAG", "CMakeCache.txt"],
}

# Usually a tool's output, but some projects keep source there. They count as the weakest ignore
# file, so that git's tracking or a "!" line overrules them.
IGNORED_BY_DEFAULT = [
    *("/dist/", "/build/lib/", "/build/lib.*/", "/build/temp.*/", "/build/bdist.*/"),
    *("/target/debug/", "/target/release/", "/target/classes/", "*.log"),
]
