/* Computes the ranking features of a file and of its blocks. A set of the query's terms is a
 * 64-bit mask, and most features are the weight of such a set. */
#include <math.h>
#include <string.h>

#include "index/search.h"

#define HEAD_LINES 15
#define WINDOW_LINES 8
#define BIT(role) (1u << (role))
#define DEFINED (BIT(QC_NAME_PART) | BIT(QC_NAME))
#define USED (BIT(QC_CODE) | BIT(QC_STRING) | BIT(QC_CALL))
#define CONTENT 255u
#define PATH (~CONTENT)
#define EACH_TERM(term, mask) \
    for (uint64_t rest_ = (mask), term; rest_ && (term = (uint64_t)__builtin_ctzll(rest_), 1); rest_ &= rest_ - 1)

typedef struct {
    uint32_t bits, count;
    qc_text entries;
} posting;

typedef struct {
    uint32_t next; /* the line's next mention + 1 */
    uint32_t probe, role;
} mention;

typedef struct {
    uint32_t number, named_parts;
    uint64_t exact, loose, named, loosely_named, comment, string;
} line_facts;

/* The current file. `lines` holds those that mention a term, in order. */
typedef struct {
    const qc_request *request;
    const posting *postings; /* one a probe */
    const qc_file *file;
    const qc_definition *definitions, *definitions_end;
    QC_ARRAY(uint32_t) first_mentions;
    QC_ARRAY(mention) mentions;
    QC_ARRAY(line_facts) lines;
    uint32_t focus_uses, term_lines[QC_MAX_QUERY_TERMS];
} study;

static double larger(double one, double other) { return one > other ? one : other; }
static double share(double part, double whole) { return part < whole ? part / whole : part > 0; }

static uint64_t terms_with(const study *s, uint32_t bits, bool loose_too)
{
    uint64_t terms = 0;
    for (size_t p = 0; p < s->request->probe_count; p++)
        if (s->postings[p].bits & bits && (loose_too || !s->request->probes[p].loose))
            terms |= s->request->probes[p].credit;
    return terms;
}

static qc_outcome read_lines(study *s)
{
    uint32_t lines = s->file->lines;
    bool damaged = false;
    s->mentions.count = s->lines.count = s->focus_uses = 0;
    memset(s->term_lines, 0, sizeof s->term_lines);
    if (!QC_RESERVE(s->first_mentions, lines + 1))
        return QC_NO_MEMORY;
    uint32_t *firsts = memset(s->first_mentions.items, 0, (lines + 1) * sizeof *firsts);
    for (uint32_t p = 0; p < s->request->probe_count; p++) {
        qc_text entries = s->postings[p].entries;
        if (!QC_RESERVE(s->mentions, entries.length))
            return QC_NO_MEMORY;
        for (uint32_t line = 0, role; qc_take_entry(&entries, lines, &line, &role, &damaged);) {
            s->mentions.items[s->mentions.count++] = (mention){firsts[line], p, role};
            firsts[line] = (uint32_t)s->mentions.count;
        }
    }
    if (!QC_RESERVE(s->lines, s->mentions.count + 1))
        return QC_NO_MEMORY;
    for (uint32_t number = 1; number <= lines; number++) {
        if (!firsts[number])
            continue;
        line_facts line = {.number = number};
        for (uint32_t at = firsts[number]; at; at = s->mentions.items[at - 1].next) {
            const qc_probe *probe = &s->request->probes[s->mentions.items[at - 1].probe];
            uint32_t role = BIT(s->mentions.items[at - 1].role);
            uint64_t exact = probe->loose ? 0 : probe->credit;
            if (role == BIT(QC_IMPORT))
                continue;
            line.exact |= exact, line.loose |= probe->credit;
            line.comment |= role == BIT(QC_COMMENT) ? exact : 0;
            line.string |= role == BIT(QC_STRING) ? exact : 0;
            if (role & DEFINED)
                line.named |= exact, line.loosely_named |= probe->credit, line.named_parts++;
            s->focus_uses += role & USED && exact & s->request->focus;
        }
        EACH_TERM(term, line.exact)
            s->term_lines[term]++;
        if (line.loose)
            s->lines.items[s->lines.count++] = line;
    }
    return damaged ? QC_DAMAGED : QC_OK;
}

static bool is_asked_for(const qc_request *request, const qc_definition *definition)
{
    for (size_t i = 0; i < request->name_count; i++)
        if (request->names[i] == definition->name)
            return true;
    return false;
}

/* `head` is the definition that the block starts with, if any, and `around` the terms in the path
 * and in the name of the outermost definition that holds it. */
