#include "core/os/cgroup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A cgroup's line holds two paths. The pieces of another mount's longer line match nothing. */
enum {
    LINE_BYTES = 1 << 14
};

static bool lists_cpu(char *list) {
    while (list)
        if (strcmp(strsep(&list, ","), "cpu") == 0)
            return true;
    return false;
}

/* Reads the numbers that a file starts with. An absent one, or "max", is 0. */
static void read_numbers(const char *folder, const char *name, int count, int64_t *numbers) {
    char path[PATH_MAX], text[64] = "", *rest = text;
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path
                     ? fopen(path, "re")
                     : NULL;
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        (void)fclose(file);
    }
    for (int i = 0; i < count; i++)
        numbers[i] = strtoll(rest, &rest, 10);
}

static int64_t quota_of(const char *folder, bool unified) {
    int64_t time[2]; /* that is allowed, and of the period */
    if (unified) {
        read_numbers(folder, "cpu.max", 2, time);
    } else {
        read_numbers(folder, "cpu.cfs_quota_us", 1, &time[0]);
        read_numbers(folder, "cpu.cfs_period_us", 1, &time[1]);
    }
    return time[0] > 0 && time[1] > 0 ? sbi_divide_up(time[0], time[1]) : INT64_MAX;
}

/* The mount shows the hierarchy from `root` down, which in a container is its own group. */
static int64_t quota_under(const char *mount, const char *root, const char *group, bool unified) {
    const size_t shared = strcmp(root, "/") == 0 ? 0 : strlen(root);
    char folder[PATH_MAX];
    if (strncmp(group, root, shared) != 0 || (group[shared] != '/' && group[shared] != '\0') ||
        snprintf(folder, sizeof folder, "%s%s", mount, group + shared) >= (int)sizeof folder)
        return INT64_MAX;
    int64_t cores = quota_of(folder, unified);
    for (char *slash; (slash = strrchr(folder + strlen(mount), '/'));) {
        *slash = '\0';
        cores = sbi_min(cores, quota_of(folder, unified));
    }
    return cores;
}

/* A space or a backslash in a mount's path is a backslash and three octal digits. */
static const char *unescaped(char *path) {
    char *to = path;
    for (const char *from = path; *from; to++) {
        const bool escape = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        *to = (char)(escape ? (from[1] - '0') * 64 + (from[2] - '0') * 8 + from[3] - '0' : *from);
        from += escape ? 4 : 1;
    }
    *to = '\0';
    return path;
}

/* A line is "ID PARENT DEVICE ROOT MOUNT ... - TYPE SOURCE OPTIONS". */
static int64_t quota_by_mount(char *line, const char *group, bool unified) {
    char *tail = strstr(line, " - "), *before[5], *after[4];
    if (!tail)
        return INT64_MAX;
    *tail++ = '\0';
    for (int i = 0; i < 5; i++)
        before[i] = strsep(&line, " ");
    for (int i = 0; i < 4; i++)
        after[i] = strsep(&tail, " \n");
    if (!before[4] || !after[3] || strcmp(after[1], unified ? "cgroup2" : "cgroup") != 0 ||
        !(unified || lists_cpu(after[3])))
        return INT64_MAX;
    return quota_under(unescaped(before[4]), unescaped(before[3]), group, unified);
}

/* A line is "ID:CONTROLLERS:GROUP", with no controllers in version 2. */
static int64_t quota_by_group(char *entry, const char *mounts_path) {
    strsep(&entry, ":");
    char *controllers = strsep(&entry, ":"), line[LINE_BYTES];
    const char *group = strsep(&entry, "\n");
    const bool unified = group && !*controllers;
    FILE *mounts = group && (unified || lists_cpu(controllers)) ? fopen(mounts_path, "re") : NULL;
    int64_t cores = INT64_MAX;
    if (!mounts)
        return cores;
    while (fgets(line, sizeof line, mounts))
        cores = sbi_min(cores, quota_by_mount(line, group, unified));
    (void)fclose(mounts);
    return cores;
}

int64_t sbi_cgroup_cores(const char *groups_path, const char *mounts_path) {
    FILE *groups = fopen(groups_path, "re");
    int64_t cores = INT64_MAX;
    if (!groups)
        return cores;
    char line[LINE_BYTES];
    while (fgets(line, sizeof line, groups))
        cores = sbi_min(cores, quota_by_group(line, mounts_path));
    (void)fclose(groups);
    return cores;
}
