#include "index/definitions.h"

#include <pthread.h>

#include "index/bytes.h"
#include "index/vocabulary.h"

#define MAX_LINE_BYTES 400

typedef const uint8_t *cursor;

typedef enum { MODIFIERS, FUNCTION_WORDS, TYPE_WORDS, RECORD_WORDS, VARIABLE_WORDS, STATEMENT_WORDS,
               IMPORT_WORDS, WORD_LISTS } word_list;

enum { DEFINING_LISTS = 1 << FUNCTION_WORDS | 1 << TYPE_WORDS | 1 << RECORD_WORDS | 1 << VARIABLE_WORDS };

static const char *const WORDS[WORD_LISTS] = {
    [MODIFIERS] = "abstract async data declare default export extern final inline internal local "
                  "open override partial private protected pub public sealed static suspend "
                  "typedef unsafe virtual ",
    [FUNCTION_WORDS] = "def defmacro defp fn fun func function macro_rules proc sub ",
    [TYPE_WORDS] = "class defmodule interface module object protocol record trait type ",
    [RECORD_WORDS] = "enum struct union ",
    [VARIABLE_WORDS] = "const let val var ",
    [STATEMENT_WORDS] = "assert await case catch defer delete do elif else except finally for "
                        "foreach func function go if impl match new return select sizeof switch "
                        "throw try typeof using when where while yield ",
    [IMPORT_WORDS] = "from import require use ",
};

/* All those words, by hash, with a bit for each list that has them. */
#define KEYWORD_SLOTS 1024
#define MAX_KEYWORD_BYTES 16
static struct keyword {
    uint64_t key;
    unsigned lists;
} keywords[KEYWORD_SLOTS];

static inline struct keyword *slot_of(uint64_t key)
{
    size_t at = key % KEYWORD_SLOTS;
    while (keywords[at].key != key && keywords[at].key)
        at = (at + 1) % KEYWORD_SLOTS;
    return &keywords[at];
}

static void hash_keywords(void)
{
    for (word_list list = 0; list < WORD_LISTS; list++) {
        for (const char *at = WORDS[list]; *at; at = strchr(at, ' ') + 1) {
            uint8_t padded[MAX_KEYWORD_BYTES] = {0};
            size_t length = strcspn(at, " ");
            uint64_t key = qc_word_key(memcpy(padded, at, length), length);
            *slot_of(key) = (struct keyword){key, slot_of(key)->lists | 1u << list};
        }
    }
}

void qc_definitions_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hash_keywords);
}

static inline unsigned lists_of(cursor word, cursor end)
{
    return slot_of(qc_word_key(word, (size_t)(end - word)))->lists;
}

static inline bool is_one_of(word_list list, cursor word, cursor end)
{
    return lists_of(word, end) >> list & 1;
}

static inline cursor word_end(cursor at, cursor end)
{
    for (size_t place = sizeof(qc_bytes); place == sizeof(qc_bytes) && at < end; at += place) {
        const qc_bytes next = *(const qc_bytes *)at;
        place = qc_first_true(~qc_ascii_word_bytes(next) & (qc_bytes)(next < 128));
    }
    return at < end ? at : end;
}

static inline bool is_among(uint8_t byte, const char *bytes)
{
    bool found = false;
    for (size_t i = 0; i < strlen(bytes); i++)
        found |= byte == bytes[i];
    return found;
}

static inline cursor skip(cursor at, cursor end, const char *bytes)
{
    while (at < end && is_among(*at, bytes))
        at++;
    return at;
}

static inline bool holds(cursor at, cursor end, const char *text)
{
    return qc_find_mark(at, end, text) != end;
}

static inline bool starts(cursor at, cursor end, const char *text)
{
    return (size_t)(end - at) >= strlen(text) && !memcmp(at, text, strlen(text));
}

/* Past a "(...)" at `at`, if there is one: a Go receiver, or Rust's pub(crate). */
static cursor past_brackets(cursor at, cursor end)
{
    cursor close = at < end && *at == '(' ? memchr(at, ')', (size_t)(end - at)) : NULL;
    return close ? close + 1 : at;
}

static cursor past_modifiers(cursor at, cursor end)
{
    for (;;) {
        cursor after = word_end(at, end);
        bool qualifies = starts(at, end, "const fn ") || starts(at, end, "const enum ") ||
                         starts(at, end, "enum class ");
        if (!qualifies && !is_one_of(MODIFIERS, at, after))
            return at;
        after = starts(at, end, "pub(") ? past_brackets(after, end) : after;
        if (after == end || *after != ' ')
            return at;
        at = skip(after, end, " ");
    }
}

