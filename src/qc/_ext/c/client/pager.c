/* Runs the user's pager on a reply that the server has found too long for the terminal. */
#include <signal.h>
#include <stdio.h>

#include "client/client.h"

/* `qc.cli.pager` has the same script, and explains it. */
static const char SCRIPT[] =
    "trap : INT QUIT; "
    "export LESS=\"-R ${LESS--FX}\" LV=\"${LV--c}\"; eval \"${QC_PAGER-${PAGER-less}}\"; "
    "case $? in 126|127) cat;; esac";

bool qc_page(const char *text, size_t length) {
    FILE *pager = popen(SCRIPT, "w");
    if (!pager) return false;
    /* These keys are the pager's, and the shell must not get the terminal back before it ends. */
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);
    qc_write_all(fileno(pager), text, length); /* It may be left before it has read all. */
    pclose(pager);
    return true;
}
