#include "index/outline.h"

#include "index/bytes.h"
#include "index/definitions.h"

static bool is_blank(uint8_t c) { return c == ' ' || c == '\t'; }
static uint8_t capped(size_t number) { return number < 255 ? (uint8_t)number : 255; }

static size_t line_end(const uint8_t *text, size_t from, size_t length)
{
    const uint8_t *found = memchr(text + from, '\n', length - from);
    return found ? (size_t)(found - text) : length;
}

/* Past `closer`, or the end of a text that lacks it. */
static inline size_t past(const uint8_t *text, size_t from, size_t length, const char *closer)
{
    size_t found = (size_t)(qc_find_mark(text + from, text + length, closer) - text);
    return found == length ? length : found + strlen(closer);
}

/* Where the first of four bytes lies, or `length`. */
static inline size_t next_of(const uint8_t *text, size_t at, size_t length, uint8_t a, uint8_t b,
                             uint8_t c, uint8_t d)
{
    for (; at < length; at += sizeof(qc_bytes)) {
        const qc_bytes next = *(const qc_bytes *)(text + at);
        size_t place = qc_first_true((qc_bytes)((next == a) | (next == b) | (next == c) | (next == d)));
        if (place < sizeof next)
            return at + place;
    }
    return length;
}

/* The padding ends a run of blanks at the latest. */
static inline size_t past_blanks(const uint8_t *text, size_t at)
{
    for (size_t place = sizeof(qc_bytes); place == sizeof(qc_bytes); at += place) {
        const qc_bytes next = *(const qc_bytes *)(text + at);
        place = qc_first_true((qc_bytes)((next != ' ') & (next != '\t')));
    }
    return at;
}

/* Past the closing quote, or the end of a line that lacks it. */
static size_t string_end(const uint8_t *text, size_t start, size_t length)
{
    size_t at = start + 1;
    while (text[at = next_of(text, at, length, text[start], '\n', '\\', '\\')] == '\\')
        at += at + 1 < length && text[at + 1] != '\n' ? 2 : 1;
    return at < length && text[at] != '\n' ? at + 1 : at;
}

static bool starts_line(const uint8_t *text, size_t at)
{
    at -= at && text[at - 1] == 'r';
    while (at && is_blank(text[at - 1]))
        at--;
    return !at || text[at - 1] == '\n';
}

static void mark_comments_and_strings(const uint8_t *text, size_t length, int syntax,
                                      uint8_t *roles)
{
    const uint8_t opener = syntax == QC_HASH ? '#' : '/', other = syntax == QC_HASH ? '#' : '`';
    for (size_t at = 0, end; (at = next_of(text, at, length, '"', '\'', opener, other)) < length;
         at = end) {
        uint8_t c = text[at], role = QC_STRING;
        end = at + 1;
        if (c == '#' || (c == '/' && text[end] == '/')) {
            if (c == '#' && at && !is_blank(text[at - 1]) && text[at - 1] != '\n')
                continue;
            role = QC_COMMENT, end = line_end(text, at, length);
        } else if (c == '/') {
            if (text[end] != '*')
                continue;
            role = QC_COMMENT, end = past(text, at + 2, length, "*/");
        } else if (c == '`') {
            end = past(text, end, length, "`");
        } else if (text[at + 1] == c && text[at + 2] == c) {
            end = past(text, at + 3, length, c == '"' ? "\"\"\"" : "'''");
            role = starts_line(text, at) ? QC_COMMENT : QC_STRING;
        } else if (c == '\'' && syntax == QC_SLASH && at && memchr("&<", text[at - 1], 2)) {
            continue; /* a Rust lifetime */
        } else {
            end = string_end(text, at, length);
        }
        memset(roles + at, role, end - at);
    }
}

static bool add_name(qc_outline *outline, qc_name name)
{
    if (!QC_RESERVE(outline->names, 1))
        return false;
    outline->names.items[outline->names.count++] = name;
    return true;
}

static size_t trimmed(const uint8_t *text, size_t start, size_t end)
{
    while (end > start && is_blank(text[end - 1]))
        end--;
    return end;
}

