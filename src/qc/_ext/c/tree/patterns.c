#include "tree/patterns.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* 1 or 0, or -1 for a class that does not exist. */
static int in_named_class(const uint8_t *name, size_t length, uint8_t byte) {
    static const struct {
        const char *name;
        int (*holds)(int);
    } classes[] = {{"alnum", isalnum}, {"alpha", isalpha}, {"blank", isblank}, {"cntrl", iscntrl},
                   {"digit", isdigit}, {"graph", isgraph}, {"lower", islower}, {"print", isprint},
                   {"punct", ispunct}, {"space", isspace}, {"upper", isupper}, {"xdigit", isxdigit}};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
        if (strlen(classes[i].name) == length && !memcmp(classes[i].name, name, length))
            return byte < 0x80 && classes[i].holds(byte);
    return -1;
}

/* `at` follows a '['. Returns what follows the ']', or NULL if `byte` is not in the set. */
static const uint8_t *match_bracket(const uint8_t *at, const uint8_t *end, uint8_t byte) {
    bool inverted = at < end && (*at == '!' || *at == '^'), found = false;
    const uint8_t *first = at += inverted;
    int low = -1;
    while (at < end && (*at != ']' || at == first)) {
        const uint8_t *close = NULL;
        if (end - at > 2 && !memcmp(at, "[:", 2)) close = memchr(at + 2, ']', (size_t)(end - at - 2));
        if (close && close > at + 2 && close[-1] == ':') {
            int held = in_named_class(at + 2, (size_t)(close - at - 3), byte);
            if (held < 0) return NULL;
            found |= held;
            low = -1;
            at = close + 1;
            continue;
        }
        bool range = *at == '-' && low >= 0 && at + 1 < end && at[1] != ']';
        at += range;
        if (*at == '\\' && ++at == end) return NULL;
        found |= range ? low <= byte && byte <= *at : byte == *at;
        low = range ? -1 : *at;
        at++;
    }
    return at < end && found != inverted && byte != '/' ? at + 1 : NULL;
}

/* Returns the rest of the pattern if its next item, which is not a star, matches `byte`. */
static const uint8_t *match_byte(const uint8_t *at, const uint8_t *end, uint8_t byte) {
    if (*at == '?') return byte != '/' ? at + 1 : NULL;
    if (*at == '[') return match_bracket(at + 1, end, byte);
    if (*at == '\\' && ++at == end) return NULL;
    return *at == byte ? at + 1 : NULL;
}

/* On a mismatch only the latest star takes one more byte, or else the latest double star one more
 * folder. Earlier ones never need to: the later one can absorb whatever they would. */
static bool glob(const qc_pattern *pattern, const uint8_t *text, const uint8_t *text_end) {
    const uint8_t *at = pattern->start, *end = pattern->end;
    const uint8_t *star = NULL, *star_text = NULL, *deep = NULL, *deep_text = NULL;
    bool name_start = true;
    for (;;) {
        const uint8_t *next;
        if (at < end && *at == '*') {
            for (next = at; next < end && *next == '*';) next++;
            if (name_start && next - at > 1 && (next == end || *next == '/')) {
                if (next == end) return true;
                deep = at = next + 1, deep_text = text, star = NULL;
                continue;
            }
            star = at = next, star_text = text, name_start = false;
        } else if (at == end && text == text_end) {
            return true;
        } else if (at < end && text < text_end && (next = match_byte(at, end, *text))) {
            at = next, name_start = *text++ == '/';
            if (name_start) star = NULL;
        } else if (star && star_text < text_end && *star_text != '/') {
            at = star, text = ++star_text;
        } else if (deep && (next = memchr(deep_text, '/', (size_t)(text_end - deep_text)))) {
            at = deep, text = deep_text = next + 1, star = NULL, name_start = true;
        } else {
            return false;
        }
    }
}

static int16_t literal(uint8_t byte) { return strchr("*?[]\\/", byte) ? -1 : byte; }

static const uint8_t *without_trailing_spaces(const uint8_t *at, const uint8_t *end) {
    const uint8_t *kept = at;
    while (at < end) {
        bool space = *at == ' ';
        at += *at == '\\' && at + 1 < end ? 2 : 1;
        if (!space) kept = at;
    }
    return kept;
}

static bool parse_line(qc_pattern *pattern, const uint8_t *start, const uint8_t *end) {
    if (start < end && end[-1] == '\r') end--;
    end = without_trailing_spaces(start, end);
    if (start == end || *start == '#') return false;
    start += pattern->negated = *start == '!';
    end -= pattern->folders_only = start < end && end[-1] == '/';
    pattern->anchored = memchr(start, '/', (size_t)(end - start)) != NULL;
    start += start < end && *start == '/';
    if (start == end) return false;
    pattern->start = start, pattern->end = end;
    pattern->first_byte = literal(*start), pattern->last_byte = literal(end[-1]);
    return true;
}

bool qc_patterns_parse(qc_patterns *patterns, const uint8_t *text, size_t length) {
    size_t lines = 1;
    for (size_t i = 0; i < length; i++) lines += text[i] == '\n';
    *patterns = (qc_patterns){.items = malloc(lines * sizeof *patterns->items)};
    if (!patterns->items) return false;
    size_t start = length >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3) ? 3 : 0;
    for (int32_t line = 0; start < length; line++) {
        const uint8_t *end = memchr(text + start, '\n', length - start);
        if (!end) end = text + length;
        qc_pattern *pattern = &patterns->items[patterns->count];
        pattern->line = line;
        if (parse_line(pattern, text + start, end)) {
            const int chain = pattern->last_byte < 0 ? QC_PATTERN_CHAINS : pattern->last_byte % QC_PATTERN_CHAINS;
            pattern->earlier = patterns->chains[chain];
            patterns->chains[chain] = (uint32_t)++patterns->count;
        }
        start = (size_t)(end - text) + 1;
    }
    return true;
}

const qc_pattern *qc_patterns_match(const qc_patterns *patterns, const uint8_t *path, size_t length) {
    bool folder = length && path[length - 1] == '/';
    const uint8_t *end = path + length - folder, *name = end;
    while (name > path && name[-1] != '/') name--;
    if (name == end) return NULL;
    uint32_t next[2] = {patterns->chains[end[-1] % QC_PATTERN_CHAINS], patterns->chains[QC_PATTERN_CHAINS]};
    while (next[0] | next[1]) {
        uint32_t *later = &next[next[1] > next[0]];
        const qc_pattern *pattern = &patterns->items[*later - 1];
        *later = pattern->earlier;
        if (pattern->last_byte != end[-1] && pattern->last_byte >= 0) continue;
        const uint8_t *text = pattern->anchored ? path : name;
        if (pattern->first_byte != *text && pattern->first_byte >= 0) continue;
        if ((folder || !pattern->folders_only) && glob(pattern, text, end)) return pattern;
    }
    return NULL;
}

void qc_patterns_free(qc_patterns *patterns) {
    free(patterns->items);
    *patterns = (qc_patterns){0};
}
