/* Runs `qc-python`, the script into which the installer wrote its interpreter's path. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <sys/auxv.h>
#endif

#include "client/client.h"

#define SCRIPT "/qc-python"

/* Gives the path that was executed, which argv[0] need not be. */
static const char *own_path(void) {
#ifdef __APPLE__
    static char path[PATH_MAX];
    uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) ? NULL : path;
#else
    return (const char *)getauxval(AT_EXECFN);
#endif
}

void qc_find_python(qc_call *call) {
    const char *path = own_path();
    call->program = path ? path : call->argv[0];
    char *name = realpath(call->program, call->python) ? strrchr(call->python, '/') : NULL;
    if (name && (size_t)(name - call->python) + sizeof SCRIPT <= sizeof call->python)
        memcpy(name, SCRIPT, sizeof SCRIPT);
    else
        call->python[0] = '\0';
}

/* `qc.cli.main.script` takes these variables out again. */
void qc_exec_python(const qc_call *call) {
    setenv("_QC_PROGRAM", call->program, 1);
    setenv("_QC_SERVER_NAME", call->server, 1);
    execv(call->python, call->argv);
}