static qc_block describe_block(const study *s, const line_facts *line, const line_facts *end,
                               const qc_definition *head, uint32_t size, uint64_t around,
                               uint64_t *name)
{
    const qc_request *r = s->request;
    line_facts all = {0}, title = {0};
    uint32_t counts[QC_MAX_QUERY_TERMS] = {0};
    double best = 0, best_pair = 0, bm25 = 0, concentration = 0, rare_name = 0;
    qc_block block = {.start = head ? head->line : line->number, .best_line = line->number};
    for (const line_facts *first = line; line < end; line++) {
        all.exact |= line->exact, all.loose |= line->loose;
        all.comment |= line->comment, all.string |= line->string;
        if (head && line->number == head->line)
            title = *line;
        EACH_TERM(term, line->exact)
            counts[term]++;
        double cover = 0.6 * qc_cover(r, line->exact) + 0.4 * qc_cover(r, line->loose);
        if (cover > best)
            best = cover, block.best_line = line->number;
        bool follows = line > first && line[-1].number + 1 == line->number;
        best_pair = larger(best_pair, qc_cover(r, line->exact | (follows ? line[-1].exact : 0)));
    }
    EACH_TERM(term, all.exact) {
        bm25 += r->weights[term] * counts[term] / (counts[term] + 0.5 + size / 60.0);
        concentration += r->weights[term] * sqrt((double)counts[term] / s->term_lines[term]);
    }
    EACH_TERM(term, title.named)
        rare_name += r->weights[term] / sqrt(sqrt(s->term_lines[term]));
    double name_share = share(title.named_parts, head ? head->parts : 0);
    int kind = head ? head->kind : QC_NO_DEFINITION;
    const double features[QC_BLOCK_FEATURES] = {
        [QC_B_COVER] = qc_cover(r, all.exact),
        [QC_B_LOOSE] = qc_cover(r, all.loose),
        [QC_B_IN_CONTEXT] = qc_cover(r, all.loose | around),
        [QC_B_NAME] = qc_cover(r, title.named),
        [QC_B_LOOSE_NAME] = qc_cover(r, title.loosely_named),
        [QC_B_NAME_FIT] = qc_cover(r, title.loosely_named) * name_share,
        [QC_B_QUALIFIED_NAME] = title.loosely_named ? qc_cover(r, title.loosely_named | around) : 0,
        [QC_B_COMMENT] = qc_cover(r, all.comment), [QC_B_STRING] = qc_cover(r, all.string),
        [QC_B_BM25] = bm25, [QC_B_LINE] = best, [QC_B_PAIR] = best_pair, [QC_B_SIZE] = log(size),
        [QC_B_NAME_SHARE] = name_share, [QC_B_ASKED_FOR] = head && is_asked_for(r, head),
        [QC_B_FUNCTION] = kind == QC_FUNCTION, [QC_B_TYPE] = kind == QC_TYPE,
        [QC_B_VARIABLE] = kind == QC_VARIABLE, [QC_B_NESTED] = head && head->indent,
        [QC_B_CONCENTRATION] = concentration, [QC_B_RARE_NAME] = rare_name};
    for (int i = 0; i < QC_BLOCK_FEATURES; i++)
        block.features[i] = (float)features[i];
    *name = title.loosely_named;
    return block;
}

static uint32_t start_of(const qc_definition *definition)
{
    return definition->line > definition->lead ? definition->line - definition->lead : 1;
}

/* A block runs from the comment above one definition to that above the next. */
static bool list_blocks(const study *s, qc_blocks *blocks)
{
    const line_facts *line = s->lines.items, *last = line + s->lines.count;
    const qc_definition *head = NULL, *next = s->definitions;
    uint64_t in_path = terms_with(s, PATH, true), outer_name = 0;
    for (uint32_t start = 1, end; line < last; head = next++, start = end) {
        while (next < s->definitions_end && next->kind > QC_HEADING)
            next++;
        end = next < s->definitions_end ? start_of(next) : s->file->lines + 1;
        const line_facts *first = line;
        while (line < last && line->number < end)
            line++;
        bool outermost = !head || !head->indent;
        uint64_t name = 0;
        if (line > first) {
            if (!QC_RESERVE(*blocks, 1))
                return false;
            blocks->items[blocks->count++] =
                describe_block(s, first, line, head, end > start ? end - start : 1,
                               in_path | (outermost ? 0 : outer_name), &name);
        }
        outer_name = outermost ? name : outer_name;
    }
    return true;
}

