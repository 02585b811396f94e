#include "index/search.h"

#include <string.h>

#include "index/terms.h"

static double posting_strength(const qc_cursor *posting, double relative_length, bool in_focus)
{
    double strength = posting->count / (posting->count + 0.6 + 0.6 * relative_length);
    if (posting->bits & QC_IN_FILE_NAME)
        strength += 1.0;
    else if (posting->bits & (QC_IN_PARENT | QC_IN_FOLDER | QC_IS_EXTENSION))
        strength += 0.5;
    if (posting->bits & (1 << QC_NAME_PART | 1 << QC_NAME))
        strength += 0.4;
    if (in_focus && posting->bits & 1 << QC_NAME)
        strength += 1.5;
    return strength;
}

/* Whether `scope` names whole folders of the path, at any depth. */
static bool lies_within(qc_text path, qc_text scope)
{
    for (size_t at = 0; at + scope.length < path.length; at++)
        if ((!at || path.bytes[at - 1] == '/') && path.bytes[at + scope.length] == '/' &&
            !memcmp(path.bytes + at, scope.bytes, scope.length))
            return true;
    return false;
}

/* Ties go to the earlier path: a file's number depends on which segment holds it. */
static bool outranks(const qc_index *index, qc_scored one, qc_scored other)
{
    if (one.score != other.score)
        return one.score > other.score;
    return qc_compare_texts(qc_path_of(index, one.file), qc_path_of(index, other.file)) < 0;
}

qc_outcome qc_shortlist(const qc_index *index, const qc_request *request, const qc_filter *filter,
                        qc_scored *best, size_t keep, size_t *total)
{
    struct {
        double score;
        uint64_t met;
    } *sums = calloc((size_t)index->files + 1, sizeof *sums);
    if (!sums)
        return QC_NO_MEMORY;
    bool damaged = false;
    for (const qc_probe *p = request->probes; p < request->probes + request->probe_count; p++) {
        double weight = qc_cover(request, p->credit) * (p->loose ? 0.3 : 1.0);
        qc_cursor posting = qc_cursor_start(index, p->term);
        while (qc_cursor_next(&posting)) {
            double length = qc_file_of(index, posting.file)->lines / index->mean_lines;
            sums[posting.file].score +=
                weight * posting_strength(&posting, length, p->credit & request->focus);
            if (!p->loose && posting.bits & filter->required_bits)
                sums[posting.file].met |= p->credit;
        }
        damaged |= posting.damaged;
    }
    *total = 0;
    for (uint32_t file = 0; file < index->files; file++) {
        if (!(sums[file].score > 0) || filter->required & ~sums[file].met ||
            (filter->scope.length && !lies_within(qc_path_of(index, file), filter->scope)))
            continue;
        qc_scored next = {file, sums[file].score * filter->priors[qc_file_of(index, file)->kind]};
        size_t at = *total < keep ? *total : keep;
        for (++*total; at && outranks(index, next, best[at - 1]); at--)
            if (at < keep)
                best[at] = best[at - 1];
        if (at < keep)
            best[at] = next;
    }
    free(sums);
    return damaged ? QC_DAMAGED : QC_OK;
}

/* An edit adds, drops or changes a byte, or swaps two neighbours. */
static bool within_slips(qc_text one, qc_text other, size_t edits)
{
    while (one.length && other.length && *one.bytes == *other.bytes)
        one.bytes++, one.length--, other.bytes++, other.length--;
    if (!one.length || !other.length)
        return one.length + other.length <= edits;
    if (!edits)
        return false;
    qc_text one_on = {one.bytes + 1, one.length - 1}, other_on = {other.bytes + 1, other.length - 1};
    if (one.length > 1 && other.length > 1 && one.bytes[0] == other.bytes[1] &&
        one.bytes[1] == other.bytes[0] &&
        within_slips((qc_text){one.bytes + 2, one.length - 2},
                     (qc_text){other.bytes + 2, other.length - 2}, edits - 1))
        return true;
    return within_slips(one_on, other_on, edits - 1) || within_slips(one_on, other, edits - 1) ||
           within_slips(one, other_on, edits - 1);
}

qc_outcome qc_similar_terms(const qc_index *index, qc_text term, size_t edits, qc_texts *found)
{
    bool damaged = false;
    const qc_segment *end = index->segments + index->segment_count;
    for (const qc_segment *s = index->segments; term.length && s < end; s++) {
        uint32_t number = qc_term_position(s, (qc_text){term.bytes, 1}, &damaged);
        for (qc_text text, postings; number < s->header.terms; number++) {
            if (!qc_term_at(s, number, &text, &postings) || !text.length)
                return QC_DAMAGED;
            if (*text.bytes != *term.bytes)
                break;
            if (text.length + edits < term.length || term.length + edits < text.length ||
                !within_slips(term, text, edits))
                continue;
            if (!QC_RESERVE(*found, 1))
                return QC_NO_MEMORY;
            found->items[found->count++] = text;
        }
    }
    return damaged ? QC_DAMAGED : QC_OK;
}
