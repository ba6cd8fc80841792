/* Makes and destroys engines, one after the other and two at once, and checks that nothing is left of them. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include "world.h"

typedef struct Holdings {
    long threads, descriptors, heap_bytes, resident_kib;
} Holdings;

static Picture expected;
/* What Fra's own code has of the heap. Drivers keep things of their own, which are not Fra's to free. */
static long own_bytes;

#ifndef LEAK_CHECKER
static uintptr_t library_start, library_end;

static int find_library(struct dl_phdr_info *info, size_t size, void *user) {
    (void)size, (void)user;
    if (!strstr(info->dlpi_name, "libfra")) return 0;
    library_start = info->dlpi_addr;
    for (const ElfW(Phdr) *it = info->dlpi_phdr; it < info->dlpi_phdr + info->dlpi_phnum; it++) {
        if (it->p_flags & PF_X) library_end = library_start + it->p_vaddr + it->p_memsz;
    }
    return 1;
}

__attribute__((constructor)) static void start_counting(void) { EXPECT(dl_iterate_phdr(find_library, NULL)); }

/* Fra's blocks are made a word longer, and hold their size there, scrambled with their address. */
#define EXTRA sizeof(uintptr_t)
#define CALLER (uintptr_t)__builtin_return_address(0)

static uintptr_t *mark_of(void *block) { return (uintptr_t *)((char *)block + malloc_usable_size(block) - EXTRA); }

static uintptr_t key_of(void *block) { return (uintptr_t)block * 0x9e3779b97f4a7c15; }

static void *take(uintptr_t caller, size_t size, void *block) {
    if (!block || caller < library_start || caller >= library_end) return block;
    *mark_of(block) = key_of(block) ^ size;
    __sync_add_and_fetch(&own_bytes, size);
    return block;
}

static void *give_back(void *block) {
    uintptr_t size = block ? *mark_of(block) ^ key_of(block) : UINTPTR_MAX;
    if (block && size < malloc_usable_size(block)) *mark_of(block) = 0, __sync_sub_and_fetch(&own_bytes, size);
    return block;
}

extern void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
extern void *__libc_memalign(size_t, size_t), __libc_free(void *);

void *malloc(size_t size) { return take(CALLER, size, __libc_malloc(size + EXTRA)); }
void *calloc(size_t count, size_t size) { return take(CALLER, count * size, __libc_calloc(1, count * size + EXTRA)); }
void *realloc(void *block, size_t size) { return take(CALLER, size, __libc_realloc(give_back(block), size + EXTRA)); }
void free(void *block) { __libc_free(give_back(block)); }

int posix_memalign(void **out_block, size_t alignment, size_t size) {
    return (*out_block = take(CALLER, size, __libc_memalign(alignment, size + EXTRA))) ? 0 : ENOMEM;
}
#endif

static long count_entries(const char *path) {
    long count = 0;
    DIR *folder = opendir(path);
    EXPECT(folder);
    for (struct dirent *entry; (entry = readdir(folder));) count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static Holdings holdings(void) {
    long pages;
    malloc_trim(0);
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file && fscanf(file, "%*d %ld", &pages) == 1 && !fclose(file));
    return (Holdings){count_entries("/proc/self/task"), count_entries("/proc/self/fd"), own_bytes,
                      pages * getpagesize() / 1024};
}

/* An engine that draws is destroyed with a frame in flight, and in the middle of the next. */
static void live(bool draws, Picture *picture) {
    World world = {0};
    FraModel *model;
    OK(create_engine(false, &world.engine));
    OK(fill_world(&world));
    /* With as many threads as there are cores. */
    OK(fra_model_load("model.glb", NULL, &model));
    OK(fra_model_upload(model, world.engine, NULL, NULL));
    if (draws) {
        OK(take_picture(&world, picture));
        EXPECT(is_same_picture(picture, &expected));
        OK(draw_frame(world.renderer, world.scene));
        OK(fra_renderer_begin_frame(world.renderer));
    }
    destroy_world(&world);
    fra_model_destroy(model);
    expect_no_logged_errors();
}

static void *live_thrice(void *picture) {
    for (int life = 0; life < 3; life++) live(true, picture);
    return NULL;
}

static void live_on_two_threads(void) {
    pthread_t threads[2];
    Picture pictures[2];
    for (int at = 0; at < 2; at++) EXPECT(!pthread_create(&threads[at], NULL, live_thrice, &pictures[at]));
    for (int at = 0; at < 2; at++) EXPECT(!pthread_join(threads[at], NULL));
}

static void print(Holdings it) { printf("%ld %ld %ld %ld\n", it.threads, it.descriptors, it.heap_bytes, it.resident_kib); }

/* Not in `main`, whose stack would keep the pointer alive for the leak checker. */
static void *leak_a_scene(void *nothing) {
    OK(fra_scene_create(&(FraScene *){NULL}));
    return nothing;
}

/* The arguments are the number of engines, and "leak" to prove that a leak checker is at work. */
int main(int count, char **arguments) {
    Picture picture;
    pthread_t thread;
    if (count > 2) return pthread_create(&thread, NULL, leak_a_scene, NULL) || pthread_join(thread, NULL);
    /* The driver and the C library keep some things for the life of the process. */
    live(true, &expected);
    live_on_two_threads();
    print(holdings());
    for (int engine = 0; engine < atoi(arguments[1]); engine++) live(engine % 10 == 0, &picture);
    live_on_two_threads();
    print(holdings());
    return 0;
}
