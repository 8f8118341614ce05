/* A subcommand's options, each "--name value" or "--name=value". Bad ones end the program. */
#ifndef BENCH_ARGUMENTS_H
#define BENCH_ARGUMENTS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    EXIT_REFUSED = 2,
    EXIT_NOT_CONVERGED = 3,
    MAX_OPTIONS = 32,
};

typedef struct {
    const char *name;
    const char *value_name;
    const char *help;
    bool required;
} option_t;

typedef struct {
    int count;
    option_t options[MAX_OPTIONS];
    const char *values[MAX_OPTIONS];
} arguments_t;

__attribute__((format(printf, 2, 3))) _Noreturn void quit(int status, const char *format, ...);

/* The list ends with a NULL name. */
void arguments_declare(arguments_t *arguments, const option_t *options);

/* words[0] is the subcommand. With --help, lists the options and ends the program. */
void arguments_parse(arguments_t *arguments, int count, char **words);

/* NULL if the option is absent. */
const char *argument_text(const arguments_t *arguments, const char *name);

int64_t argument_integer(const arguments_t *arguments, const char *name, int64_t least,
                         int64_t most, int64_t fallback);
double argument_real(const arguments_t *arguments, const char *name, double fallback);

/* The value's place in a list that ends with NULL. */
int argument_choice(const arguments_t *arguments, const char *name, const char *const *choices,
                    int fallback);

#endif
