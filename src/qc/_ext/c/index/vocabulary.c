#include "index/vocabulary.h"

#include "index/terms.h"

#define FIRST_SLOTS 1024

static bool grow_words(qc_vocabulary *v)
{
    size_t old = v->words ? v->word_mask + 1 : 0, mask = (old ? old * 4 : FIRST_SLOTS) - 1;
    qc_word *words = calloc(mask + 1, sizeof *words);
    if (!words)
        return false;
    for (size_t i = 0; i < old; i++) {
        size_t at = v->words[i].key;
        if (!at)
            continue;
        while (words[at &= mask].key)
            at++;
        words[at] = v->words[i];
    }
    free(v->words);
    v->words = words, v->word_mask = mask;
    return true;
}

static bool grow_slots(qc_vocabulary *v)
{
    size_t old = v->slots ? v->slot_mask + 1 : 0, mask = (old ? old * 4 : FIRST_SLOTS) - 1;
    qc_term_slot *slots = calloc(mask + 1, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < old; i++) {
        size_t at = v->slots[i].hash;
        if (!v->slots[i].term)
            continue;
        while (slots[at &= mask].term)
            at++;
        slots[at] = v->slots[i];
    }
    free(v->slots);
    v->slots = slots, v->slot_mask = mask;
    return true;
}

static void list_term(void *context, const uint8_t *text, size_t length)
{
    qc_vocabulary *v = context;
    if ((v->ends.count * 3 >= v->slot_mask * 2 && !grow_slots(v)) || !QC_RESERVE(v->lists, 1) ||
        !QC_RESERVE(v->ends, 1) || !QC_RESERVE(v->text, length + 8) ||
        v->text.count + length > UINT32_MAX || v->lists.count == UINT32_MAX) {
        v->short_of_memory = true;
        return;
    }
    /* Written where a new term would go, which gives the key the padding that it reads. */
    uint8_t *fresh = v->text.items + v->text.count;
    memcpy(fresh, text, length);
    memset(fresh + length, 0, 8);
    uint32_t hash = (uint32_t)qc_word_key(fresh, length);
    size_t at = hash, known_length;
    for (; v->slots[at &= v->slot_mask].term; at++) {
        if (v->slots[at].hash != hash)
            continue;
        const uint8_t *known = qc_term_text(v, v->slots[at].term - 1, &known_length);
        if (known_length == length && !memcmp(known, text, length))
            break;
    }
    if (!v->slots[at].term) {
        v->text.count += length;
        v->ends.items[v->ends.count++] = (uint32_t)v->text.count;
        v->slots[at] = (qc_term_slot){hash, (uint32_t)v->ends.count};
    }
    v->lists.items[v->lists.count++] = v->slots[at].term - 1;
}

const qc_word *qc_vocabulary_learn(qc_vocabulary *v, uint64_t key, const uint8_t *word,
                                   size_t length)
{
    if (v->word_count * 3 >= v->word_mask * 2 && !grow_words(v))
        return NULL;
    size_t first = v->lists.count, at = key;
    qc_word_terms(word, length, list_term, v);
    if (v->short_of_memory)
        return NULL;
    qc_word learnt = {key, (uint32_t)first, (uint32_t)(v->lists.count - first)};
    if (learnt.count == 1)
        learnt.terms = v->lists.items[--v->lists.count];
    while (v->words[at &= v->word_mask].key)
        at++;
    v->words[at] = learnt;
    v->word_count++;
    return &v->words[at];
}

typedef struct {
    uint64_t key;
    uint32_t term;
} sortable;

/* Eight of a term's bytes, as a number that orders as they do. No term holds a zero byte. */
static uint64_t key_from(const qc_vocabulary *v, uint32_t term, size_t offset)
{
    size_t length;
    const uint8_t *text = qc_term_text(v, term, &length);
    uint64_t key = 0;
    if (offset >= length)
        return 0;
    memcpy(&key, text + offset, 8);
    if (length - offset < 8)
        key &= ~(uint64_t)0 >> (64 - 8 * (length - offset));
    return __builtin_bswap64(key);
}

static void insertion_sort(sortable *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        sortable item = items[i];
        size_t at = i;
        for (; at && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* A radix sort from the first byte on. The items agree on their first `depth` bytes. */
static void sort_from(const qc_vocabulary *v, sortable *items, sortable *spare, size_t count,
                      size_t depth)
{
    if (depth >= QC_MAX_TERM_BYTES)
        return;
    if (depth % 8 == 0)
        for (size_t i = 0; i < count; i++)
            items[i].key = key_from(v, items[i].term, depth);
    if (count < 48) {
        insertion_sort(items, count);
        for (size_t start = 0, end; start < count; start = end) {
            for (end = start + 1; end < count && items[end].key == items[start].key;)
                end++;
            if (end - start > 1)
                sort_from(v, items + start, spare, end - start, depth / 8 * 8 + 8);
        }
        return;
    }
    uint32_t ends[257] = {0};
    int shift = 56 - 8 * (int)(depth % 8);
    for (size_t i = 0; i < count; i++)
        ends[(items[i].key >> shift & 255) + 1]++;
    for (int byte = 0; byte < 256; byte++)
        ends[byte + 1] += ends[byte];
    for (size_t i = 0; i < count; i++)
        spare[ends[items[i].key >> shift & 255]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
    for (uint32_t byte = 0, start = 0; byte < 256; start = ends[byte++])
        if (ends[byte] - start > 1)
            sort_from(v, items + start, spare, ends[byte] - start, depth + 1);
}

uint32_t *qc_vocabulary_sort(const qc_vocabulary *v)
{
    size_t count = v->ends.count;
    sortable *items = malloc((2 * count + 1) * sizeof *items);
    uint32_t *order = items ? malloc((count + 1) * sizeof *order) : NULL;
    if (order) {
        for (size_t i = 0; i < count; i++)
            items[i].term = (uint32_t)i;
        sort_from(v, items, items + count, count, 0);
        for (size_t i = 0; i < count; i++)
            order[i] = items[i].term;
    }
    free(items);
    return order;
}

void qc_vocabulary_free(qc_vocabulary *v)
{
    free(v->words);
    free(v->slots);
    free(v->lists.items);
    free(v->ends.items);
    free(v->text.items);
}
