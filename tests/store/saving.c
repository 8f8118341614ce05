/* What saving does to a POSIX file system. */
#include "images.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    OTHER_USER = 1234,
    OTHER_GROUP = 5678
};

static sbdm_model_t *model;
static ino_t flushed[2];
static int flushes;

/* The linker's --wrap sends the library's calls here, and dictates both names. */
int real_fsync(int file) __asm__("__real_fsync");
int wrapped_fsync(int file) __asm__("__wrap_fsync");

int wrapped_fsync(int file) {
    struct stat about;
    if (flushes < COUNT(flushed) && fstat(file, &about) == 0)
        flushed[flushes++] = about.st_ino;
    return real_fsync(file);
}

static struct stat about(const char *path) {
    struct stat result;
    assert_int_equal(lstat(path, &result), 0);
    return result;
}

static void write_old(const char *path, mode_t mode) {
    FILE *file = fopen(path, "w");
    assert_true(file && fputs("old", file) >= 0 && fclose(file) == 0 && chmod(path, mode) == 0);
}

static void assert_saved(sbdm_context_t *context, const char *path) {
    assert_same_image(read_image(path), image_of(context, (subject_t){.model = model}));
}

static void links_stay_and_their_target_changes(void **state) {
    sbdm_context_t *context = *state;
    assert_int_equal(mkdir("near", 0777) | mkdir("far", 0777), 0);
    assert_int_equal(symlink("near/second", "first") | symlink("../far/file", "near/second"), 0);
    for (int dangling = 1; dangling >= 0; dangling--) {
        assert_ok(sbdm_model_save(context, model, "first"));
        assert_true(S_ISLNK(about("first").st_mode) && S_ISLNK(about("near/second").st_mode));
        assert_saved(context, "far/file");
        write_old("far/file", 0644);
    }
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_fails(sbdm_model_save(context, model, "loop"), SBDM_SYSTEM_ERROR, "loop");
    assert_true(S_ISLNK(about("loop").st_mode));
}

static void the_file_and_then_its_folder_are_flushed(void **state) {
    sbdm_context_t *context = *state;
    assert_int_equal(mkdir("durable", 0777) | symlink("durable/file", "link"), 0);
    flushes = 0;
    assert_ok(sbdm_model_save(context, model, "link"));
    assert_int_equal(flushes, 2);
    assert_int_equal(flushed[0], about("durable/file").st_ino);
    assert_int_equal(flushed[1], about("durable").st_ino);
}

static void the_umask_shapes_only_a_new_file(void **state) {
    sbdm_context_t *context = *state;
    const mode_t before = umask(027);
    write_old("shared", 0664);
    assert_ok(sbdm_model_save(context, model, "shared"));
    assert_ok(sbdm_model_save(context, model, "fresh"));
    umask(before);
    assert_int_equal(about("shared").st_mode & 07777, 0664);
    assert_int_equal(about("fresh").st_mode & 07777, 0640);
}

static void the_owner_and_group_stay(void **state) {
    sbdm_context_t *context = *state;
    write_old("theirs", 0640);
    if (chown("theirs", OTHER_USER, OTHER_GROUP) != 0)
        skip();
    assert_ok(sbdm_model_save(context, model, "theirs"));
    assert_saved(context, "theirs");
    assert_true(about("theirs").st_uid == OTHER_USER && about("theirs").st_gid == OTHER_GROUP);
    assert_int_equal(about("theirs").st_mode & 07777, 0640);
}

static void the_access_list_stays(void **state) {
    sbdm_context_t *context = *state;
    static const char name[] = "system.posix_acl_access";
    /* Version 2, then rights << 16 | tag and an id for the owner, a user, group, mask and others.
     */
    const int32_t list[] = {2, 0x60001, -1, 0x40002, OTHER_USER, 0x4, -1, 0x40010, -1, 0x20, -1};
    int32_t after[COUNT(list)];
    write_old("listed", 0600);
    if (setxattr("listed", name, list, sizeof list, 0) != 0)
        skip();
    assert_ok(sbdm_model_save(context, model, "listed"));
    assert_int_equal(getxattr("listed", name, after, sizeof after), sizeof after);
    assert_memory_equal(after, list, sizeof list);
}

/* A limit on the size of files is a full disk if its signal is ignored, and a kill if not. */
static void a_failed_save_leaves_the_old_file_whole(void **state) {
    sbdm_context_t *context = *state;
    write_old("saved", 0644);
    for (int killed = 0; killed < 2; killed++) {
        const pid_t child = fork();
        if (child == 0) {
            (void)signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
            setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, 2000});
            _exit(sbdm_model_save(context, model, "saved"));
        }
        int status = 0;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(killed ? WIFSIGNALED(status) : WEXITSTATUS(status) == SBDM_SYSTEM_ERROR);
        assert_string_equal(read_image("saved").data, "old");
        glob_t parts;
        assert_int_equal(glob("sbdm-*.part", 0, NULL, &parts), killed ? 0 : GLOB_NOMATCH);
        globfree(&parts);
    }
    assert_ok(sbdm_model_save(context, model, "saved"));
    assert_saved(context, "saved");
}

static int fit_model(void **state) {
    start_test(state);
    model = fitted_subject(*state, WHITENED_MODEL).model;
    return end_test(state) || enter_folder(state);
}

static int drop_model(void **state) {
    sbdm_model_destroy(model);
    return remove_folder(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(links_stay_and_their_target_changes),
                                       TEST(the_file_and_then_its_folder_are_flushed),
                                       TEST(the_umask_shapes_only_a_new_file),
                                       TEST(the_owner_and_group_stay),
                                       TEST(the_access_list_stays),
                                       TEST(a_failed_save_leaves_the_old_file_whole)};
    return cmocka_run_group_tests(tests, fit_model, drop_model);
}
