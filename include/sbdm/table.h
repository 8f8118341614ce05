/* What a user may say about a table's columns and rows, and what a fit says back. */
#ifndef SBDM_TABLE_H
#define SBDM_TABLE_H

#include <sbdm/matrix.h>

SBDM_BEGIN_DECLS

typedef enum sbdm_column_kind {
    SBDM_COLUMN_FOUND = 0,      /* from the data, as any kind but a category or a date */
    SBDM_COLUMN_CONTINUOUS = 1, /* a number with no grid, and no value that has a mass of its own */
    SBDM_COLUMN_INTEGER = 2,    /* whole numbers; the rest is found */
    SBDM_COLUMN_CATEGORY = 3,   /* up to 65,536 codes, in no order; any finite values will do */
    /* Seconds from 1970 by the local clock. Weekdays, month ends and hours are kept. */
    SBDM_COLUMN_DATE = 8,
    /* These are found, and cannot be declared. */
    SBDM_COLUMN_CONSTANT = 4,
    SBDM_COLUMN_FEW_VALUED = 5, /* a flag, a small count, a rating */
    SBDM_COLUMN_MIXED = 6,      /* a number with point masses, separate modes or gaps */
    SBDM_COLUMN_DERIVED = 7     /* follows exactly from other columns */
} sbdm_column_kind_t;

/* "category" and the like. The string is static. */
SBDM_API const char *sbdm_column_kind_name(sbdm_column_kind_t kind);

/* A declaration about one column. In an array, all have the same `size`. */
typedef struct sbdm_column {
    size_t size;
    int64_t index; /* counting from 0 */
    sbdm_column_kind_t kind;
    int32_t gaps; /* non-zero: NaN is a gap, which is learned and generated */
    /* Either may be infinite, and both at 0 is no bounds. Data outside them is refused. */
    double lower;
    double upper;
} sbdm_column_t;

SBDM_API void sbdm_column_init(sbdm_column_t *column, size_t size);

/* What a column is called. The library only keeps these, in memory and in files. */
typedef struct sbdm_heading {
    size_t size;
    const char *name; /* UTF-8, as all are */
    const char *type; /* any text that says how a program shows the column, or NULL */
    /* Of a category's codes 0, 1 and so on: one after another, each ended by a zero byte. */
    const char *labels;
    int64_t label_count;
} sbdm_heading_t;

/* A rule predicts one column from others. A condition's columns are numbered after the data's. */
typedef enum sbdm_rule_kind {
    SBDM_RULE_SUM = 0,     /* of the terms, each times its factor, and a constant */
    SBDM_RULE_PRODUCT = 1, /* of the terms, each to the power of its factor, and a constant */
    SBDM_RULE_LOOKUP = 2,  /* the value that goes with one or two terms */
    SBDM_RULE_ORDER = 3,   /* the column is never below its one term */
    SBDM_RULE_ONE_HOT = 4  /* at most one of the terms is 1; it is found, and cannot be declared */
} sbdm_rule_kind_t;

/* What a term of a sum reads of its column. All but the first need a date. */
typedef enum sbdm_part {
    SBDM_PART_VALUE = 0,
    SBDM_PART_YEAR = 1,
    SBDM_PART_MONTH = 2,   /* from 1 */
    SBDM_PART_DAY = 3,     /* of the month, from 1 */
    SBDM_PART_WEEKDAY = 4, /* from 0 on Monday */
    SBDM_PART_HOUR = 5,
    SBDM_PART_MINUTE = 6
} sbdm_part_t;

typedef struct sbdm_term {
    int64_t column;
    double factor;
    sbdm_part_t part;
    int32_t reserved;
} sbdm_term_t;

/* A rule that is declared, or was found. In an array, all have the same `size`. */
typedef struct sbdm_rule {
    size_t size;
    sbdm_rule_kind_t kind;
    /* Non-zero: no rule of any kind may join this column and all these terms. */
    int32_t forbidden;
    int64_t column;
    const sbdm_term_t *terms;
    int64_t term_count;
    double exceptions; /* in a report: the share of the rows with all its cells that break it */
} sbdm_rule_t;

