/* Lets Ctrl-C interrupt long C routines. Only the Cython modules include it. */
#ifndef QC_SIGNALS_H
#define QC_SIGNALS_H

#include <Python.h>
#include <stdbool.h>

/* Lets Python's handlers run. What they raise stays set for the caller. */
static bool qc_python_interrupted(void) {
    PyGILState_STATE state = PyGILState_Ensure();
    bool raised = PyErr_CheckSignals() < 0;
    PyGILState_Release(state);
    return raised;
}

#endif
