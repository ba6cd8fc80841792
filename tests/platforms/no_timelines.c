/* Mesa's shims claim the kernel's timeline semaphores, and then give random values for them, which the validation layer
   reports. Loaded before a shim, this denies them, and Mesa keeps count itself. */
#include <dlfcn.h>
#include <stdint.h>

enum { DRM_CAP_SYNCOBJ_TIMELINE = 0x14 };
typedef int GetCapability(int file, uint64_t capability, uint64_t *value);

int drmGetCap(int file, uint64_t capability, uint64_t *value) {
    GetCapability *real = (GetCapability *)dlsym(dlopen("libdrm.so.2", RTLD_NOW), "drmGetCap");
    int result = real(file, capability, value);
    if (capability == DRM_CAP_SYNCOBJ_TIMELINE) *value = 0;
    return result;
}