/* More about the rows of the data. Each array is NULL, or has an entry for each row. */
typedef struct sbdm_rows {
    size_t size;
    int64_t count;
    const sbdm_input_t *weights; /* at any scale; a row of weight 0 is left out */
    /* Rows with one id, such as a person's, stay on one side of the validation split. Without
     * ids, repeats and near-repeats are found. */
    const int64_t *groups;
    const uint8_t *held_out; /* not 0: a validation row; in place of `validation_share` */
} sbdm_rows_t;

SBDM_API void sbdm_rows_init(sbdm_rows_t *rows, size_t size);

/* A feature that may give generated rows away. The last four are of two columns. */
typedef enum sbdm_clue {
    SBDM_CLUE_NONE = 0,
    SBDM_CLUE_VALUE = 1,
    SBDM_CLUE_LAST_DIGITS = 2,
    SBDM_CLUE_DAY = 3,
    SBDM_CLUE_WEEKDAY = 4,
    SBDM_CLUE_HOUR = 5,
    SBDM_CLUE_MINUTE = 6,
    SBDM_CLUE_DIFFERENCE = 7,
    SBDM_CLUE_SUM = 8,
    SBDM_CLUE_PRODUCT = 9,
    SBDM_CLUE_RATIO = 10
} sbdm_clue_t;

/* How generated rows compare with held-out ones. Each `real_` figure is that of real rows in place
 * of the generated ones, which is as good as a model can be. All are NaN with no rows. */
typedef struct sbdm_quality {
    size_t size;
    int64_t rows; /* on each side: the held-out rows, up to 1,024; 0 if there were under 8 */
    /* A column's distance is the largest gap between the two distribution functions. */
    int64_t worst_column;
    double worst_distance;
    double real_worst_distance;
    /* The share of rows that a pair of columns puts in the wrong cell of a 4 × 4 table, beyond
     * what each column alone does. It is a mean over pairs, which take in the condition. */
    double dependence_error;
    double real_dependence_error;
    double independent_dependence_error; /* of columns that are drawn each alone */
    /* The share of rows within a third of the usual distance from the nearest training row. */
    double near_copies;
    double real_near_copies;
    /* Non-zero if training gained nothing on the columns' own laws and their correlations. */
    int32_t learned_nothing;
    int32_t still_improving; /* non-zero if a larger budget is likely to do better */
    /* The chance that a training row has a higher density than a held-out one. At 0.5 the density
     * does not tell who was in the data. NaN for a plan. */
    double membership_auc;
    /* The people or other units that the rows belong to, whether named or found. It is the number
     * of rows if each stands alone, and 0 in files before format version 3. */
    int64_t groups;
    /* How well boosted trees tell the two sets apart, on rows that they did not train on. They see
     * the features of sbdm_clue_t. 0.5 is perfect, and it is NaN with under 64 rows. */
    double detection_auc;
    sbdm_clue_t clue; /* that served them most; none if they did no better than chance */
    int32_t reserved;
    int64_t clue_column;
    int64_t clue_other; /* the second column of a pair, or the first again */
} sbdm_quality_t;

/* What a fit made of one column. */
typedef struct sbdm_column_report {
    size_t size;
    sbdm_column_kind_t kind;
    int32_t gaps;   /* non-zero if samples have some */
    int64_t levels; /* the values that have a mass of their own */
    int64_t modes;  /* the separate ranges of its other values */
    double lower;   /* samples stay within these two */
    double upper;
    double step;        /* of the grid that its values lie on, or 0 */
    double distance;    /* as in sbdm_quality_t */
    double pooled_code; /* that stands for all of a category's rare codes, or NaN if it has none */
} sbdm_column_report_t;

SBDM_END_DECLS

#endif
