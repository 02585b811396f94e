/* The layout of a segment, which base/formats/segment.py specifies. */
#ifndef QC_FORMAT_H
#define QC_FORMAT_H

#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "qc's index is little-endian"
#endif

enum { QC_IMPORT, QC_COMMENT, QC_CODE, QC_STRING, QC_CALL, QC_MINOR, QC_NAME_PART, QC_NAME };
enum { QC_IN_FOLDER = 1 << 8, QC_IN_PARENT = 1 << 9, QC_IN_FILE_NAME = 1 << 10,
       QC_IS_FILE_NAME = 1 << 11, QC_IS_EXTENSION = 1 << 12 };
enum { QC_PLAIN, QC_PROSE, QC_HASH, QC_SLASH };
enum { QC_FUNCTION, QC_TYPE, QC_VARIABLE, QC_HEADING, QC_INNER, QC_MEMBER, QC_NO_DEFINITION };

#define QC_ROLE_BITS 3
#define QC_FILE_KINDS 11

typedef struct {
    uint32_t files, terms, definitions, path_bytes, term_bytes, posting_bytes;
    uint64_t text_bytes;
} qc_header;

typedef struct {
    uint32_t path, definitions, lines, words;
    uint8_t kind, name_parts, depth, syntax;
    uint8_t digest[8];
    uint32_t hides_words;
} qc_file;

typedef struct {
    uint32_t text, postings;
} qc_term;

typedef struct {
    uint32_t line, name;
    uint8_t kind, indent, parts, lead;
} qc_definition;

#endif
