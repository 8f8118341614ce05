/* CPU quotas, read from copies of the files that Linux shows. */
#include "core/os/cgroup.h"
#include "support.h"

#include <stdio.h>
#include <sys/stat.h>

static void put(const char *path, const char *text) {
    char *folder = memcpy(memory(256, 1), path, strlen(path));
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(folder, 0777);
    }
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int64_t cores(const char *groups, const char *mounts) {
    put("groups", groups);
    put("mounts", mounts);
    return sbi_cgroup_cores("groups", "mounts");
}

static void version_2_takes_the_tightest_quota_on_the_way_up(void **state) {
    (void)state;
    const char *mounts = "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                         "30 22 0:26 / v2 rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";
    put("v2/pod/cpu.max", "250000 100000\n");
    put("v2/pod/free/cpu.max", "max 100000\n");
    put("v2/pod/loose/cpu.max", "800000 100000\n");
    put("v2/pod/a:b/cpu.max", "10000 50000\n");
    assert_int_equal(cores("0::/pod/free\n", mounts), 3);
    assert_int_equal(cores("0::/pod/loose\n", mounts), 3);
    assert_int_equal(cores("0::/pod/a:b\n", mounts), 1);
    assert_int_equal(cores("0::/\n", mounts), INT64_MAX);
    put("v2/cpu.max", "200000 100000\n"); /* as in a container with a namespace of its own */
    assert_int_equal(cores("0::/\n", mounts), 2);
}

static void version_1_is_found_by_its_controller_and_root(void **state) {
    (void)state;
    const char *mounts =
        "31 30 0:27 /box\\134x2d1 set rw - cgroup cgroup rw,cpuset\n"
        "32 30 0:28 /box\\134x2d1 v\\0401 rw master:9 - cgroup cgroup rw,cpuacct,cpu\n"
        "33 30 0:29 / hybrid rw - cgroup2 cgroup2 rw\n";
    put("set/cpu.cfs_quota_us", "100000\n");
    put("set/cpu.cfs_period_us", "100000\n");
    put("v 1/cpu.cfs_quota_us", "400000\n");
    put("v 1/cpu.cfs_period_us", "100000\n");
    put("v 1/job/cpu.cfs_quota_us", "-1\n");
    put("v 1/job/cpu.cfs_period_us", "100000\n");
    assert_int_equal(cores("5:cpuset:/box\\x2d1\n4:cpu,cpuacct:/box\\x2d1/job\n0::/\n", mounts), 4);
    assert_int_equal(cores("4:cpu,cpuacct:/box\\x2d1\n", mounts), 4);
    assert_int_equal(cores("4:cpu,cpuacct:/box\\x2d10\n", mounts), INT64_MAX);
    assert_int_equal(cores("5:cpuset:/box\\x2d1\n", mounts), INT64_MAX);
}

static void absent_or_malformed_files_set_no_quota(void **state) {
    (void)state;
    put("odd/cpu.max", "100000 0\n");
    assert_int_equal(sbi_cgroup_cores("absent", "absent"), INT64_MAX);
    assert_int_equal(cores("0::/\n", "1 2 0:3 / odd rw - cgroup2 none rw\n"), INT64_MAX);
    assert_int_equal(cores("\n0\n0:\n0::\n", "\n - \n1 2 - cgroup2 none rw\n"), INT64_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(version_2_takes_the_tightest_quota_on_the_way_up),
                                       TEST(version_1_is_found_by_its_controller_and_root),
                                       TEST(absent_or_malformed_files_set_no_quota)};
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
