/* Tables in files. */
#ifndef SBI_TABLE_DESCRIBE_H
#define SBI_TABLE_DESCRIBE_H

#include "store/archive.h"
#include "table/table.h"

/* Reading starts from a zeroed table, and takes its arrays from `memory`. Writing assigns to the
 * table's own fields, so it needs a shallow copy. */
void sbi_describe_table(sbi_archive_t *archive, sbi_arena_t *memory, const char *section,
                        int64_t condition_features, const sbi_declarations_t *declarations,
                        sbi_table_t *table);

/* Reading leaves the array in scratch. */
void sbi_describe_declarations(sbi_archive_t *archive, const char *name, sbi_declarations_t *list);

/* The conditions of a plan of version 2, which had a mean and a factor for each column. */
void sbi_read_standardisation(sbi_archive_t *archive, sbi_arena_t *memory, sbi_table_t *table);

/* For describe.c: a table of version 1. */
void sbi_read_version_1(sbi_archive_t *archive, sbi_arena_t *memory, int64_t condition_features,
                        const sbi_declarations_t *declarations, sbi_table_t *table);

void sbi_migrate_rule(sbi_rule_t *rule); /* of version 2 */

#endif
