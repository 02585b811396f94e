/* Each file's postings are encoded as it is read and staged in file order. Writing then deals them
 * out to their terms' lists, whose sizes are known by then. */
#include "index/build.h"

#include "index/format.h"
#include "index/outline.h"
#include "index/vocabulary.h"
#include "index/word_map.h"

#define PREFETCH_WORDS 12
#define MAX_VARINT_BYTES 5

typedef struct {
    uint32_t file;  /* the last file that had it, + 1 */
    uint32_t draft; /* its posting in that file */
    uint32_t bytes; /* of its list; while writing, where its next posting goes */
} term_state;

typedef struct {
    uint32_t term, file_step, roles, count, bytes, line, last_entry;
} draft;

typedef struct {
    uint32_t draft, value;
} entry;

struct qc_builder {
    qc_vocabulary vocabulary;
    QC_ARRAY(term_state) states;
    QC_ARRAY(qc_file) files;
    QC_ARRAY(qc_definition) definitions;
    QC_ARRAY(uint8_t) paths;
    QC_ARRAY(uint8_t) staged; /* varint term, varint size, posting */
    uint64_t posting_bytes, text_bytes;
    /* Of the file in hand. */
    qc_outline outline;
    QC_ARRAY(uint32_t) edges;
    QC_ARRAY(uint64_t) keys;
    QC_ARRAY(draft) drafts;
    QC_ARRAY(entry) entries;
};

static inline uint32_t varint_size(uint32_t value)
{
    return (uint32_t)(38 - __builtin_clz(value | 1)) / 7;
}

static inline uint8_t *put_varint(uint8_t *to, uint32_t value)
{
    for (; value > 127; value >>= 7)
        *to++ = (uint8_t)(value | 128);
    *to++ = (uint8_t)value;
    return to;
}

static inline const uint8_t *get_varint(const uint8_t *from, uint32_t *value)
{
    *value = *from & 127;
    for (int shift = 7; *from++ > 127; shift += 7)
        *value |= (uint32_t)(*from & 127) << shift;
    return from;
}

/* A word's terms, with room made to note each of them. */
static inline const qc_word *look_up(qc_builder *b, uint64_t key, const uint8_t *text, size_t size)
{
    const qc_word *word = qc_vocabulary_find(&b->vocabulary, key, text, size);
    if (!word || !QC_RESERVE(b->drafts, word->count) || !QC_RESERVE(b->entries, word->count))
        return NULL;
    size_t fresh = b->vocabulary.ends.count - b->states.count;
    if (fresh) {
        if (!QC_RESERVE(b->states, fresh))
            return NULL;
        memset(b->states.items + b->states.count, 0, fresh * sizeof(term_state));
        b->states.count += fresh;
    }
    return word;
}

static inline draft *draft_of(qc_builder *b, uint32_t term)
{
    term_state *state = &b->states.items[term];
    uint32_t file = (uint32_t)b->files.count + 1;
    if (state->file != file) {
        b->drafts.items[b->drafts.count] = (draft){.term = term, .file_step = file - state->file};
        state->file = file, state->draft = (uint32_t)b->drafts.count++;
    }
    return &b->drafts.items[state->draft];
}

static inline void note(qc_builder *b, uint32_t term, uint32_t line, uint32_t role)
{
    draft *d = draft_of(b, term);
    d->roles |= 1u << role;
    if (d->line == line) {
        uint32_t *value = &b->entries.items[d->last_entry].value;
        if (role > (*value & 7))
            *value = (*value & ~7u) | role;
        return;
    }
    uint32_t value = (line - d->line) << QC_ROLE_BITS | role;
    d->line = line, d->count++, d->bytes += varint_size(value);
    d->last_entry = (uint32_t)b->entries.count++;
    b->entries.items[d->last_entry] = (entry){(uint32_t)(d - b->drafts.items), value};
}

static uint8_t capped(size_t number) { return number < 255 ? (uint8_t)number : 255; }
static uint32_t parts_of(const qc_word *word) { return word->count - (word->count > 1); }

