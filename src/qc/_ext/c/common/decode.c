#include "common/decode.h"

#include <stdlib.h>
#include <string.h>

/* As in git, only the start of a file decides whether it is binary. */
#define SNIFF_BYTES 8000
#define BYTES_PER_CONTROL 20
#define REPLACEMENT 0xFFFD

typedef enum { NOT_UTF16, LITTLE, BIG } byte_order;

bool qc_source_reserve(qc_source *source, size_t length) {
    size_t needed = length + QC_SOURCE_PADDING;
    source->length = 0;
    if (needed <= source->capacity) return true;
    free(source->text);
    source->text = malloc(needed + needed / 2);
    source->capacity = source->text ? needed + needed / 2 : 0;
    return source->text != NULL;
}

/* UTF-8 as an automaton whose states are bit offsets: a byte's row holds the next state for every
 * state, so a step is one load and one shift, with no branch. State 0 is the error and stays. */
enum { ACCEPT = 6, TAIL1 = 12, TAIL2 = 18, TAIL3 = 24, AFTER_E0 = 30, AFTER_ED = 36, AFTER_F0 = 42, AFTER_F4 = 48 };
#define GO(from, to) ((uint64_t)(to) << (from))
#define TAIL (GO(TAIL1, ACCEPT) | GO(TAIL2, TAIL1) | GO(TAIL3, TAIL2))
static const uint64_t ROWS[256] = {
    [0x00 ... 0x7F] = GO(ACCEPT, ACCEPT),
    [0x80 ... 0x8F] = TAIL | GO(AFTER_ED, TAIL1) | GO(AFTER_F4, TAIL2),
    [0x90 ... 0x9F] = TAIL | GO(AFTER_ED, TAIL1) | GO(AFTER_F0, TAIL2),
    [0xA0 ... 0xBF] = TAIL | GO(AFTER_E0, TAIL1) | GO(AFTER_F0, TAIL2),
    [0xC2 ... 0xDF] = GO(ACCEPT, TAIL1),
    [0xE0] = GO(ACCEPT, AFTER_E0),
    [0xE1 ... 0xEC] = GO(ACCEPT, TAIL2),
    [0xED] = GO(ACCEPT, AFTER_ED),
    [0xEE ... 0xEF] = GO(ACCEPT, TAIL2),
    [0xF0] = GO(ACCEPT, AFTER_F0),
    [0xF1 ... 0xF3] = GO(ACCEPT, TAIL3),
    [0xF4] = GO(ACCEPT, AFTER_F4),
};

static inline uint64_t step(uint64_t state, uint8_t byte) { return ROWS[byte] >> (state & 63); }

/* Runs into the padding, where a zero ends any sequence that was cut short. */
static bool is_utf8(const uint8_t *text, size_t length) {
    uint64_t state = ACCEPT;
    for (size_t at = 0; at <= length; at += 32) {
        uint64_t words[4];
        memcpy(words, text + at, sizeof words);
        if ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080u)
            for (size_t i = 0; i < sizeof words; i++) state = step(state, text[at + i]);
        else
            state = step(state, 0);
    }
    return (state & 63) == ACCEPT;
}

/* The length of the valid sequence at padded `text`, or 0. */
static size_t sequence_length(const uint8_t *text) {
    uint64_t state = ACCEPT;
    for (size_t length = 1;; length++) {
        state = step(state, text[length - 1]) & 63;
        if (state <= ACCEPT) return state ? length : 0;
    }
}

uint8_t *qc_put_utf8(uint8_t *out, uint32_t point) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int tails = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = (uint8_t)(leads[tails] | point >> 6 * tails);
    while (tails--) *out++ = 0x80 | (point >> 6 * tails & 0x3F);
    return out;
}

static uint32_t windows_1252(uint8_t byte) {
    static const uint16_t points[32] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? points[byte - 0x80] : byte;
}

/* Text that is mostly UTF-8 keeps its sequences; every other byte is read as Windows-1252. */
static uint8_t *from_legacy(uint8_t *out, const uint8_t *text, size_t length) {
    size_t sequences = 0, strays = 0;
    for (size_t at = 0; at < length;) {
        size_t size = sequence_length(text + at);
        sequences += size > 1;
        strays += !size;
        at += size ? size : 1;
    }
    for (size_t at = 0; at < length;) {
        size_t size = sequences >= strays ? sequence_length(text + at) : 0;
        if (!size) out = qc_put_utf8(out, windows_1252(text[at++]));
        while (size--) *out++ = text[at++];
    }
    return out;
}

