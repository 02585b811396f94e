#include "common/sniff.h"

#include <stdbool.h>
#include <string.h>

/* As in git, only the start of a file decides whether it is binary. */
#define SNIFF_BYTES 8000
#define BYTES_PER_CONTROL 20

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

static bool has_many_controls(const uint8_t *head, size_t length) {
    size_t controls = 0;
    for (size_t i = 0; i < length; i++)
        controls += head[i] < '\t' || (head[i] > '\r' && head[i] < ' ' && head[i] != 0x1B);
    return controls * BYTES_PER_CONTROL > length;
}

/* UTF-16 is full of control bytes too. But it has a BOM, or else many zeros, many printable bytes,
 * and never three zeros in a row. */
static bool may_be_utf16(const uint8_t *head, size_t length) {
    if (!memcmp(head, "\xFF\xFE", 2) || !memcmp(head, "\xFE\xFF", 2)) return true;
    size_t zeros = 0, printable = 0;
    for (size_t i = 0; i < length; i++) zeros += !head[i], printable += head[i] >= ' ';
    return zeros > length / 4 && printable > length / 4 && !memmem(head, length, "\0\0\0", 3);
}

qc_content qc_sniff(const uint8_t *data, size_t length) {
    size_t head = length < SNIFF_BYTES ? length : SNIFF_BYTES;
    bool full_of_nuls = memchr(data, 0, head) && has_many_controls(data, head);
    if (!full_of_nuls && is_utf8(data, length)) return QC_UTF8;
    bool binary = (full_of_nuls || has_many_controls(data, head)) && !may_be_utf16(data, head);
    return binary ? QC_BINARY : QC_OTHER_ENCODING;
}
