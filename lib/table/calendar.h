/* Dates, as seconds from 1970 in the Gregorian calendar. A model sees a date as its week or month,
 * its day in that, and its time of day. So it can learn what recurs, as office hours and month ends
 * do. */
#ifndef SBI_TABLE_CALENDAR_H
#define SBI_TABLE_CALENDAR_H

#include "core/base.h"

#include <sbdm/table.h>

enum {
    SBI_DAY = 86400,
    SBI_WEEK = 7 * SBI_DAY,
    SBI_LAST_DAY = 31, /* of any month, in a calendar's day slot */
    SBI_TIME_UNIT_COUNT = 6
};

static const double SBI_MONTH = 365.2425 / 12 * SBI_DAY; /* on average */

/* The years 1 to 9999, which are all that other programs take. */
static const double SBI_FIRST_DATE = -62135596800, SBI_LAST_DATE = 253402300799;

/* The units in which a rule may count the time between two dates. */
typedef struct {
    double seconds;
    const char *name;
} sbi_time_unit_t;

extern const sbi_time_unit_t sbi_time_units[SBI_TIME_UNIT_COUNT];

/* NaN stays NaN. */
double sbi_date_part(sbdm_part_t part, double date);

/* Their numbers are in files. */
typedef enum {
    SBI_BY_DAY,
    SBI_BY_WEEK,
    SBI_BY_MONTH,
    SBI_PERIODS
} sbi_period_t;

/* The date's own slot gets the number of its period. */
typedef struct {
    int64_t column;
    int64_t period;
    int64_t day_slot;   /* from 0 in a week, or from 1 in a month with 31 for its last; or −1 */
    int64_t time_slot;  /* in seconds; −1 if all are midnight */
    int64_t keeps_date; /* in its own slot, as a condition's does */
    /* Such as 9999-12-31 for no end, or NaN. One stays in the own slot, and leaves gaps in the
     * others. */
    double sentinels[2];
} sbi_calendar_t;

void sbi_split_date(const sbi_calendar_t *calendar, double *slots);

/* Gives whether the slots made a date. If not, it is one near them. */
bool sbi_join_date(const sbi_calendar_t *calendar, double *slots);

/* What some dates show. */
typedef struct {
    sbi_period_t period;
    bool has_times;
    double sentinels[2];
    double span;   /* without those */
    double saving; /* in nats a date, by knowing the days and hours that they favour */
} sbi_rhythm_t;

sbi_rhythm_t sbi_find_rhythm(const double *sorted, int64_t count);

#endif
