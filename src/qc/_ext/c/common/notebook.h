/* Reduces a Jupyter notebook to its cells' source. _ext/python/tree/notebook.py is its twin. */
#ifndef QC_NOTEBOOK_H
#define QC_NOTEBOOK_H

#include <stdbool.h>

#include "common/source.h"

/* Replaces decoded text. Text that has no cells is left as it is. False if memory ran out. */
bool qc_notebook_reduce(qc_source *source);

#endif
