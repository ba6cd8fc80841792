// Changes a window from a second thread while the first pumps its events.
#include <fra.h>

#include <atomic>
#include <iostream>
#include <string>
#include <thread>

int main() {
    std::atomic<int> failures = 0;
    const auto check = [&](FraStatus status) {
        if (status != FRA_STATUS_OK) failures++, std::cerr << fra_last_error() << '\n';
    };
    FraWindowDesc desc;
    FraWindow* window = nullptr;
    check(fra_window_desc_init(&desc, sizeof desc));
    check(fra_window_create(&desc, &window));
    if (failures) return 1;

    std::atomic<bool> isDone = false;
    std::thread other([&] {
        for (uint32_t step = 0; step < 200; step++) {
            check(fra_window_set_title(window, std::to_string(step).c_str()));
            check(fra_window_set_size(window, 200 + step, 100 + step));
            check(fra_window_set_cursor_locked(window, step % 2 == 1));
        }
        check(fra_window_close(window));
        isDone = true;
    });
    while (!isDone) check(fra_events_pump());
    other.join();
    fra_window_destroy(window);
    return failures != 0;
}
