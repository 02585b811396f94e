"""Describes the values that are plainly harmless, as verbose regular expressions for `values`."""

_KEYWORDS = """true false yes no on off null none nil undefined str string int integer bool boolean
    number bytes text varchar char any object optional required empty unset default auto always
    never enabled disabled read write inherit include omit same-origin bearer basic hidden masked
    redacted env file prompt stdin new await lambda function self this not placeholder todo
    secretstr secretbytes securestring"""
KEYWORDS = frozenset(_KEYWORDS.split())

# A part that a shell, a template or a format fills in.
BLANK = r"""\$[{(][^})]*+[})]*+ | \$[A-Z]{2}[A-Z\d_]*+(?![a-z])
    | \{\{[^}]*+\}*+ | <%[^>]*+>? | \#?\{[\w.:!()\[\]'"]{0,80}+\}
    | %(?:\(\w++\)[sdr] | [A-Z_]{3,}+% | [sdvqr](?![A-Za-z0-9]))"""

PLACEHOLDER = r"""
      \$(?![a-z][A-Za-z]++(?:\d{3}|\d[a-z]++\d))[A-Za-z_][\w.:>-]*+  # $name, but not $ecret123
    | \$[\d@*?]
    | <[^<>]*+>? | \[[A-Za-z _-]++\]? | __\w+__                      # <key>, [key], __KEY__
    | [\W_]*+ | .*(?:\.\.\.|…|\*\*\*|\[REDACTED).*                   # already hidden
    | (?i:(?:\w{1,8}[_-]){0,3}x{3,}+[x_-]*+)                         # sk-xxxx
    | (?i:(?:\w{1,8}[_-])?(?:your|insert|enter|replace)[_ -][a-z_ -]*+ | [a-z_-]+[_-]here)
    | -?\d{1,3}+(?:\.\d++)*+ | --?[a-z][a-z-]*+ | \\[a-z0]           # a count, a flag, an escape
"""

_ENDING = r"""\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|php|cs|[ch]|cpp|sh|sql|md|rst|txt|log|csv|s?css
    |html?|xml|jsonl?|ya?ml|toml|ini|cfg|conf|env|pem|key|pub|crt|p12|pfx|jks|keystore|gpg|png|jpe?g
    |svg|pdf|zip|gz|db|lock|com|org|net|io|dev|local|internal)"""
# What points to something else.
ADDRESS = rf"""
      (?:[a-z][\w+.-]{{0,30}}+:)?//.* | arn:.*                             # a URL
    | (?:(?:~|\.\.?|\$\w++)/ | [A-Za-z]:\\).*                              # a path
    | /[A-Z]?[a-z._-]{{2,}}+\d{{0,4}}+(?:/.*)? | .*/[a-z_-]{{4,}}+/.*
    | [a-z_.-]{{2,}}+/(?:[a-z\d_.-]*+/[\w./-]*+ | [a-z_.-]*+\d{{0,4}}+ | [A-Z_]++)
    | [\w./@+~*-]+{_ENDING}(?::\d++|\#[\w-]++)*+                           # a file or a host
    | [a-z]{{3,}}+\.[a-z]{{4,}}+\.[\w.-]++ | xn--[\w.-]++                   # a dotted name
    | [\w.+-]++@(?:[a-z\d-]++\.)++[a-z]{{2,}}+                             # an email address
    | [a-z\d_.-]{{2,}}+/[\w.-]++[@\#][\w.]++                               # owner/project#12
    | @?[a-z][a-z/._-]*+@(?:[\^~v]?\d++\.[\w.*-]++ | [\^~v]\d++ | \d\d?)   # package@1.2
    | v?\d++\.\d++\.\d++[\w.+-]*+                                          # a version
    | \^[\da-f]{{7,40}}+ | [\da-f]{{7,40}}+(?:[\^~]\d{{0,3}}+)++           # git's revisions
    | [\w^~/-]++\.\.[\w^~/.-]++
"""

# A mark of a regular expression, or of a form's rules such as `required|min:8`.
PATTERN = r"""\[[^\]]*?(?:a-z|0-9) | \\[dwsb][+*{] | \(\?[:=P!] | ^\^.*\$$ | \.[*+]\)
    | ^[a-z_]++(?::\d++)?\|[a-z]"""

