/* Adds files to a shard. Each file passes through a few short, nearly branch-free loops: the text is
 * split into words, each word gives mentions (a term, a line and a role), and each mention is counted
 * in its term's draft. The drafts then give each posting its place, and the mentions fill them in. */
#include "index/shard.h"

#include "common/pages.h"
#include "index/digests.h"
#include "index/terms.h"

#define TEXT_PADDING 64
/* A term, a long size and three varints. */
#define MAX_HEAD_BYTES (4 + 5 + 3 * 5)
#define FIRST_CHUNK_BYTES 4096

static uint8_t capped(size_t number) { return number < 255 ? (uint8_t)number : 255; }
static uint32_t parts_of(const qc_word *word) { return word->count - (word->count > 1); }

/* `first ? one : other` in arithmetic, so that the compiler cannot make it a branch. */
static inline uint32_t pick(bool first, uint32_t one, uint32_t other)
{
    return other ^ ((one ^ other) & -(uint32_t)first);
}

/* Gives each new term a state, and makes room for so many drafts. Unused drafts are kept zeroed. */
static bool prepare_drafts(qc_shard *s, size_t count)
{
    size_t fresh = s->vocabulary.ends.count - s->states.count, room = s->drafts.room;
    if (!QC_RESERVE(s->states, fresh + 1) || !QC_RESERVE(s->drafts, count + 1))
        return false;
    memset(s->states.items + s->states.count, 0, fresh * sizeof(qc_term_state));
    memset(s->drafts.items + room, 0, (s->drafts.room - room) * sizeof(qc_draft));
    s->states.count += fresh;
    return true;
}

/* The number of the term's draft, which is the next of `count` if it has none yet. */
static inline uint32_t draft_of(qc_term_state *state, uint32_t first_draft, uint32_t *count)
{
    /* An earlier file's serial wraps round to a number above any count. */
    uint32_t number = state->draft - first_draft;
    number = number < *count ? number : *count;
    *count += number == *count;
    state->draft = first_draft + number;
    return number;
}

static bool add_path_word(qc_shard *s, const qc_word *word, uint32_t place, qc_file *file)
{
    if (!prepare_drafts(s, word->count))
        return false;
    const uint32_t *terms = qc_terms_of(&s->vocabulary, word);
    uint32_t count = (uint32_t)s->drafts.count;
    for (uint32_t k = 0; k < word->count; k++) {
        bool whole = place == QC_IN_FILE_NAME && k + 1 == word->count;
        qc_draft *draft = &s->drafts.items[draft_of(&s->states.items[terms[k]], s->first_draft, &count)];
        draft->term = terms[k], draft->bits |= place | (whole ? QC_IS_FILE_NAME : 0);
    }
    s->drafts.count = count;
    if (place == QC_IN_FILE_NAME)
        file->name_parts = capped((size_t)file->name_parts + parts_of(word));
    return true;
}

static bool add_path(qc_shard *s, const char *given, qc_file *file)
{
    size_t length = strlen(given), name = 0, parent = 0, extension = length, depth = 0;
    if (!QC_RESERVE(s->paths, length + TEXT_PADDING))
        return false;
    uint8_t *path = s->paths.items + s->paths.count;
    for (size_t at = 0; at < length; at++) {
        if (given[at] == '/')
            parent = name, name = at + 1, extension = length, depth++;
        else if (given[at] == '.' && at > name)
            extension = at;
        /* In a path, "-" joins words as "_" does. Put back below. */
        path[at] = given[at] == '-' ? '_' : (uint8_t)given[at];
    }
    memset(path + length, 0, TEXT_PADDING);
    qc_words words;
    qc_words_start(&words, path, length);
    for (size_t count; (count = qc_words_next(&words));) {
        const qc_word *found[QC_WORD_BATCH];
        if (!qc_vocabulary_find(&s->vocabulary, &words, count, found))
            return false;
        for (size_t i = 0; i < count; i++) {
            size_t start = words.edges[2 * i].at;
            uint32_t place = start > extension ? QC_IS_EXTENSION
                             : start >= name   ? QC_IN_FILE_NAME
                             : start >= parent ? QC_IN_PARENT
                                               : QC_IN_FOLDER;
            if (!add_path_word(s, found[i], place, file))
                return false;
        }
    }
    memcpy(path, given, length);
    s->paths.count += length;
    file->depth = capped(depth);
    return true;
}