static void add_places(const study *s, qc_text path, double *row)
{
    const qc_request *r = s->request;
    static const uint32_t places[] = {
        [QC_F_CONTENT] = CONTENT, [QC_F_ANYWHERE] = CONTENT | PATH,
        [QC_F_CODE] = CONTENT & ~BIT(QC_IMPORT) & ~BIT(QC_COMMENT),
        [QC_F_COMMENT] = BIT(QC_COMMENT), [QC_F_STRING] = BIT(QC_STRING),
        [QC_F_IMPORT] = BIT(QC_IMPORT), [QC_F_DEFINED] = DEFINED, [QC_F_PATH] = PATH,
        [QC_F_FILE_NAME] = QC_IN_FILE_NAME, [QC_F_WHOLE_FILE_NAME] = QC_IS_FILE_NAME,
        [QC_F_PARENT] = QC_IN_PARENT,
        [QC_F_LOOSE_ANYWHERE] = CONTENT | PATH, [QC_F_LOOSE_DEFINED] = DEFINED,
        [QC_F_LOOSE_PATH] = PATH, [QC_F_LOOSE_FILE_NAME] = QC_IN_FILE_NAME,
        [QC_F_FOCUS_PRESENT] = CONTENT, [QC_F_FOCUS_DEFINED] = BIT(QC_NAME),
        [QC_F_FOCUS_MEMBER] = BIT(QC_MINOR), [QC_F_FOCUS_CALLED] = BIT(QC_CALL)};
    for (int i = QC_F_CONTENT; i <= QC_F_PARENT; i++)
        row[i] = qc_cover(r, terms_with(s, places[i], false));
    for (int i = QC_F_LOOSE_ANYWHERE; i <= QC_F_LOOSE_FILE_NAME; i++)
        row[i] = qc_cover(r, terms_with(s, places[i], true));
    for (int i = QC_F_FOCUS_PRESENT; i <= QC_F_FOCUS_CALLED; i++)
        row[i] = share(qc_cover(r, terms_with(s, places[i], false) & r->focus), qc_cover(r, r->focus));

    size_t name = path.length, matched_parts = 0;
    while (name && path.bytes[name - 1] != '/')
        name--;
    uint64_t spelled = 0, joined = 0;
    for (size_t p = 0; p < r->probe_count; p++) {
        const qc_probe *probe = &r->probes[p];
        matched_parts += (s->postings[p].bits & QC_IN_FILE_NAME) != 0;
        if (!probe->loose && s->postings[p].bits && probe->credit & (probe->credit - 1))
            joined |= probe->credit;
        if (probe->term.length >= 4 &&
            memmem(path.bytes + name, path.length - name, probe->term.bytes, probe->term.length))
            spelled |= probe->credit;
    }
    row[QC_F_FILE_NAME_SHARE] = share((double)matched_parts, s->file->name_parts);
    row[QC_F_FILE_NAME_SPELLED] = qc_cover(r, spelled);
    row[QC_F_JOINED] = qc_cover(r, joined);
}

static void add_counts(const study *s, double relative_length, double *row)
{
    const qc_request *r = s->request;
    double counts[QC_MAX_QUERY_TERMS] = {0}, bm25 = 0, often = 0, density = 0, concentration = 0;
    for (size_t p = 0; p < r->probe_count; p++)
        EACH_TERM(term, r->probes[p].credit)
            counts[term] += s->postings[p].count * (r->probes[p].loose ? 0.3 : 1.0);
    EACH_TERM(term, terms_with(s, CONTENT, true)) {
        double weight = r->weights[term], count = counts[term];
        bm25 += weight * count / (count + 0.3 + 0.9 * relative_length);
        often += weight * count / (count + 8);
        density += weight * count / (count + 1 + s->file->lines / 25.0);
        concentration += weight * sqrt(share(count, r->totals[term]));
    }
    row[QC_F_BM25] = bm25, row[QC_F_OFTEN] = often;
    row[QC_F_DENSITY] = density, row[QC_F_CONCENTRATION] = concentration;
}

static void add_lines(const study *s, double *row)
{
    const qc_request *r = s->request;
    double best_window = 0, best_string = 0;
    uint64_t in_head = 0, neighbours = 0;
    for (const line_facts *line = s->lines.items; line < s->lines.items + s->lines.count; line++) {
        uint64_t window = line->exact, pairs = line->exact & line->exact >> 1;
        for (const line_facts *above = line;
             above > s->lines.items && above[-1].number + WINDOW_LINES > line->number; above--)
            window |= above[-1].exact;
        best_window = larger(best_window, qc_cover(r, window));
        best_string = larger(best_string, qc_cover(r, line->string));
        in_head |= line->number <= HEAD_LINES ? line->exact : 0;
        neighbours |= pairs | pairs << 1;
    }
    row[QC_F_WINDOW] = best_window, row[QC_F_STRING_LINE] = best_string;
    row[QC_F_HEAD] = qc_cover(r, in_head), row[QC_F_NEIGHBOURS] = qc_cover(r, neighbours);
    row[QC_F_FOCUS_USES] = log(1.0 + s->focus_uses);
}

