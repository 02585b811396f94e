#ifndef QC_NETWORK_H
#define QC_NETWORK_H

#include <stddef.h>

enum { QC_NETWORK_MAX_UNITS = 512 };

/* Scores `count` rows of `features` floats each. _ext/python/network.py gives the layout of
 * `weights`, which holds (features + 2) * units floats; 1 <= units <= QC_NETWORK_MAX_UNITS. */
void qc_network_score(const float *weights, size_t features, size_t units, const float *rows,
                      size_t count, float *scores);

#endif
