/* The terms' postings are merged by file. Only a file that has enough of the words has its lines
 * decoded, and those are merged in turn. */
#include "index/passages.h"

typedef struct {
    qc_cursor cursor;
    uint64_t words;
    uint32_t line, role; /* of the entry at hand; line 0 when there is none */
} term_reader;

typedef struct {
    uint32_t number, role;
    uint64_t words;
} marked_line;

typedef QC_ARRAY(marked_line) marked_lines;

static bool has_enough(uint64_t words, const qc_nearness *asked)
{
    return (uint32_t)__builtin_popcountll(words) >= asked->least;
}

static void next_line(term_reader *term, uint32_t lines)
{
    if (!qc_take_entry(&term->cursor.entries, lines, &term->line, &term->role,
                       &term->cursor.damaged))
        term->line = 0;
}

/* Lists the file's lines that have a term, in order, each with its terms' lowest role. */
static bool mark_lines(term_reader *terms, size_t count, uint32_t file, marked_lines *marked)
{
    uint32_t lines = qc_file_of(terms->cursor.index, file)->lines;
    for (term_reader *term = terms; term < terms + count; term++)
        if (term->cursor.file == file)
            next_line(term, lines);
    for (marked->count = 0;;) {
        marked_line line = {UINT32_MAX, 7, 0};
        for (term_reader *term = terms; term < terms + count; term++)
            if (term->line && term->line <= line.number)
                line.number = term->line;
        for (term_reader *term = terms; term < terms + count; term++)
            if (term->line == line.number) {
                line.words |= term->words;
                line.role = term->role < line.role ? term->role : line.role;
                next_line(term, lines);
            }
        if (line.number == UINT32_MAX)
            return true;
        if (!QC_RESERVE(*marked, 1))
            return false;
        marked->items[marked->count++] = line;
    }
}

static bool add_file(const qc_index *index, const qc_nearness *asked, uint32_t file,
                     const marked_lines *marked, qc_passages *found)
{
    if (!QC_RESERVE(found->starts, marked->count) || !QC_RESERVE(found->files, 1))
        return false;
    const double *weights = asked->weights + 8 * qc_file_of(index, file)->kind;
    const marked_line *end = marked->items + marked->count;
    size_t first = found->starts.count;
    double best = 0;
    for (const marked_line *line = marked->items; line < end; line++) {
        uint64_t words = 0;
        for (const marked_line *it = line; it < end && it->number - line->number <= asked->reach; it++)
            words |= it->words;
        if (!has_enough(words, asked))
            continue;
        found->starts.items[found->starts.count++] = line->number << 3 | line->role;
        double weight = weights[line->role] * (has_enough(line->words, asked) ? 1 : 0.5);
        best = weight > best ? weight : best;
    }
    size_t count = found->starts.count - first;
    if (count)
        found->files.items[found->files.count++] = (qc_passage_file){
            file, first, count, best * (2 - 1.0 / count), qc_path_of(index, file)};
    return true;
}

static int better_first(const void *left, const void *right)
{
    const qc_passage_file *one = left, *other = right;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return qc_compare_texts(one->path, other->path);
}

/* Moves on each term that is at `file`, and drops those that end. Returns how many are left. */
static size_t leave_file(term_reader *terms, size_t count, uint32_t file, bool *damaged)
{
    for (size_t at = count; at--;)
        if (terms[at].cursor.file == file && !qc_cursor_next(&terms[at].cursor)) {
            *damaged |= terms[at].cursor.damaged;
            terms[at] = terms[--count];
        }
    return count;
}

qc_outcome qc_find_passages(const qc_index *index, const qc_nearness *asked, qc_passages *found)
{
    size_t count = asked->probe_count;
    term_reader *terms = calloc(count + 1, sizeof *terms);
    if (!terms)
        return QC_NO_MEMORY;
    for (size_t at = 0; at < count; at++)
        terms[at] = (term_reader){.cursor = qc_cursor_start(index, asked->probes[at].term),
                                  .words = asked->probes[at].credit};
    marked_lines marked = {0};
    bool damaged = false, has_memory = true;
    uint32_t file = 0; /* where every new cursor stands */
    while (has_memory && (count = leave_file(terms, count, file, &damaged))) {
        uint64_t words = 0;
        file = UINT32_MAX;
        for (term_reader *term = terms; term < terms + count; term++)
            file = term->cursor.file < file ? term->cursor.file : file;
        for (term_reader *term = terms; term < terms + count; term++)
            words |= term->cursor.file == file ? term->words : 0;
        if (has_enough(words, asked))
            has_memory = mark_lines(terms, count, file, &marked) &&
                         add_file(index, asked, file, &marked, found);
    }
    free(terms);
    free(marked.items);
    if (found->files.count)
        qsort(found->files.items, found->files.count, sizeof *found->files.items, better_first);
    return !has_memory ? QC_NO_MEMORY : damaged ? QC_DAMAGED : QC_OK;
}
