#include <stdbool.h>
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
    RULE("ification", "ify", 2), RULE("ation", "ate", 2), RULE("ator", "ate", 3),
    RULE("ssion", "ss", 4), RULE("olution", "olv", 3), RULE("tion", "t", 4), RULE("ier", "y", 4),
    RULE("header", "header", 0), RULE("er", "", 4), RULE("tor", "t", 3), RULE("ssor", "ss", 4),
    END_OF_PASS,
    RULE("ie", "y", 3), RULE("e", "", 3),
    END_OF_PASS,
    RULE("at", "", 5), RULE("ment", "", 5), RULE("lis", "liz", 4), RULE("nis", "niz", 4),
    RULE("mis", "miz", 4), RULE("ris", "riz", 4), RULE("ell", "el", 3), RULE("oll", "ol", 4),
    END_OF_PASS,
};

size_t qc_stem(uint8_t *term, size_t length)
{
    if (length < 4)
        return length;
    for (size_t i = 0; i < length; i++)
        if ((uint8_t)(term[i] - 'a') >= 26)
            return length;
    bool applied = false;
    /* Unrolled, each rule is a comparison with a constant. */
#pragma GCC unroll 64
    for (size_t i = 0; i < sizeof RULES / sizeof *RULES; i++) {
        const rule *r = &RULES[i];
        if (!r->suffix) {
            applied = false;
        } else if (!applied && term[length - 1] == r->suffix[r->suffix_length - 1] &&
                   length >= (size_t)r->suffix_length + r->least &&
                   !memcmp(term + length - r->suffix_length, r->suffix, r->suffix_length)) {
            length -= r->suffix_length;
            memcpy(term + length, r->replacement, r->replacement_length);
            length += r->replacement_length;
            applied = true;
        }
    }
    if (length > 3 && term[length - 1] == term[length - 2] && strchr("bdgmnprt", term[length - 1]))
        length--;
    return length;
}
