#include "index/terms.h"

#include <stdbool.h>
#include <string.h>

#include "index/bytes.h"

#define LOWEST_SIGN_BYTE 0xCA /* the first of U+02B0 */
#define MAX_IDENTIFIER_BYTES 128
#define INVALID 0xFFFD

typedef enum { LETTER, BREAK, UNSPACED } character_class;

/* The character at `at`. A byte that starts none is one INVALID character. */
static inline uint32_t decode(const uint8_t *at, const uint8_t *end, size_t *size)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *size = 1;
    if (*at < 0x80)
        return *at;
    size_t wanted = *at < 0xC0 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : 4;
    if (!wanted || *at > 0xF4 || (size_t)(end - at) < wanted)
        return INVALID;
    uint32_t code = *at & (0x7Fu >> wanted);
    for (size_t i = 1; i < wanted; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return INVALID;
        code = code << 6 | (at[i] & 0x3F);
    }
    if (code < least[wanted] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return INVALID;
    *size = wanted;
    return code;
}

#define WITHIN(low, high) (code >= (low) && code <= (high))

static inline character_class class_of(uint32_t code)
{
    if (code < 0xE00)
        return WITHIN(0x80, 0xBF) || code == 0xD7 || code == 0xF7 || code == 0x60C ||
                       code == 0x61F || WITHIN(0x964, 0x965)
                   ? BREAK
                   : LETTER;
    if (WITHIN(0x2000, 0x303F) || code == 0x30FB || WITHIN(0xFE00, 0xFF65) ||
        WITHIN(0xFFE0, 0xFFFF) || WITHIN(0x1F000, 0x1FFFF))
        return BREAK;
    return WITHIN(0xE00, 0xEFF) || WITHIN(0x3040, 0x9FFF) || WITHIN(0xAC00, 0xD7AF) ||
                   WITHIN(0xF900, 0xFAFF) || WITHIN(0xFF66, 0xFF9F) || WITHIN(0x20000, 0x3FFFF)
               ? UNSPACED
               : LETTER;
}

/* Every capital that is folded, and its small letter, take two bytes. */
static uint32_t lowered(uint32_t code)
{
    if (WITHIN(0xC0, 0xDE) || WITHIN(0x391, 0x3A9) || WITHIN(0x410, 0x42F))
        return code + 32;
    if (WITHIN(0x400, 0x40F))
        return code + 80;
    if (WITHIN(0x100, 0x12F) || WITHIN(0x14A, 0x177))
        return code | 1;
    return WITHIN(0x139, 0x148) || WITHIN(0x179, 0x17E) ? code + (code & 1) : code;
}

static void fold(const uint8_t *from, size_t length, uint8_t *to)
{
    for (size_t i = 0; i < length; i++) {
        if ((from[i] & 0xE0) == 0xC0 && i + 1 < length) {
            uint32_t code = lowered((uint32_t)(from[i] & 0x1F) << 6 | (from[i + 1] & 0x3F));
            to[i] = (uint8_t)(0xC0 | code >> 6);
            to[++i] = (uint8_t)(0x80 | (code & 0x3F));
        } else {
            to[i] = (uint8_t)(from[i] - 'A') < 26 ? from[i] | 32 : from[i];
        }
    }
}

static bool is_upper(uint8_t c) { return (uint8_t)(c - 'A') < 26; }
static bool is_lower(uint8_t c) { return (uint8_t)(c - 'a') < 26 || c > 127; }
static bool is_digit(uint8_t c) { return (uint8_t)(c - '0') < 10; }

static size_t part_length(const uint8_t *at, size_t left)
{
    size_t n = 0;
    if (is_digit(*at)) {
        while (n < left && is_digit(at[n]))
            n++;
        return n;
    }
    while (n < left && is_upper(at[n]))
        n++;
    if (n >= 2 && n < left && is_lower(at[n])) {
        bool plural = at[n] == 's' && (n + 1 == left || !is_lower(at[n + 1]));
        return plural ? n + 1 : n - 1;
    }
    while (n < left && is_lower(at[n]))
        n++;
    return n;
}