static uint32_t name_hash(const uint8_t *name, size_t length)
{
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ name[i]) * 16777619u;
    return hash;
}

static bool add_definitions(qc_shard *s, const uint8_t *text)
{
    if (!QC_RESERVE(s->definitions, s->outline.names.count))
        return false;
    for (size_t i = 0; i < s->outline.names.count; i++) {
        const qc_name *name = &s->outline.names.items[i];
        s->definitions.items[s->definitions.count++] =
            (qc_definition){name->line, name_hash(text + name->start, name->end - name->start),
                            name->kind, name->indent, 0, name->lead};
    }
    return true;
}

/* Gives the role of a name to the mentions of a word in a definition's name. */
static void mark_as_name(qc_mention *mentions, const qc_word *word, qc_definition *definition)
{
    uint32_t role = definition->kind == QC_MEMBER ? QC_MINOR : QC_NAME_PART;
    uint32_t last_role = role == QC_MINOR || definition->kind == QC_HEADING ? role : QC_NAME;
    for (uint32_t k = 0; k < word->count; k++)
        mentions[k].mark = (mentions[k].mark & ~7u) | (k + 1 == word->count ? last_role : role);
    definition->parts = capped((size_t)definition->parts + parts_of(word));
}

/* Writes QC_TERMS_READABLE mentions, whatever the count of the terms. */
static inline void put_first_mentions(qc_mention *to, const uint32_t *terms, uint32_t mark)
{
    typedef uint32_t four __attribute__((vector_size(16), aligned(1), may_alias));
    const four some = *(const four *)terms;
    ((four *)to)[0] = (four){some[0], mark, some[1], mark};
    ((four *)to)[1] = (four){some[2], mark, some[3], mark};
}

/* `named` is the first of the outline's names that the words have not passed. */
static bool list_mentions(qc_shard *s, const qc_words *words, size_t count, const qc_file *file,
                          size_t *named)
{
    const uint8_t *text = words->text, *roles = s->outline.roles.items;
    const qc_edge *edge = words->edges;
    const qc_name *names = s->outline.names.items;
    const qc_word *found[QC_WORD_BATCH];
    /* A word has at most one term for each of its bytes, and one for each whole identifier. */
    size_t most = 2 * (size_t)(edge[2 * count - 1].at - edge->at);
    if (!qc_vocabulary_find(&s->vocabulary, words, count, found) ||
        !QC_RESERVE(s->mentions, most + QC_TERMS_READABLE))
        return false;
    qc_mention *to = s->mentions.items + s->mentions.count;
    /* A call is code followed by a bracket, tested as one number. Plain text has none. */
    const uint32_t call = file->syntax == QC_PLAIN ? UINT32_MAX : '(' << 8 | QC_CODE;
    uint32_t next_name = 0;
    for (size_t i = 0; i < count; i++, edge += 2) {
        uint32_t start = edge->at, end = edge[1].at, role = roles[start];
        const qc_word *word = found[i];
        role += (QC_CALL - QC_CODE) * (((uint32_t)text[end] << 8 | role) == call);
        const uint32_t mark = edge->line << QC_ROLE_BITS | role, term_count = word->count;
        const uint32_t *terms = qc_terms_of(&s->vocabulary, word);
        put_first_mentions(to, terms, mark);
        for (uint32_t k = QC_TERMS_READABLE; __builtin_expect(k < term_count, 0); k++)
            to[k] = (qc_mention){terms[k], mark};
        if (start >= next_name) {
            while (*named < s->outline.names.count && names[*named].end <= start)
                ++*named;
            next_name = *named < s->outline.names.count ? names[*named].start : UINT32_MAX;
            if (start >= next_name)
                mark_as_name(to, word, &s->definitions.items[file->definitions + *named]);
        }
        to += term_count;
    }
    s->mentions.count = (size_t)(to - s->mentions.items);
    return true;
}