static bool add_path(qc_builder *b, const uint8_t *given, size_t length, qc_file *file)
{
    if (!QC_RESERVE(b->paths, length + 64) || !QC_RESERVE(b->edges, length + 1))
        return false;
    uint8_t *path = b->paths.items + b->paths.count;
    memcpy(path, given, length);
    memset(path + length, 0, 64);
    b->paths.count += length;
    size_t name = 0, parent = 0, extension = length, depth = 0, parts = 0;
    for (size_t at = 0; at < length; at++) {
        if (path[at] == '/')
            parent = name, name = at + 1, extension = length, depth++;
        else if (path[at] == '.' && at > name)
            extension = at;
        /* In a path, "-" joins words as "_" does. Put back below. */
        path[at] = path[at] == '-' ? '_' : path[at];
    }
    size_t edges = qc_word_edges(path, length, b->edges.items);
    for (size_t i = 0; i < edges; i += 2) {
        size_t start = b->edges.items[i], size = b->edges.items[i + 1] - start;
        const qc_word *word = look_up(b, qc_word_key(path + start, size), path + start, size);
        if (!word)
            return false;
        uint32_t place = start > extension ? QC_IS_EXTENSION
                         : start >= name   ? QC_IN_FILE_NAME
                         : start >= parent ? QC_IN_PARENT
                                           : QC_IN_FOLDER;
        const uint32_t *terms = qc_terms_of(&b->vocabulary, word);
        for (uint32_t k = 0; k < word->count; k++) {
            bool whole = place == QC_IN_FILE_NAME && k + 1 == word->count;
            draft_of(b, terms[k])->roles |= place | (whole ? QC_IS_FILE_NAME : 0);
        }
        parts += place == QC_IN_FILE_NAME ? parts_of(word) : 0;
    }
    memcpy(path, given, length);
    file->name_parts = capped(parts), file->depth = capped(depth);
    return true;
}

static uint32_t name_hash(const uint8_t *name, size_t length)
{
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ name[i]) * 16777619u;
    return hash;
}

static bool add_definitions(qc_builder *b, const uint8_t *text)
{
    if (!QC_RESERVE(b->definitions, b->outline.names.count))
        return false;
    for (size_t i = 0; i < b->outline.names.count; i++) {
        const qc_name *name = &b->outline.names.items[i];
        b->definitions.items[b->definitions.count++] =
            (qc_definition){name->line, name_hash(text + name->start, name->end - name->start),
                            name->kind, name->indent, 0, name->lead};
    }
    return true;
}

static size_t newline_after(const uint8_t *text, size_t from, size_t length)
{
    const uint8_t *found = memchr(text + from, '\n', length - from);
    return found ? (size_t)(found - text) : length;
}

static bool add_words(qc_builder *b, const uint8_t *text, size_t length, qc_file *file)
{
    if (!QC_RESERVE(b->edges, length + 1))
        return false;
    const uint32_t *edges = b->edges.items;
    size_t words = qc_word_edges(text, length, b->edges.items) / 2;
    if (!QC_RESERVE(b->keys, words))
        return false;
    for (size_t i = 0; i < words; i++)
        b->keys.items[i] = qc_word_key(text + edges[2 * i], edges[2 * i + 1] - edges[2 * i]);

    size_t named = 0, line_end = newline_after(text, 0, length);
    uint32_t line = 1;
    for (size_t i = 0; i < words; i++) {
        size_t start = edges[2 * i], end = edges[2 * i + 1];
        if (i + PREFETCH_WORDS < words && b->vocabulary.words)
            __builtin_prefetch(
                &b->vocabulary.words[b->keys.items[i + PREFETCH_WORDS] & b->vocabulary.word_mask]);
        for (; line_end < start; line++)
            line_end = newline_after(text, line_end + 1, length);
        const qc_word *word = look_up(b, b->keys.items[i], text + start, end - start);
        if (!word)
            return false;
        uint32_t role = b->outline.roles.items[start];
        if (role == QC_CODE && text[end] == '(' && file->syntax != QC_PLAIN)
            role = QC_CALL;
        uint32_t last_role = role;
        while (named < b->outline.names.count && b->outline.names.items[named].end <= start)
            named++;
        if (named < b->outline.names.count && b->outline.names.items[named].start <= start) {
            qc_definition *definition = &b->definitions.items[file->definitions + named];
            definition->parts = capped((size_t)definition->parts + parts_of(word));
            role = definition->kind == QC_MEMBER ? QC_MINOR : QC_NAME_PART;
            last_role = role == QC_MINOR || definition->kind == QC_HEADING ? role : QC_NAME;
        }
        const uint32_t *terms = qc_terms_of(&b->vocabulary, word);
        for (uint32_t k = 0; k < word->count; k++)
            note(b, terms[k], line, k + 1 == word->count ? last_role : role);
    }
    for (; line_end + 1 < length; line++)
        line_end = newline_after(text, line_end + 1, length);
    file->lines = line, file->words = (uint32_t)words;
    return true;
}