static void give(const uint8_t *folded, size_t length, qc_term_sink sink, void *context)
{
    uint8_t term[QC_MAX_TERM_BYTES];
    length = length < sizeof term ? length : sizeof term;
    memcpy(term, folded, length);
    sink(context, term, qc_stem(term, length));
}

static void identifier_terms(const uint8_t *name, size_t length, qc_term_sink sink, void *context)
{
    uint8_t composed[MAX_IDENTIFIER_BYTES], whole[MAX_IDENTIFIER_BYTES];
    size_t used = 0, parts = 0;
    if (length > sizeof whole)
        return;
    length = qc_compose(name, length, composed), name = composed;
    for (size_t at = 0; at < length;) {
        if (name[at] == '_') {
            at++;
            continue;
        }
        size_t size = part_length(name + at, length - at);
        fold(name + at, size, whole + used);
        give(whole + used, size, sink, context);
        at += size, used += size, parts++;
    }
    if (parts > 1)
        give(whole, used, sink, context);
}

void qc_word_terms(const uint8_t *word, size_t length, qc_term_sink sink, void *context)
{
    const uint8_t *end = word + length;
    while (word < end) {
        size_t size, characters = 1;
        character_class run = class_of(decode(word, end, &size));
        const uint8_t *previous = word, *at = word + size;
        while (at < end && class_of(decode(at, end, &size)) == run) {
            if (run == UNSPACED)
                sink(context, previous, (size_t)(at - previous) + size);
            previous = at, at += size, characters++;
        }
        if (run == LETTER)
            identifier_terms(word, (size_t)(at - word), sink, context);
        else if (run == UNSPACED && characters == 1)
            sink(context, word, (size_t)(at - word));
        word = at;
    }
}

static bool is_ascii_word_byte(uint8_t c) { return is_upper(c & ~32) || is_digit(c) || c == '_'; }

static bool may_be_a_sign(uint32_t code)
{
    return code >= 0x2B0 && !WITHIN(0x400, 0x481) && !WITHIN(0x1E00, 0x1EFF) && class_of(code) == LETTER;
}

static bool is_sign_by_a_word(const uint8_t *text, size_t at, size_t length)
{
    size_t size;
    return may_be_a_sign(decode(text + at, text + length, &size)) &&
           ((at && is_ascii_word_byte(text[at - 1])) || is_ascii_word_byte(text[at + size]));
}

/* Only bytes that may start a sign are looked at, and only if an ASCII word byte is near. */
bool qc_hides_words(const uint8_t *text, size_t length)
{
    if (length && is_sign_by_a_word(text, 0, length))
        return true;
    for (size_t at = 1; at < length; at += sizeof(qc_bytes)) {
        const qc_bytes *here = (const qc_bytes *)(text + at);
        if (qc_first_true((qc_bytes)(*here >= LOWEST_SIGN_BYTE)) == sizeof(qc_bytes))
            continue;
        const qc_bytes after_two = *(const qc_bytes *)(text + at + 2), short_one = (qc_bytes)(*here < 0xE0);
        const qc_bytes near = qc_ascii_word_bytes(*(const qc_bytes *)(text + at - 1)) |
                              qc_ascii_word_bytes((after_two & short_one) |
                                                  (*(const qc_bytes *)(text + at + 3) & ~short_one));
        const qc_bytes suspects = (near & (qc_bytes)(*here >= LOWEST_SIGN_BYTE)) | (qc_bytes)(*here >= 0xF0);
        for (size_t i = qc_first_true(suspects); i < sizeof suspects; i++)
            if (suspects[i] && is_sign_by_a_word(text, at + i, length))
                return true;
    }
    return false;
}