# A mark that several words are a label or a message, and no passphrase.
SENTENCE = r"""[:.?,]\s*+$ | [^\x20-\x7e] | [(<=%] | ^\s | \s$
    | ^(?:[A-Z]|\S++[ ]\S++$)(?i:.*(?<![a-z])(?:pass|token|key|secret|the\b))
    | ^(?:The|An?|Your?|This|No|Use|Set)[ ] | ^[A-Z][a-z]*+[ ][a-z]++$
    | \b(?i:must|should|cannot|please|enter|invalid|required|missing|incorrect|failed|expired|least
      |characters|match|used|optional|de[ ]passe)\b"""

# Words that follow "password" or "the password is" in ordinary sentences.
DESCRIPTION = r"""(?i:(?:[a-z]++-)?[a-z]+(?:(?<!e)ed|ing|(?<!f)ly|[ai]ble|tion|ment|ity|ive|ful|less
    |ous|ent)|(?:in|un)?(?:correct|valid|secure|safe|known)|wrong|right|fine|ok|okay|good|bad|weak
    |strong|short|long|blank|set|gone|same|old|shown|given|sent|kept|lost|stale|public|private|clear
    |plain(?:text)?|there|here|too|also|now|then|that|it|an|and|or|already|one|them|the|again|below
    |above|first|instead|please|yet|use|policy|recovery|strength|support|\W.*|my|our|your|his|her
    |its|their|this|what|where|how|for|from|with|via|over|under|more|less|very|just|still|which|who
    |why|something|anything|nothing|no|not|is|are|be|to|in|on|at|of|as|by|a|up|do|can|you|we|me|us
    |all|any|some|each|both|only|these|those|when|but|if|so|has|have|does|will|need|written|done
    |broken|hidden|unknown|null|random|simple|unique|safer|better|fake|real|temporary|mandatory
    |necessary|bcrypt|scrypt|argon2?|complex|(?:long|short|strong)er|vault|keychain|keyring
    |somewhere|elsewhere|today|later|case|part|being|another|either|neither|hard|easy|new|out|off
    |(?:pass(?:word|phrase)|field|reset|hash|change|form|input|check|manager|page|flow|rule|length
    |login|auth|file|value|error|link|email|screen|box|store|step|test|work|fail|match|user|name
    |option|argument|parameter|param|header|variable|hasher|validator|string|key|token)e?s?)"""

# The digits in these say nothing of a password.
TERM_WITH_DIGITS = r"""(?:(?<![a-z])|(?=[A-Z]{2}))
    (?: (?i:sha|md|utf|base|b|uidb|oauth|auth|aes|rsa|[hrep]s|argon|pbkdf|pkcs|ed|curve|chacha|poly
          |blake|crc|secp|ecdsa|iso|rfc|pep|cve|tlsv?|sslv?|ipv|https?|u?int|float|python|py|node
          |sqlite|psycopg|jinja|boto|urllib|manylinux|win|amd|arm|aarch|latin|cp|ec|html|css|gpt
          |x|v)
        [_-]?\d++(?:id|[bsi]|[kr]1)?
      | i18n\d*+|l10n|a11y|k8s|e2e|[Ss]3|2[Ff][Aa]|neo4j|log4j )(?![a-z\d])
    | (?<![A-Za-z\d])\d++                                         # a measure
      (?:px|r?em|[mnu]?s|[kKmMgG]i?[bB]?|[hd]|st|nd|rd|th|bits?|min)(?![A-Za-z\d])
    | \d{4}-\d\d-\d\d(?:T[\d:.-]++Z?)? | \d{8}T\d++Z?             # a time
    | \d++(?:\.\d++)++\w*+ | \b0x[\da-fA-F]{1,16}[uUlL]*+\b       # a version or a number
    | (?<=[a-z])(?:40[0-4]|50[0-3])\b | GHSA[\w-]++               # an HTTP status or an advisory
    | \A\#[\da-fA-F]{3,8}\Z | %[\dA-F]{2} | \\[ux][\da-fA-F]{2,4} # a colour or an escape
"""

# A mark that a word's symbols and digits belong to a name or to code.
COMPOUND = r"""
      (?:\b|_)[A-Za-z]{2,}+[._/-]++[A-Za-z]{2,}+[._/-]++[A-Za-z]{2}  # three words or more
    | [a-z]_[a-z].*[!@\#$%^&*] | [!@\#$%^&*].*[a-z][_/][a-z]         # a selector
    | ^[*@] | [a-z]\d*+\*$ | ^\$[a-z]\w*+[-/.] | &\w++&              # a glob, a handle, a query
    | ^\d++\# | ^[a-z-]++\#\d++$                                     # a section or an issue
    | ^\d++\*[a-z] | ^[a-z]++\*\d$                                   # a product
"""
