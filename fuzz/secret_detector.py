"""Redaction takes any text in bounded time, and masking keeps its lines.

fuzz/run fuzz/secret_detector.py -max_total_time=300 -timeout=5
"""

import sys

import atheris

from qc.safety.secrets.redaction import mask, redact

# Bytes past ASCII stand for these, since coverage cannot guide a fuzzer through a regex.
PIECES = r"""mysql sqlcmd twine upload ldapsearch 7z export DB_PW= sqlplus vault login wrangler
    secret put echo printf curl docker ssh sudo bash -c -p -P -w -u -d -F -H --password --token=
    password: "api_key": Authorization: Bearer https:// user:pw@ @tcp( ghp_ sk- eyJ -----BEGIN
    PRIVATE KEY----- <<E <<< | && $( Zq7xK2mP9vLt4Rw8 hunter2 [REDACTED] login( default=
    value: sed -i >.env |password| ${PW:- Summer2024!""".split()  # noqa: SIM905


def check(data: bytes) -> None:
    text = "".join(chr(b) if b < 128 else PIECES[b % 128 % len(PIECES)] + " " for b in data)
    redacted = redact(text)
    assert redacted == text or "[REDACTED]" in redacted
    for path in ("settings.yaml", "app.py", "passwords.txt"):
        assert mask(text, path).count("\n") == text.count("\n")


if __name__ == "__main__":
    atheris.instrument_all()  # its import hook misses an editable install
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
