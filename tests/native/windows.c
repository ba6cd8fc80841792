/* Opens two windows and prints their events, a line each. F9 locks the cursor, and Escape closes. */
#include <fra.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void check(FraStatus status) {
    if (status == FRA_STATUS_OK) return;
    printf("failed %d %s\n", (int)status, fra_last_error());
    exit(1);
}

static FraWindow *open_window(const char *title) {
    FraWindowDesc desc;
    FraWindow *window;
    check(fra_window_desc_init(&desc, sizeof desc));
    desc.title = title;
    desc.width = 200;
    desc.height = 100;
    check(fra_window_create(&desc, &window));
    return window;
}

static void *stray_thread(void *unused) {
    FraWindow *window;
    bool refused = fra_events_pump() == FRA_STATUS_INVALID_STATE;
    refused = refused && fra_window_create(NULL, &window) == FRA_STATUS_INVALID_STATE;
    printf("other thread: %s\n", refused ? fra_last_error() : "allowed");
    return unused;
}

static void handle(const char *name, FraWindow *window, const FraWindowEvent *event) {
    printf("%s ", name);
    switch (event->kind) {
    case FRA_EVENT_KIND_KEY_DOWN: {
        bool down;
        check(fra_window_get_key_down(window, event->key, &down));
        printf("key %d symbol %u control %d repeat %d down %d\n", (int)event->key, event->character, event->control,
               event->repeat, down);
        if (event->key == FRA_KEY_F9) check(fra_window_set_cursor_locked(window, true));
        if (event->key == FRA_KEY_ESCAPE) check(fra_window_close(window));
        if (event->key == FRA_KEY_F9 || event->key == FRA_KEY_ESCAPE) printf("%s obeyed\n", name);
        break;
    }
    case FRA_EVENT_KIND_TEXT: printf("text %s\n", event->text); break;
    case FRA_EVENT_KIND_RESIZED: printf("size %u %u\n", event->width, event->height); break;
    case FRA_EVENT_KIND_FOCUS_GAINED: puts("focus"); break;
    case FRA_EVENT_KIND_CLOSE_REQUESTED: puts("close"); break;
    case FRA_EVENT_KIND_WHEEL: printf("wheel %g\n", event->delta[1]); break;
    case FRA_EVENT_KIND_BUTTON_DOWN:
        printf("button %d at %g %g\n", (int)event->button, event->position[0], event->position[1]);
        break;
    case FRA_EVENT_KIND_MOUSE_MOVED:
        printf("mouse at %g %g by %g %g\n", event->position[0], event->position[1], event->delta[0], event->delta[1]);
        break;
    default: printf("kind %d\n", (int)event->kind);
    }
}

int main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    check(fra_events_pump());
    const char *names[2] = {"first", "second"};
    FraWindow *windows[2];
    for (int i = 0; i < 2; i++) windows[i] = open_window(names[i]);

    pthread_t thread;
    pthread_create(&thread, NULL, stray_thread, NULL);
    pthread_join(thread, NULL);

    FraWindowEvent event;
    check(fra_window_event_init(&event, sizeof event));
    for (bool open[2] = {true, true}; open[0] || open[1];) {
        check(fra_events_wait(0.5f));
        for (int i = 0; i < 2; i++) {
            while (check(fra_window_poll_event(windows[i], &event)), event.kind != FRA_EVENT_KIND_NONE) {
                handle(names[i], windows[i], &event);
            }
            check(fra_window_get_open(windows[i], &open[i]));
        }
    }
    for (int i = 0; i < 2; i++) {
        check(fra_window_set_title(windows[i], "closed"));
        fra_window_destroy(windows[i]);
    }
    fra_window_destroy(open_window("again"));
    puts("done");
    return 0;
}
