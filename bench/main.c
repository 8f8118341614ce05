/* sbdm-bench: times and judges libsbdm on a user's own arrays, through the public API. */
#include "run.h"

#include <stdlib.h>
#include <string.h>

static const command_t *const COMMANDS[] = {&GENERATE, &IMPUTE, &BUDGET,  &SINKHORN, &BARYCENTRE,
                                            &BRIDGE,   &COURSE, &NETWORK, &SUITE,    NULL};

int main(int count, char **words) {
    if (count == 1 || (words[1][0] == '-' && strcmp(words[1], "--help") != 0)) {
        run_command(&SUITE, count, words);
        return EXIT_SUCCESS;
    }
    for (const command_t *const *command = COMMANDS; *command; command++) {
        if (strcmp(words[1], (*command)->name) == 0) {
            run_command(*command, count - 1, words + 1);
            return EXIT_SUCCESS;
        }
    }
    if (strcmp(words[1], "--help") != 0)
        quit(EXIT_REFUSED, "unknown subcommand '%s'; see sbdm-bench --help", words[1]);
    printf("sbdm-bench %s\nUsage: sbdm-bench SUBCOMMAND [OPTIONS | --help]\n\n", sbdm_version());
    for (const command_t *const *command = COMMANDS; *command; command++)
        printf("  %-10s %s\n", (*command)->name, (*command)->summary);
    puts("\nArrays are .npy files of floats, integers or booleans, one point a row.");
    return EXIT_SUCCESS;
}
