#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "index/terms.h"

typedef struct {
    const char *suffix, *replacement;
    uint8_t suffix_length, replacement_length, least;
} rule;

#define RULE(suffix, replacement, least) \
    {suffix, replacement, sizeof suffix - 1, sizeof replacement - 1, least}
#define END_OF_PASS {NULL, NULL, 0, 0, 0}

static const rule RULES[] = {
    RULE("ies", "y", 2), RULE("sses", "ss", 1), RULE("ss", "ss", 0), RULE("us", "us", 0),
    RULE("sis", "sis", 0), RULE("alias", "alias", 0), RULE("https", "https", 0), RULE("s", "", 3),
    END_OF_PASS,
    RULE("ied", "y", 2), RULE("eed", "eed", 0), RULE("setting", "setting", 0), RULE("ing", "", 3),
    RULE("ed", "", 3), RULE("ically", "ic", 3), RULE("ly", "", 5),
    END_OF_PASS,
    RULE("ification", "ify", 2), RULE("ation", "ate", 3), RULE("ator", "ate", 3),
    RULE("ssion", "ss", 4), RULE("olution", "olv", 3), RULE("tion", "t", 4), RULE("ier", "y", 4),
    RULE("header", "header", 0), RULE("er", "", 4), RULE("tor", "t", 3), RULE("ssor", "ss", 4),
    END_OF_PASS,
    RULE("ie", "y", 3), RULE("e", "", 3),
    END_OF_PASS,
    RULE("at", "", 5), RULE("ment", "", 5), RULE("lis", "liz", 4), RULE("nis", "niz", 4),
    RULE("mis", "miz", 4), RULE("ris", "riz", 4), RULE("ell", "el", 3), RULE("oll", "ol", 4),
    END_OF_PASS,
};

/* The twin's KEPT_WHOLE, sorted. */
#define KEPT_BYTES 12
static const char KEPT_WHOLE[][KEPT_BYTES] = {
    "always", "apartment", "atlas", "axios", "banner", "bearer", "bearing", "bias", "blender",
    "booking", "bother", "bring", "broker", "buffer", "bumper", "buster", "butter", "canvas",
    "ceiling", "center", "chaos", "chapter", "cluster", "commitment", "compartment", "complement",
    "compliment", "composition", "computer", "contention", "corner", "cors", "customer",
    "department", "differ", "direction", "director", "distinction", "docker", "drawer", "driver",
    "during", "emacs", "embed", "engineer", "evening", "factor", "filter", "flower", "flutter",
    "folder", "footer", "former", "ftps", "hammer", "hamster", "heading", "hsts", "hundred", "iaas",
    "imaps", "implement", "jaeger", "jenkins", "kubernetes", "ladder", "ldaps", "ledger", "lens",
    "letter", "litter", "liver", "locale", "lumber", "macos", "manner", "master", "matter", "means",
    "meeting", "mentor", "mister", "monster", "morning", "nats", "news", "number", "paas", "packer",
    "pandas", "pepper", "permission", "ponder", "position", "poster", "postgres", "prefer",
    "prettier", "production", "profession", "projection", "proper", "quarter", "rails", "rancher",
    "reaction", "reactor", "redis", "register", "render", "restor", "saas", "sacred", "sector",
    "series", "shoulder", "shower", "shred", "silver", "slipper", "sliver", "smtps", "species",
    "spring", "statement", "sticker", "sting", "string", "suite", "summer", "supper", "swagger",
    "sweater", "swing", "tender", "thing", "timber", "tinder", "toaster", "tractor", "trailer",
    "transfer", "travis", "twitter", "vector", "winner", "winter", "wither",
};

static int compare_words(const void *one, const void *other)
{
    return memcmp(one, other, KEPT_BYTES);
}

static bool is_kept_whole(const uint8_t *term, size_t length)
{
    char word[KEPT_BYTES] = {0};
    if (length >= KEPT_BYTES)
        return false;
    memcpy(word, term, length);
    return bsearch(word, KEPT_WHOLE, sizeof KEPT_WHOLE / KEPT_BYTES, KEPT_BYTES, compare_words);
}

static bool is_vowel(uint8_t letter) { return strchr("aeiouy", letter); }

/* One syllable that ends in a vowel and a consonant. */
static bool is_short(const uint8_t *term, size_t length)
{
    size_t at = 0;
    while (at < length && !is_vowel(term[at]))
        at++;
    return at + 2 == length && !strchr("aeiouywx", term[at + 1]);
}

size_t qc_stem(uint8_t *term, size_t length)
{
    if (length < 4)
        return length;
    for (size_t i = 0; i < length; i++)
        if ((uint8_t)(term[i] - 'a') >= 26)
            return length;
    bool applied = false, lost_a_vowel = false;
    /* Unrolled, each rule is a comparison with a constant. */
#pragma GCC unroll 64
    for (size_t i = 0; i < sizeof RULES / sizeof *RULES; i++) {
        const rule *r = &RULES[i];
        if (!r->suffix) {
            applied = false;
        } else if (!applied && term[length - 1] == r->suffix[r->suffix_length - 1] &&
                   length >= (size_t)r->suffix_length + r->least &&
                   !memcmp(term + length - r->suffix_length, r->suffix, r->suffix_length)) {
            if (is_kept_whole(term, length))
                return length;
            lost_a_vowel |= !r->replacement_length && (*r->suffix == 'e' || *r->suffix == 'i');
            length -= r->suffix_length;
            memcpy(term + length, r->replacement, r->replacement_length);
            length += r->replacement_length;
            applied = true;
        }
    }
    if (!lost_a_vowel)
        return length;
    if (length > 3 && term[length - 1] == term[length - 2] && strchr("bdgmnprt", term[length - 1]))
        return length - 1;
    if (is_short(term, length))
        term[length++] = 'e';
    return length;
}
