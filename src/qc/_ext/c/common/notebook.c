/* The JSON is scanned and not parsed, so that a damaged notebook still gives what it can. */
#include "common/notebook.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/decode.h"

/* How many brackets are open around a key of the notebook, a key of a cell, and a source line. */
enum { IN_NOTEBOOK = 1, IN_CELL = 3, IN_SOURCE };
enum { END, KEY = 'k', VALUE = 'v' };

typedef struct {
    const uint8_t *at, *end;
    const uint8_t *string, *string_end; /* the latest, without its quotes */
    int depth;
} scanner;

/* Gives END, KEY, VALUE, a bracket or a line break. */
static int next_token(scanner *s) {
    while (s->at < s->end) {
        uint8_t byte = *s->at++;
        int nesting = (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        s->depth += nesting;
        if (nesting || byte == '\n') return byte;
        if (byte != '"') continue;
        for (s->string = s->at; s->at < s->end && *s->at != '"' && *s->at != '\n'; s->at++)
            s->at += *s->at == '\\' && s->at + 1 < s->end && s->at[1] != '\n';
        s->string_end = s->at;
        s->at += *s->at == '"';
        while (*s->at == ' ') s->at++;
        return *s->at == ':' ? KEY : VALUE;
    }
    return END;
}

static bool string_is(const scanner *s, const char *text) {
    size_t length = strlen(text);
    return (size_t)(s->string_end - s->string) == length && !memcmp(s->string, text, length);
}

/* Looks ahead from the start of a cell, since its type may follow its source. */
static bool is_prose(scanner s) {
    for (int token; (token = next_token(&s)) && s.depth >= IN_CELL;)
        if (token == KEY && s.depth == IN_CELL && string_is(&s, "cell_type"))
            return next_token(&s) == VALUE && !string_is(&s, "code");
    return false;
}

/* The value of a \uXXXX, or -1. */
static int32_t escaped_unit(const uint8_t *at, const uint8_t *end) {
    char digits[5] = {0};
    if (end - at < 6 || memcmp(at, "\\u", 2)) return -1;
    memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (int32_t)strtol(digits, NULL, 16) : -1;
}

static uint8_t *put_escape(uint8_t *out, const uint8_t **from, const uint8_t *end) {
    int32_t point = escaped_unit(*from, end);
    if (point < 0) {
        uint8_t byte = (*from)[1];
        *from += 2;
        *out = byte == 't' ? '\t' : memchr("nrbf", byte, 4) ? ' ' : byte;
        return out + 1;
    }
    int32_t next = escaped_unit(*from += 6, end);
    if (point >> 10 == 0x36 && next >= 0 && next >> 10 == 0x37)
        point = 0x10000 + ((point & 0x3FF) << 10 | (next & 0x3FF)), *from += 6;
    return qc_put_utf8(out, point < ' ' ? ' ' : point >> 11 == 0x1B ? 0xFFFD : (uint32_t)point);
}

static bool is_base64(uint8_t byte) { return byte < 0x80 && (isalnum(byte) || memchr("+/=", byte, 3)); }

static uint8_t *put_string(uint8_t *out, const uint8_t *at, const uint8_t *end) {
    while (at < end) {
        if (*at == '\\' && at + 1 < end)
            out = put_escape(out, &at, end);
        else if (end - at >= 8 && !memcmp(at, ";base64,", 8))
            for (at += 8; at < end && is_base64(*at);) at++;
        else
            *out++ = *at++;
    }
    return out;
}

static uint8_t *trimmed(uint8_t *out, const uint8_t *line) {
    while (out > line && out[-1] == ' ') out--;
    return out;
}

bool qc_notebook_reduce(qc_source *source) {
    /* A string's two added bytes take the place of its quotes, of which one may be missing. */
    qc_source cells = {0};
    if (!qc_source_reserve(&cells, source->length + source->length / 2)) return false;
    scanner s = {.at = source->text, .end = source->text + source->length};
    uint8_t *out = cells.text, *line = out;
    bool has_cells = false, in_cells = false, in_source = false, prose = false;
    for (int token; (token = next_token(&s));) {
        if (token == '\n') {
            *(out = trimmed(out, line)) = '\n';
            line = ++out;
        } else if (token == '{' && in_cells && s.depth == IN_CELL) {
            prose = is_prose(s), in_source = false;
        } else if (token == KEY && s.depth == IN_NOTEBOOK) {
            has_cells |= in_cells = string_is(&s, "cells");
        } else if (token == KEY && s.depth == IN_CELL) {
            in_source = string_is(&s, "source");
        } else if (token == VALUE && in_cells && in_source && s.depth >= IN_CELL && s.depth <= IN_SOURCE) {
            if (out > line) *out++ = ' ';
            else if (prose) *out++ = '#', *out++ = ' ';
            out = put_string(out, s.string, s.string_end);
        }
    }
    cells.length = (size_t)(trimmed(out, line) - cells.text);
    memset(cells.text + cells.length, 0, QC_SOURCE_PADDING);
    qc_source_free(has_cells ? source : &cells);
    if (has_cells) *source = cells;
    return true;
}
