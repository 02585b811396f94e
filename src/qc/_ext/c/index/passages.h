/* Finds where words stand close together. The twin is `Searcher.passages` in search.py. */
#ifndef QC_PASSAGES_H
#define QC_PASSAGES_H

#include "index/search.h"

typedef struct {
    const qc_probe *probes; /* `credit` has a bit for each word that the term stands for */
    size_t probe_count;
    uint32_t least, reach;
    double weights[QC_FILE_KINDS * 8]; /* by kind of file, then role */
} qc_nearness;

typedef struct {
    uint32_t file;
    size_t first, count; /* its part of `starts` */
    double score;
    qc_text path;
} qc_passage_file;

/* Start it zeroed, and free both arrays. */
typedef struct {
    QC_ARRAY(qc_passage_file) files;
    QC_ARRAY(uint32_t) starts; /* line << 3 | role */
} qc_passages;

qc_outcome qc_find_passages(const qc_index *index, const qc_nearness *asked, qc_passages *found);

#endif