static bool stage_postings(qc_builder *b)
{
    if (!QC_RESERVE(b->staged, (6 * b->drafts.count + b->entries.count) * MAX_VARINT_BYTES + 16))
        return false;
    uint8_t *first = b->staged.items + b->staged.count, *to = first;
    for (draft *d = b->drafts.items; d < b->drafts.items + b->drafts.count; d++) {
        uint32_t size = varint_size(d->file_step) + varint_size(d->roles) + varint_size(d->count) +
                        varint_size(d->bytes) + d->bytes;
        b->states.items[d->term].bytes += size;
        b->posting_bytes += size;
        to = put_varint(put_varint(to, d->term), size);
        to = put_varint(put_varint(to, d->file_step), d->roles);
        to = put_varint(put_varint(to, d->count), d->bytes);
        d->last_entry = (uint32_t)(to - first); /* from here on, where its next entry goes */
        to += d->bytes;
    }
    for (const entry *e = b->entries.items; e < b->entries.items + b->entries.count; e++) {
        draft *d = &b->drafts.items[e->draft];
        d->last_entry = (uint32_t)(put_varint(first + d->last_entry, e->value) - first);
    }
    b->staged.count += (size_t)(to - first);
    return b->posting_bytes < UINT32_MAX;
}

qc_builder *qc_builder_new(void)
{
    qc_builder *b = calloc(1, sizeof *b);
    if (b && !(QC_RESERVE(b->drafts, 1) && QC_RESERVE(b->entries, 1) && QC_RESERVE(b->staged, 1))) {
        qc_builder_free(b);
        return NULL;
    }
    return b;
}

bool qc_builder_add(qc_builder *b, const uint8_t *path, size_t path_length, int kind, int syntax,
                    const uint8_t *text, size_t length)
{
    qc_file file = {.path = (uint32_t)b->paths.count, .definitions = (uint32_t)b->definitions.count,
                    .kind = (uint8_t)kind, .syntax = (uint8_t)syntax};
    b->drafts.count = b->entries.count = 0;
    if (!QC_RESERVE(b->files, 1) || !add_path(b, path, path_length, &file) ||
        !qc_outline_read(&b->outline, text, length, syntax) || !add_definitions(b, text) ||
        !add_words(b, text, length, &file) || !stage_postings(b))
        return false;
    b->files.items[b->files.count++] = file;
    b->text_bytes += length;
    return true;
}

size_t qc_builder_size(const qc_builder *b)
{
    return sizeof(qc_header) + (b->files.count + 1) * sizeof(qc_file) +
           (b->states.count + 1) * sizeof(qc_term) + b->definitions.count * sizeof(qc_definition) +
           b->paths.count + b->vocabulary.text.count + b->posting_bytes;
}

static uint8_t *put(uint8_t *to, const void *from, size_t size)
{
    return size ? (uint8_t *)memcpy(to, from, size) + size : to;
}

bool qc_builder_write(qc_builder *b, uint8_t *segment)
{
    uint32_t *order = qc_vocabulary_sort(&b->vocabulary);
    if (!order)
        return false;
    qc_header header = {(uint32_t)b->files.count, (uint32_t)b->states.count,
                        (uint32_t)b->definitions.count, (uint32_t)b->paths.count,
                        (uint32_t)b->vocabulary.text.count, (uint32_t)b->posting_bytes,
                        b->text_bytes};
    qc_file past_last = {.path = header.path_bytes, .definitions = header.definitions};
    uint8_t *to = put(segment, &header, sizeof header);
    to = put(put(to, b->files.items, header.files * sizeof(qc_file)), &past_last, sizeof past_last);
    qc_term *terms = (qc_term *)to, next = {0, 0};
    to = put((uint8_t *)(terms + header.terms + 1), b->definitions.items,
             header.definitions * sizeof(qc_definition));
    to = put(to, b->paths.items, header.path_bytes);
    for (uint32_t i = 0; i < header.terms; i++) {
        size_t length;
        const uint8_t *text = qc_term_text(&b->vocabulary, order[i], &length);
        uint32_t *bytes = &b->states.items[order[i]].bytes;
        to = put(to, text, length);
        terms[i] = next;
        next.text += (uint32_t)length, next.postings += *bytes;
        *bytes = terms[i].postings;
    }
    terms[header.terms] = next;
    free(order);
    for (const uint8_t *from = b->staged.items; from < b->staged.items + b->staged.count;) {
        uint32_t term, size;
        from = get_varint(get_varint(from, &term), &size);
        memcpy(to + b->states.items[term].bytes, from, size);
        b->states.items[term].bytes += size;
        from += size;
    }
    return true;
}

void qc_builder_free(qc_builder *b)
{
    if (!b)
        return;
    qc_vocabulary_free(&b->vocabulary);
    qc_outline_free(&b->outline);
    void *arrays[] = {b->states.items, b->files.items, b->definitions.items, b->paths.items,
                      b->staged.items, b->edges.items, b->keys.items, b->drafts.items,
                      b->entries.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    free(b);
}
