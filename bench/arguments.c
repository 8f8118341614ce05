#include "arguments.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HELP = 'h'
};

void quit(int status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)fputs("sbdm-bench: ", stderr);
    (void)vfprintf(stderr, format, values);
    (void)fputc('\n', stderr);
    va_end(values);
    exit(status);
}

void arguments_declare(arguments_t *arguments, const option_t *options) {
    for (; options->name && arguments->count < MAX_OPTIONS; options++)
        arguments->options[arguments->count++] = *options;
}

static _Noreturn void show_help(const arguments_t *arguments, const char *command) {
    printf("Usage: sbdm-bench %s OPTIONS\n\n", command);
    for (int i = 0; i < arguments->count; i++) {
        const option_t *option = &arguments->options[i];
        printf("  --%s %-*s %s%s\n", option->name, 16 - (int)strlen(option->name),
               option->value_name, option->help, option->required ? " (required)" : "");
    }
    exit(EXIT_SUCCESS);
}

void arguments_parse(arguments_t *arguments, int count, char **words) {
    struct option known[MAX_OPTIONS + 2] = {{0}};
    /* Distinct results make getopt refuse an ambiguous abbreviation. */
    for (int i = 0; i < arguments->count; i++)
        known[i] = (struct option){arguments->options[i].name, required_argument, NULL, i};
    known[arguments->count] = (struct option){"help", no_argument, NULL, HELP};
    for (int found; (found = getopt_long(count, words, "", known, NULL)) != -1;) {
        if (found == HELP)
            show_help(arguments, words[0]);
        if (found >= arguments->count)
            quit(EXIT_REFUSED, "see sbdm-bench %s --help", words[0]);
        arguments->values[found] = optarg;
    }
    if (optind < count)
        quit(EXIT_REFUSED, "unexpected argument '%s'", words[optind]);
    for (int i = 0; i < arguments->count; i++)
        if (arguments->options[i].required && !arguments->values[i])
            quit(EXIT_REFUSED, "%s needs --%s", words[0], arguments->options[i].name);
}

const char *argument_text(const arguments_t *arguments, const char *name) {
    for (int i = 0; i < arguments->count; i++)
        if (strcmp(arguments->options[i].name, name) == 0)
            return arguments->values[i];
    return NULL;
}

int64_t argument_integer(const arguments_t *arguments, const char *name, int64_t least,
                         int64_t most, int64_t fallback) {
    const char *text = argument_text(arguments, name);
    if (!text)
        return fallback;
    char *end;
    errno = 0;
    const int64_t value = strtoll(text, &end, 10);
    if (errno || end == text || *end || value < least || value > most)
        quit(EXIT_REFUSED, "--%s is '%s', but must be a whole number from %" PRId64 " to %" PRId64,
             name, text, least, most);
    return value;
}

double argument_real(const arguments_t *arguments, const char *name, double fallback) {
    const char *text = argument_text(arguments, name);
    if (!text)
        return fallback;
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end)
        quit(EXIT_REFUSED, "--%s is '%s', but must be a number", name, text);
    return value;
}

int argument_choice(const arguments_t *arguments, const char *name, const char *const *choices,
                    int fallback) {
    const char *text = argument_text(arguments, name);
    if (!text)
        return fallback;
    for (int i = 0; choices[i]; i++)
        if (strcmp(text, choices[i]) == 0)
            return i;
    quit(EXIT_REFUSED, "--%s cannot be '%s'; --help lists the choices", name, text);
}