/* "def name", "class Name", "const name =", "func (r *T) name". */
static int by_keyword(cursor at, cursor end, bool indented, cursor *name, cursor *name_end)
{
    cursor keyword_end = word_end(at, end), after = skip(keyword_end, end, " *!");
    if (after == keyword_end || !(lists_of(at, keyword_end) & DEFINING_LISTS))
        return QC_NO_DEFINITION;
    bool function = is_one_of(FUNCTION_WORDS, at, keyword_end);
    *name = function ? skip(past_brackets(after, end), end, " ") : after;
    *name_end = word_end(*name, end);
    while (function && *name_end + 1 < end && **name_end == '.')
        *name = *name_end + 1, *name_end = word_end(*name, end);
    cursor rest = skip(*name_end, end, " ");
    if (*name == *name_end)
        return QC_NO_DEFINITION;
    if (function)
        return QC_FUNCTION;
    if (is_one_of(TYPE_WORDS, at, keyword_end))
        return QC_TYPE;
    if (is_one_of(RECORD_WORDS, at, keyword_end))
        return rest == end || is_among(*rest, "{<(:") ? QC_TYPE : QC_NO_DEFINITION;
    if (!is_one_of(VARIABLE_WORDS, at, keyword_end) || (indented && !holds(rest, end, "=")) ||
        (end[-1] != ';' && !holds(rest, end, "=") && holds(rest, end, "(")))
        return QC_NO_DEFINITION;
    if (holds(rest, end, "= function") || holds(rest, end, "= async") ||
        (holds(rest, end, "= (") && holds(rest, end, "=>")))
        return QC_FUNCTION;
    return indented ? QC_MEMBER : QC_VARIABLE;
}

/* "int name(int a) {", "name(a) {", and at the margin "name(int a)" and "int name(void);". */
static int by_signature(cursor at, cursor end, bool indented, cursor *name, cursor *name_end)
{
    cursor open = at;
    while (open < end && (qc_is_word_byte(*open) || is_among(*open, " \t*&:<>[]~")))
        open++;
    if (open == end || *open != '(')
        return QC_NO_DEFINITION;
    for (*name_end = open; *name_end > at && (*name_end)[-1] == ' ';)
        --*name_end;
    for (*name = *name_end; *name > at && qc_is_word_byte((*name)[-1]);)
        --*name;
    if (*name == *name_end || is_one_of(STATEMENT_WORDS, at, word_end(at, end)) ||
        is_one_of(STATEMENT_WORDS, *name, *name_end) || holds(open, end, "=>") ||
        holds(open, end, "\"") || holds(open, end, "'") || holds(open, end, "func"))
        return QC_NO_DEFINITION;
    bool typed = holds(at, *name, " ") && !holds(at, *name, ": ") && !holds(at, *name, "<< ");
    if (end[-1] == ';')
        return typed && !indented ? QC_MEMBER : QC_NO_DEFINITION;
    if (end[-1] == '{')
        return holds(open, end, ")") ? QC_FUNCTION : QC_NO_DEFINITION;
    return (typed || !indented) && is_among(end[-1], "),(}") ? QC_FUNCTION : QC_NO_DEFINITION;
}

/* "name = value" and "name: type". */
static int by_assignment(cursor at, cursor end, bool indented, cursor *name, cursor *name_end)
{
    *name = at, *name_end = word_end(at, end);
    cursor sign = skip(*name_end, end, " \t");
    if (*name == *name_end || sign == end || (*sign != '=' && *sign != ':') ||
        (sign + 1 < end && is_among(sign[1], "=:>")) || is_one_of(STATEMENT_WORDS, at, *name_end))
        return QC_NO_DEFINITION;
    return indented ? QC_MEMBER : QC_VARIABLE;
}

int qc_line_defines(cursor line, cursor end, int syntax, bool indented, cursor *name,
                    cursor *name_end)
{
    if (end - line > MAX_LINE_BYTES)
        end = line + MAX_LINE_BYTES;
    cursor directive = skip(line + 1, end, " ");
    if (*line == '#' && starts(directive, end, "define ")) {
        *name = skip(directive + 6, end, " "), *name_end = word_end(*name, end);
        return *name < *name_end ? QC_VARIABLE : QC_NO_DEFINITION;
    }
    cursor at = past_modifiers(line, end);
    int kind = by_keyword(at, end, indented, name, name_end);
    if (kind == QC_NO_DEFINITION && !indented && end[-1] == ';' &&
        (*line == '}' || starts(line, end, "typedef "))) {
        for (*name = *name_end = end - 1; *name > line && qc_is_word_byte((*name)[-1]);)
            --*name;
        kind = *name < *name_end ? QC_TYPE : QC_NO_DEFINITION;
    }
    if (kind == QC_NO_DEFINITION && (syntax == QC_SLASH || (holds(line, end, "{") && holds(line, end, "() {"))))
        kind = by_signature(line, end, indented, name, name_end);
    return kind == QC_NO_DEFINITION ? by_assignment(at, end, indented, name, name_end) : kind;
}

bool qc_line_imports(cursor line, cursor end)
{
    if (starts(line, end, "pub use ") || starts(line, end, "#include") ||
        starts(line, end, "export {") || starts(line, end, "export *"))
        return true;
    cursor after = word_end(line, end);
    return after < end && *after == ' ' && is_one_of(IMPORT_WORDS, line, after) &&
           !starts(after, end, " =");
}
