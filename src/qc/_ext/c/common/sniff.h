/* Tells UTF-8 text from other text and from binary data. */
#ifndef QC_SNIFF_H
#define QC_SNIFF_H

#include <stddef.h>
#include <stdint.h>

typedef enum { QC_UTF8, QC_OTHER_ENCODING, QC_BINARY } qc_content;

/* At least 32 zero bytes must follow the data. */
qc_content qc_sniff(const uint8_t *data, size_t length);

#endif