static uint32_t unit_at(const uint8_t *text, byte_order order) {
    return (uint32_t)(order == LITTLE ? text[0] | text[1] << 8 : text[0] << 8 | text[1]);
}

/* An odd last byte is dropped. */
static uint8_t *from_utf16(uint8_t *out, const uint8_t *text, size_t length, byte_order order) {
    for (size_t at = 0; at + 2 <= length; at += 2) {
        uint32_t point = unit_at(text + at, order);
        uint32_t next = at + 4 <= length ? unit_at(text + at + 2, order) : 0;
        if (point >> 10 == 0x36 && next >> 10 == 0x37) {
            point = 0x10000 + ((point & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        }
        out = qc_put_utf8(out, point >> 11 == 0x1B ? REPLACEMENT : point);
    }
    return out;
}

static size_t sniffed(const qc_source *source) {
    return source->length < SNIFF_BYTES ? source->length : SNIFF_BYTES;
}

/* By its BOM, or else because most units have a zero in one half and few in the other. */
static byte_order utf16_order(const qc_source *source) {
    const uint8_t *text = source->text;
    if (!memcmp(text, "\xFF\xFE", 2)) return LITTLE;
    if (!memcmp(text, "\xFE\xFF", 2)) return BIG;
    size_t length = sniffed(source), zeros[2] = {0, 0};
    if (!memchr(text, 0, length)) return NOT_UTF16;
    for (size_t i = 0; i < length; i++) zeros[i & 1] += !text[i];
    if (zeros[1] > length / 4 && zeros[0] * 16 < zeros[1]) return LITTLE;
    if (zeros[0] > length / 4 && zeros[1] * 16 < zeros[0]) return BIG;
    return NOT_UTF16;
}

static bool has_nul(const qc_source *source) { return memchr(source->text, 0, sniffed(source)); }

static bool has_many_controls(const qc_source *source) {
    size_t controls = 0, length = sniffed(source);
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = source->text[i];
        controls += byte < '\t' || (byte > '\r' && byte < ' ' && byte != 0x1B);
    }
    return controls * BYTES_PER_CONTROL > length;
}

static void pad(qc_source *source) { memset(source->text + source->length, 0, QC_SOURCE_PADDING); }

static qc_source_status transcode(qc_source *source, byte_order order) {
    qc_source wide = {0};
    if (!qc_source_reserve(&wide, source->length * 3)) return QC_SOURCE_NO_MEMORY;
    uint8_t *end = order ? from_utf16(wide.text, source->text, source->length, order)
                         : from_legacy(wide.text, source->text, source->length);
    wide.length = (size_t)(end - wide.text);
    qc_source_free(source);
    *source = wide;
    pad(source);
    return has_many_controls(source) ? QC_SOURCE_BINARY : QC_SOURCE_TEXT;
}

/* Drops a BOM and turns "\r\n" and "\r" into "\n". */
static void normalise(qc_source *source) {
    uint8_t *out = source->text, *end = source->text + source->length;
    uint8_t *from = memcmp(out, "\xEF\xBB\xBF", 3) ? out : out + 3;
    for (;;) {
        uint8_t *carriage = memchr(from, '\r', (size_t)(end - from));
        size_t length = (size_t)((carriage ? carriage : end) - from);
        if (out != from) memmove(out, from, length);
        out += length;
        if (!carriage) break;
        from = carriage + 1 + (carriage[1] == '\n');
        *out++ = '\n';
    }
    source->length = (size_t)(out - source->text);
    pad(source);
}

qc_source_status qc_source_decode(qc_source *source) {
    pad(source);
    byte_order order = utf16_order(source);
    if (!order && has_nul(source) && has_many_controls(source)) return QC_SOURCE_BINARY;
    if (order || !is_utf8(source->text, source->length)) {
        qc_source_status status = transcode(source, order);
        if (status != QC_SOURCE_TEXT) return status;
    }
    normalise(source);
    return QC_SOURCE_TEXT;
}