/* The first ten features of a block also describe its file, by their best value. */
static void add_blocks(const qc_block *block, const qc_block *end, double *row)
{
    enum { SHARED = QC_F_BLOCK_PAIR - QC_F_BLOCK_COVER + 1 };
    double *best = row + QC_F_BLOCK_COVER;
    memset(best, 0, SHARED * sizeof *best);
    for (; block < end; block++)
        for (int i = 0; i < SHARED; i++)
            best[i] = larger(best[i], block->features[i]);
}

static void add_file(const study *s, double *row)
{
    double major = 0, size = 0;
    for (const qc_definition *d = s->definitions; d < s->definitions_end; d++) {
        if (!is_asked_for(s->request, d))
            continue;
        const qc_definition *next = d + 1;
        while (next < s->definitions_end && next->indent > d->indent)
            next++;
        uint32_t end = next < s->definitions_end ? next->line : s->file->lines + 1;
        major = larger(major, d->kind > QC_HEADING ? 0.25 : d->kind > QC_TYPE ? 0.5 : d->indent ? 0.75 : 1);
        size = larger(size, end > d->line ? log(1.0 + (end - d->line)) : 0);
    }
    row[QC_F_SYMBOL_RANK] = major, row[QC_F_SYMBOL_SIZE] = size;
    row[QC_F_LINES] = log(s->file->lines);
    row[QC_F_DEFINITIONS] = log(1.0 + (double)(s->definitions_end - s->definitions));
    row[QC_F_DEPTH] = s->file->depth, row[QC_F_NAME_PARTS] = s->file->name_parts;
    for (int kind = 0; kind < QC_FILE_KINDS; kind++)
        row[QC_F_IS_KIND + kind] = s->file->kind == kind;
}

/* One walk of each probe's postings picks out those of all the files. */
static qc_outcome collect(const qc_index *index, const qc_request *request, const uint32_t *files,
                          size_t count, posting *postings)
{
    uint32_t *rows = calloc((size_t)index->files + 1, sizeof *rows);
    if (!rows)
        return QC_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        rows[files[i]] = (uint32_t)i + 1;
    bool damaged = false;
    for (size_t p = 0; p < request->probe_count; p++) {
        qc_cursor cursor = qc_cursor_start(index, request->probes[p].term);
        while (qc_cursor_next(&cursor))
            if (rows[cursor.file])
                postings[(rows[cursor.file] - 1) * request->probe_count + p] =
                    (posting){cursor.bits, cursor.count, cursor.entries};
        damaged |= cursor.damaged;
    }
    free(rows);
    return damaged ? QC_DAMAGED : QC_OK;
}

qc_outcome qc_describe(const qc_index *index, const qc_request *request, const uint32_t *files,
                       size_t count, float *rows, size_t width, qc_blocks *blocks)
{
    qc_blocks scratch = {0}, *list = blocks ? blocks : &scratch;
    study s = {.request = request};
    posting *postings = calloc(count * request->probe_count + 1, sizeof *postings);
    qc_outcome outcome = postings && QC_RESERVE(*list, 1)
                             ? collect(index, request, files, count, postings)
                             : QC_NO_MEMORY;
    for (size_t i = 0; i < count && outcome == QC_OK; i++) {
        const qc_definition *definitions = qc_segment_of(index, files[i])->definitions;
        s.postings = postings + i * request->probe_count, s.file = qc_file_of(index, files[i]);
        s.definitions = definitions + s.file->definitions;
        s.definitions_end = definitions + s.file[1].definitions;
        scratch.count = 0;
        size_t first_block = list->count;
        if ((outcome = read_lines(&s)) != QC_OK)
            break;
        if (!list_blocks(&s, list)) {
            outcome = QC_NO_MEMORY;
            break;
        }
        for (size_t block = first_block; block < list->count; block++)
            list->items[block].owner = (uint32_t)i;
        double row[QC_FILE_FEATURES];
        add_places(&s, qc_path_of(index, files[i]), row);
        add_counts(&s, s.file->lines / index->mean_lines, row);
        add_lines(&s, row);
        add_blocks(list->items + first_block, list->items + list->count, row);
        add_file(&s, row);
        for (size_t column = 0; column < QC_FILE_FEATURES; column++)
            rows[i * width + column] = (float)row[column];
    }
    void *arrays[] = {postings, scratch.items, s.first_mentions.items, s.mentions.items, s.lines.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    return outcome;
}