/* Counts the mentions from `first` on in their terms' drafts, and makes them entries. A term has one
 * entry for a line, with its highest role there. */
static void draft_mentions(qc_shard *s, size_t first)
{
    qc_term_state *states = s->states.items;
    qc_draft *drafts = s->drafts.items;
    qc_mention *mentions = s->mentions.items;
    const qc_mention *next = mentions + first, *end = mentions + s->mentions.count;
    uint32_t count = (uint32_t)s->drafts.count, first_draft = s->first_draft, kept = (uint32_t)first;
    for (const qc_mention *soon = next; soon < end; soon++)
        __builtin_prefetch(&states[soon->term]);
    for (; next < end; next++) {
        const uint32_t term = next->term, mark = next->mark;
        const uint32_t number = draft_of(&states[term], first_draft, &count);
        qc_draft *draft = &drafts[number];
        const uint32_t best = draft->best, entry = mark - (best & ~7u), is_new = entry > 7;
        mentions[kept] = (qc_mention){number, entry};
        draft->term = term, draft->bits |= 1u << (mark & 7), draft->best = mark > best ? mark : best;
        if (__builtin_expect(entry - (best & 7) - 1 < 7 - (best & 7), 0))
            mentions[draft->latest].mark += mark - best; /* a higher role on the same line */
        draft->latest = pick(is_new, kept, draft->latest);
        draft->bytes += __builtin_expect(entry >> 14, 0) ? qc_varint_size(entry) : is_new + (entry > 127);
        draft->lines += is_new, kept += is_new;
    }
    s->drafts.count = count, s->mentions.count = kept;
}

static bool add_words(qc_shard *s, const uint8_t *text, size_t length, qc_file *file)
{
    qc_words words;
    qc_words_start(&words, text, length);
    for (size_t count, named = 0; (count = qc_words_next(&words)); file->words += (uint32_t)count) {
        size_t first = s->mentions.count;
        if (!list_mentions(s, &words, count, file, &named) ||
            !prepare_drafts(s, s->mentions.count - first))
            return false;
        draft_mentions(s, first);
    }
    file->lines = words.line - (length && text[length - 1] == '\n');
    return true;
}

/* A chunk with room for so many bytes more. Each is twice as large as the last, up to a huge page. */
static qc_chunk *chunk_with_room(qc_shard *s, size_t bytes)
{
    qc_chunk *last = s->staged.count ? &s->staged.items[s->staged.count - 1] : NULL;
    if (last && last->count + bytes <= last->room)
        return last;
    size_t room = !last ? FIRST_CHUNK_BYTES : last->room < QC_HUGE_PAGE / 2 ? 2 * last->room : QC_HUGE_PAGE;
    room = room > bytes ? room : bytes;
    uint8_t *memory = QC_RESERVE(s->staged, 1) ? qc_pages_new(room) : NULL;
    if (!memory)
        return NULL;
    s->staged.items[s->staged.count] = (qc_chunk){memory, 0, room};
    return &s->staged.items[s->staged.count++];
}

