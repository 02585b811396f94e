#include "index/vocabulary.h"

#include "common/pages.h"
#include "index/terms.h"

#define FIRST_SLOTS 1024
/* A table grows faster below this size, where moving its keys costs more than the space. */
#define SMALL_SLOTS (1 << 18)
/* Terms are looked up only for new words, so their table may be fuller. */
#define WORD_QUARTERS 2
#define TERM_QUARTERS 3
#define KEY_PADDING 16
#define MOST_PENDING 1024

/* The key's slot, or the free one where it belongs. */
static inline qc_word *slot_of(const qc_word_table *table, uint64_t key)
{
    size_t at = key & table->mask;
    while (table->slots[at].key != key && table->slots[at].key)
        at = (at + 1) & table->mask;
    return &table->slots[at];
}

static void free_table(qc_word_table *table)
{
    qc_pages_free(table->slots, (table->mask + 1) * sizeof(qc_word));
    table->slots = NULL;
}

static bool grow(qc_word_table *table, size_t size)
{
    qc_word_table grown = {qc_pages_new(size * sizeof(qc_word)), table->count, size - 1};
    if (!grown.slots)
        return false;
    for (size_t i = 0; table->slots && i <= table->mask; i++)
        if (table->slots[i].key)
            *slot_of(&grown, table->slots[i].key) = table->slots[i];
    free_table(table);
    *table = grown;
    return true;
}

/* Keeps the table at most so many quarters full, with `extra` more keys in it. */
static inline bool make_room(qc_word_table *table, size_t extra, size_t quarters)
{
    size_t old = table->slots ? table->mask + 1 : 0, size = old ? old : FIRST_SLOTS;
    while (4 * (table->count + extra) > quarters * size)
        size *= size < SMALL_SLOTS ? 4 : 2;
    return size == old || grow(table, size);
}

static void resolve_pending(qc_vocabulary *v)
{
    v->short_of_memory |= !make_room(&v->terms, v->pending.count, TERM_QUARTERS) ||
                          !QC_RESERVE(v->ends, v->pending.count) ||
                          !QC_RESERVE(v->text, v->pending_text.count + KEY_PADDING) ||
                          (v->text.room | v->lists.count) > UINT32_MAX;
    for (size_t i = 0; i < v->pending.count && !v->short_of_memory; i++) {
        qc_pending_term *term = &v->pending.items[i];
        term->key = qc_word_key(v->pending_text.items + term->text, term->length);
        __builtin_prefetch(&v->terms.slots[term->key & v->terms.mask]);
    }
    for (size_t i = 0; i < v->pending.count && !v->short_of_memory; i++) {
        const qc_pending_term *term = &v->pending.items[i];
        qc_word *slot = slot_of(&v->terms, term->key);
        if (!slot->key) {
            *slot = (qc_word){(uint32_t)v->terms.count++, 1, term->key};
            memcpy(v->text.items + v->text.count, v->pending_text.items + term->text, term->length);
            v->ends.items[v->ends.count++] = (uint32_t)(v->text.count += term->length);
        }
        *(term->only_of ? &term->only_of->terms : &v->lists.items[term->listed]) = slot->terms;
    }
    v->pending.count = v->pending_text.count = 0;
}

static void add_pending(void *context, const uint8_t *text, size_t length)
{
    qc_vocabulary *v = context;
    /* A text without spaces is one word, with a term for each character. */
    if (v->pending.count == MOST_PENDING)
        resolve_pending(v);
    if (!QC_RESERVE(v->lists, 1 + QC_TERMS_READABLE) || !QC_RESERVE(v->pending, 1) ||
        !QC_RESERVE(v->pending_text, length + KEY_PADDING)) {
        v->short_of_memory = true;
        return;
    }
    size_t at = v->pending_text.count;
    memcpy(v->pending_text.items + at, text, length);
    v->pending_text.count += length;
    v->pending.items[v->pending.count++] = (qc_pending_term){0, at, length, v->lists.count++, NULL};
}

static void learn(qc_vocabulary *v, qc_word *slot, uint64_t key, const uint8_t *word, size_t length)
{
    size_t first = v->lists.count;
    qc_word_terms(word, length, add_pending, v);
    *slot = (qc_word){(uint32_t)first, (uint32_t)(v->lists.count - first), key};
    if (slot->count == 1 && !v->short_of_memory)
        v->pending.items[v->pending.count - 1].only_of = slot, v->lists.count--;
    v->words.count++;
}

/* In three passes, each of which prefetches for the next. */
bool qc_vocabulary_find(qc_vocabulary *v, const qc_words *batch, size_t count, const qc_word **found)
{
    if (!make_room(&v->words, count, WORD_QUARTERS) || !QC_RESERVE(v->lists, QC_TERMS_READABLE))
        return false;
    const qc_word_table words = v->words;
    const qc_edge *edges = batch->edges;
    uint64_t keys[QC_WORD_BATCH];
    for (size_t i = 0; i < count; i++) {
        keys[i] = qc_word_key(batch->text + edges[2 * i].at, edges[2 * i + 1].at - edges[2 * i].at);
        __builtin_prefetch(&words.slots[keys[i] & words.mask]);
    }
    for (size_t i = 0; i < count; i++) {
        qc_word *slot = slot_of(&words, keys[i]);
        if (!slot->key)
            learn(v, slot, keys[i], batch->text + edges[2 * i].at,
                  edges[2 * i + 1].at - edges[2 * i].at);
        __builtin_prefetch(qc_terms_of(v, found[i] = slot));
    }
    resolve_pending(v);
    return !v->short_of_memory;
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
    if (offset >= length)
        return 0;
    length -= offset;
    return __builtin_bswap64(qc_eight_of(text + offset, length < 8 ? length : 8, 0));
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

uint32_t *qc_vocabulary_sort(qc_vocabulary *v)
{
    free_table(&v->words), free_table(&v->terms);
    size_t count = v->ends.count;
    const size_t bytes = (2 * count + 1) * sizeof(sortable);
    sortable *items = qc_pages_new(bytes);
    uint32_t *order = items ? malloc((count + 1) * sizeof *order) : NULL;
    if (order) {
        for (size_t i = 0; i < count; i++)
            items[i].term = (uint32_t)i;
        sort_from(v, items, items + count, count, 0);
        for (size_t i = 0; i < count; i++)
            order[i] = items[i].term;
    }
    qc_pages_free(items, bytes);
    return order;
}

void qc_vocabulary_free(qc_vocabulary *v)
{
    free_table(&v->words);
    free_table(&v->terms);
    free(v->lists.items);
    free(v->ends.items);
    free(v->text.items);
    free(v->pending.items);
    free(v->pending_text.items);
}