static bool is_rule(const uint8_t *text, size_t start, size_t end)
{
    end = trimmed(text, start, end);
    if (end - start < 3 || !memchr("=-~^*\"#+", text[start], 8))
        return false;
    for (size_t at = start; at < end; at++)
        if (text[at] != text[start])
            return false;
    return true;
}

static bool read_headings(qc_outline *outline, const uint8_t *text, size_t length)
{
    bool fenced = false, after_blank = true;
    uint32_t line = 1;
    for (size_t start = 0, next; start < length; start = next + 1, line++) {
        size_t end = trimmed(text, start, next = line_end(text, start, length));
        bool rule = is_rule(text, start, end);
        size_t hashes = text[start] == '#' ? strspn((const char *)text + start, "#") : 0;
        if (!memcmp(text + start, "```", 3)) {
            fenced = !fenced;
        } else if (!fenced && !rule && end > start) {
            bool marked = hashes && hashes <= 6 && start + hashes < end && text[start + hashes] == ' ';
            bool underlined = after_blank && next < length &&
                              is_rule(text, next + 1, line_end(text, next + 1, length));
            qc_name heading = {(uint32_t)start, (uint32_t)end, line, QC_HEADING,
                               outline->names.count > 0, 0};
            if ((marked || underlined) && !add_name(outline, heading))
                return false;
        }
        after_blank = rule || end == start;
    }
    return true;
}

static bool read_code(qc_outline *outline, const uint8_t *text, size_t length, int syntax)
{
    uint8_t *roles = outline->roles.items;
    size_t function_indent = 0, lead = 0;
    bool in_function = false, in_import = false;
    uint32_t line = 1;
    for (size_t start = 0, next; start < length; start = next + 1, line++) {
        size_t first = past_blanks(text, start), end = next = line_end(text, start, length);
        size_t indent = first - start;
        bool remark = first < end && (roles[first] == QC_COMMENT || text[first] == '@' ||
                                      (text[first] == '#' && text[first + 1] == '['));
        /* What ends a docstring belongs to the definition above it, not to the one below. */
        if (remark && !(roles[first] == QC_COMMENT && syntax == QC_HASH && text[first] != '#')) {
            lead++;
            continue;
        }
        size_t lines_above = lead;
        lead = 0;
        if (first == end || roles[first] != QC_CODE)
            continue;
        while (is_blank(text[end - 1]) || roles[end - 1] == QC_COMMENT)
            end--;
        if (in_import || qc_line_imports(text + first, text + end)) {
            uint8_t last = text[end - 1];
            in_import = last == '(' || last == '{' || (in_import && indent);
            memset(roles + first, QC_IMPORT, end - first);
            continue;
        }
        if (indent <= function_indent &&
            text[first] != ')' && text[first] != '{' && text[first] != '#')
            in_function = false;
        const uint8_t *name, *name_end;
        int kind = qc_line_defines(text + first, text + end, syntax, indent > 0, &name, &name_end);
        if (in_function && kind != QC_NO_DEFINITION && text[first] != '#')
            kind = kind == QC_FUNCTION || kind == QC_TYPE ? QC_INNER : QC_NO_DEFINITION;
        if (kind == QC_NO_DEFINITION)
            continue;
        if (kind == QC_FUNCTION)
            in_function = true, function_indent = indent;
        if (!add_name(outline, (qc_name){(uint32_t)(name - text), (uint32_t)(name_end - text), line,
                                         (uint8_t)kind, capped(indent), capped(lines_above)}))
            return false;
    }
    return true;
}

bool qc_outline_read(qc_outline *outline, const uint8_t *text, size_t length, int syntax)
{
    outline->names.count = 0;
    if (!QC_RESERVE(outline->roles, length + 1))
        return false;
    memset(outline->roles.items, syntax == QC_PROSE ? QC_COMMENT : QC_CODE, length);
    if (syntax == QC_PROSE)
        return read_headings(outline, text, length);
    if (syntax == QC_PLAIN)
        return true;
    qc_definitions_prepare();
    mark_comments_and_strings(text, length, syntax, outline->roles.items);
    return read_code(outline, text, length, syntax);
}

void qc_outline_free(qc_outline *outline)
{
    free(outline->roles.items);
    free(outline->names.items);
}