/* Writes each posting's head, and leaves room for its entries. Returns the end of the last. */
static uint8_t *stage_heads(qc_shard *s, uint8_t *start)
{
    const uint32_t file = (uint32_t)s->files.count + 1, count = (uint32_t)s->drafts.count;
    qc_term_state *states = s->states.items;
    uint8_t *to = (uint8_t *)memcpy(start, &count, 4) + 4;
    for (qc_draft *draft = s->drafts.items, *end = draft + count; draft < end; draft++) {
        const qc_draft own = *draft;
        uint8_t *posting = (uint8_t *)memcpy(to, &own.term, 4) + 5;
        to = qc_put_small_varint(qc_put_small_varint(posting, own.bits), own.lines);
        to = qc_put_small_varint(to, own.bytes);
        const uint32_t size = (uint32_t)(to - posting) + own.bytes;
        posting[-1] = capped(size);
        if (size >= QC_LONG_POSTING) {
            memmove(posting + 4, posting, (size_t)(to - posting));
            memcpy(posting, &size, 4);
            to += 4;
        }
        draft->bytes = (uint32_t)(to - start), to += own.bytes;
        qc_term_state *state = &states[own.term];
        state->bytes += size + pick(!state->last_file, 0, qc_varint_size(file - state->last_file));
        state->first_file = pick(!state->last_file, file, state->first_file);
        state->last_file = file;
    }
    return to;
}

static void stage_entries(qc_shard *s, uint8_t *start)
{
    qc_draft *drafts = s->drafts.items;
    for (const qc_mention *next = s->mentions.items, *end = next + s->mentions.count; next < end; next++) {
        const uint32_t entry = next->mark, wide = entry > 127;
        uint32_t *place = &drafts[next->term].bytes;
        uint8_t *to = start + *place;
        if (__builtin_expect(entry >> 14, 0)) {
            *place = (uint32_t)(qc_put_varint(to, entry) - start);
            continue;
        }
        /* A short entry's second byte lands on its first, so that nothing past it is touched. */
        *place += 1 + wide;
        to[wide] = (uint8_t)(entry >> 7), to[0] = (uint8_t)(entry | wide << 7);
    }
}

static bool stage_postings(qc_shard *s)
{
    size_t room = (s->drafts.count + 1) * MAX_HEAD_BYTES;
    for (size_t i = 0; i < s->drafts.count; i++)
        room += s->drafts.items[i].bytes;
    qc_chunk *chunk = chunk_with_room(s, room);
    if (!chunk)
        return false;
    uint8_t *start = chunk->bytes + chunk->count;
    const size_t size = (size_t)(stage_heads(s, start) - start);
    stage_entries(s, start);
    chunk->count += size;
    return (s->staged_bytes += size) < UINT32_MAX;
}

qc_shard *qc_shard_new(void)
{
    qc_shard *s = calloc(1, sizeof *s);
    if (s)
        s->first_draft = 1;
    return s;
}

bool qc_shard_add(qc_shard *s, const char *path, int kind, int syntax, const uint8_t *text,
                  size_t length)
{
    qc_file file = {.path = (uint32_t)s->paths.count, .definitions = (uint32_t)s->definitions.count,
                    .kind = (uint8_t)kind, .syntax = (uint8_t)syntax};
    s->first_draft += (uint32_t)s->drafts.count;
    if (s->drafts.count)
        memset(s->drafts.items, 0, s->drafts.count * sizeof(qc_draft));
    s->drafts.count = s->mentions.count = 0;
    if (!QC_RESERVE(s->files, 1) || !add_path(s, path, &file) ||
        !qc_outline_read(&s->outline, text, length, syntax) || !add_definitions(s, text) ||
        !add_words(s, text, length, &file) || !stage_postings(s))
        return false;
    memcpy(file.digest, &(uint64_t){qc_text_digest(text, length)}, sizeof file.digest);
    file.hides_words = qc_hides_words(text, length);
    s->files.items[s->files.count++] = file;
    s->text_bytes += length;
    return true;
}

bool qc_shard_finish(qc_shard *s) { return (s->order = qc_vocabulary_sort(&s->vocabulary)); }

void qc_shard_free(qc_shard *s)
{
    if (!s)
        return;
    qc_vocabulary_free(&s->vocabulary);
    qc_outline_free(&s->outline);
    for (size_t i = 0; i < s->staged.count; i++)
        qc_pages_free(s->staged.items[i].bytes, s->staged.items[i].room);
    void *arrays[] = {s->order, s->states.items, s->files.items, s->definitions.items,
                      s->paths.items, s->staged.items, s->drafts.items, s->mentions.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    free(s);
}
