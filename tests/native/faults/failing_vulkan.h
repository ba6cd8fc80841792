/* Stands between Fra and the Vulkan loader, and makes calls fail. Link the program with -rdynamic.
 *
 * While a fault is armed, each call that the specification lets fail in that way does so once for every call stack
 * that leads to it. A program that tries again until it gets through has then met the fault on each of its paths.
 * The validation layer lies below, and checks what Fra does next.
 */
#include <dlfcn.h>
#include <execinfo.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    VK_NOT_READY = 1,
    VK_TIMEOUT = 2,
    VK_SUBOPTIMAL_KHR = 1000001003,
    VK_ERROR_OUT_OF_HOST_MEMORY = -1,
    VK_ERROR_OUT_OF_DEVICE_MEMORY = -2,
    VK_ERROR_DEVICE_LOST = -4,
    VK_ERROR_SURFACE_LOST_KHR = -1000000000,
    VK_ERROR_OUT_OF_DATE_KHR = -1000001004,
};

/* The ways in which a call can fail. */
enum {
    MEMORY = 1,
    /* Out of memory, at a point where recorded commands are lost with it. */
    SENDING = 2,
    DEVICE = 4,
    SURFACE = 8,
    ACQUIRING = 16,
    PRESENTING = 32,
    /* These two only keep the account of memory. */
    ALLOCATING = 64,
    FREEING = 128,
};

#define FALLIBLE_CALLS(X) \
    X(vkEnumerateInstanceVersion, MEMORY) \
    X(vkEnumerateInstanceExtensionProperties, MEMORY) \
    X(vkCreateInstance, MEMORY) \
    X(vkCreateDebugUtilsMessengerEXT, MEMORY) \
    X(vkEnumeratePhysicalDevices, MEMORY) \
    X(vkEnumerateDeviceExtensionProperties, MEMORY) \
    X(vkCreateDevice, MEMORY) \
    X(vkAllocateMemory, MEMORY | ALLOCATING) \
    X(vkFreeMemory, FREEING) \
    X(vkMapMemory, MEMORY) \
    X(vkCreateBuffer, MEMORY) \
    X(vkBindBufferMemory, MEMORY) \
    X(vkCreateImage, MEMORY) \
    X(vkBindImageMemory, MEMORY) \
    X(vkCreateImageView, MEMORY) \
    X(vkCreateSampler, MEMORY) \
    X(vkCreateSemaphore, MEMORY) \
    X(vkCreateFence, MEMORY) \
    X(vkCreateQueryPool, MEMORY) \
    X(vkCreateDescriptorSetLayout, MEMORY) \
    X(vkCreateDescriptorPool, MEMORY) \
    X(vkAllocateDescriptorSets, MEMORY) \
    X(vkCreatePipelineLayout, MEMORY) \
    X(vkCreatePipelineCache, MEMORY) \
    X(vkGetPipelineCacheData, MEMORY) \
    X(vkCreateShaderModule, MEMORY) \
    X(vkCreateComputePipelines, MEMORY) \
    X(vkCreateGraphicsPipelines, MEMORY) \
    X(vkCreateRayTracingPipelinesKHR, MEMORY) \
    X(vkGetRayTracingShaderGroupHandlesKHR, MEMORY) \
    X(vkCreateAccelerationStructureKHR, MEMORY) \
    X(vkCreateCommandPool, MEMORY) \
    X(vkAllocateCommandBuffers, MEMORY) \
    X(vkResetCommandPool, MEMORY) \
    X(vkBeginCommandBuffer, MEMORY) \
    X(vkEndCommandBuffer, SENDING) \
    X(vkQueueSubmit2, SENDING | DEVICE) \
    X(vkQueueWaitIdle, MEMORY | DEVICE) \
    X(vkWaitSemaphores, MEMORY | DEVICE) \
    X(vkGetSemaphoreCounterValue, MEMORY | DEVICE) \
    X(vkGetQueryPoolResults, MEMORY | DEVICE) \
    X(vkCreateXlibSurfaceKHR, MEMORY) \
    X(vkCreateXcbSurfaceKHR, MEMORY) \
    X(vkGetPhysicalDeviceSurfaceSupportKHR, MEMORY | SURFACE) \
    X(vkGetPhysicalDeviceSurfaceFormatsKHR, MEMORY | SURFACE) \
    X(vkGetPhysicalDeviceSurfacePresentModesKHR, MEMORY | SURFACE) \
    X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, MEMORY | SURFACE) \
    X(vkCreateSwapchainKHR, MEMORY | SURFACE | DEVICE) \
    X(vkGetSwapchainImagesKHR, MEMORY) \
    X(vkAcquireNextImageKHR, MEMORY | SURFACE | DEVICE | ACQUIRING) \
    X(vkQueuePresentKHR, MEMORY | SURFACE | DEVICE | PRESENTING)

/* They all take at most 8 handles, pointers and integers, so on 64-bit machines one signature forwards any. */
#define PARAMETERS uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g, uint64_t h
#define ARGUMENTS a, b, c, d, e, f, g, h
typedef int32_t (*Call)(PARAMETERS);
typedef void *(*Lookup)(void *owner, const char *name);

static struct {
    int ways;
    int32_t result;
    /* Whether all calls of these ways fail from now on, as they do once something is lost. */
    bool persists;
    /* How many call stacks have met a fault, and their hashes. */
    int count;
    uint64_t stacks[1 << 14];
    const char *last_call;
} fault;

/* The device is full when `memory_left` is used up. */
static int64_t memory_left = INT64_MAX / 2;
static uint64_t allocations[256][2];
static int refused_allocations, presented_frames;
static void *last_device;
static Lookup look_up_in_instance, look_up_in_device;

static void arm(int ways, int32_t result) { fault.ways = ways, fault.result = result, fault.persists = false; }

/* The program's own frames are left out, so that a path through Fra counts once from wherever it is taken. */
static bool is_new_stack(void) {
    extern char __executable_start, etext;
    void *frames[96];
    uint64_t hash = (uint64_t)fault.result + (uintptr_t)fault.last_call;
    for (int at = backtrace(frames, 96); at--;) {
        char *frame = frames[at];
        if (frame < &__executable_start || frame > &etext) hash = (hash ^ (uintptr_t)frame) * 0x100000001b3;
    }
    for (int at = 0; at < fault.count; at++) {
        if (fault.stacks[at] == hash) return false;
    }
    return fault.stacks[fault.count++] = hash, true;
}

/* Of a handle, which 0 finds room for. */
static uint64_t *allocation_of(uint64_t handle) {
    int at = 0;
    while (allocations[at][0] != handle) at++;
    return allocations[at];
}

static int32_t allocate(Call real, PARAMETERS) {
    int64_t size = ((const int64_t *)b)[2]; /* VkMemoryAllocateInfo.allocationSize */
    if (size > memory_left) return refused_allocations++, VK_ERROR_OUT_OF_DEVICE_MEMORY;
    int32_t result = real(ARGUMENTS);
    if (!result) memcpy(allocation_of(0), (uint64_t[]){*(uint64_t *)d, size}, 16), memory_left -= size;
    return result;
}

static int32_t intercept(const char *name, int ways, Call real, PARAMETERS) {
    const char *last_call = fault.last_call;
    fault.last_call = name;
    if (!(ways & fault.ways) || !(fault.persists || is_new_stack())) {
        fault.last_call = last_call;
        presented_frames += (ways & PRESENTING) != 0;
        if (ways & FREEING) memory_left += allocation_of(b)[1], memset(allocation_of(b), 0, 16);
        return ways & ALLOCATING ? allocate(real, ARGUMENTS) : real(ARGUMENTS);
    }
    if (fault.result == VK_ERROR_DEVICE_LOST) {
        /* A lost device does no more work. */
        ((int32_t(*)(void *))look_up_in_device(last_device, "vkDeviceWaitIdle"))(last_device);
    } else if (fault.result == VK_SUBOPTIMAL_KHR || (ways & PRESENTING && !(fault.ways & MEMORY))) {
        /* With these results the image still changes hands. */
        real(ARGUMENTS);
    }
    fault.persists |= fault.ways == DEVICE || fault.ways == SURFACE;
    return fault.result;
}

#define WRAP(name, ways) \
    static Call real_##name; \
    static int32_t wrapped_##name(PARAMETERS) { return intercept(#name, ways, real_##name, ARGUMENTS); }
FALLIBLE_CALLS(WRAP)

static void *wrapper_of(const char *wanted, void *real) {
#define FIND(name, ways) \
    if (real && !strcmp(wanted, #name)) return real_##name = (Call)real, (void *)wrapped_##name;
    FALLIBLE_CALLS(FIND)
    return real;
}

static void *get_device_call(void *device, const char *name) {
    return wrapper_of(name, look_up_in_device(last_device = device, name));
}

static void *get_instance_call(void *instance, const char *name) {
    void *real = look_up_in_instance(instance, name);
    if (real && !strcmp(name, "vkGetDeviceProcAddr")) return look_up_in_device = (Lookup)real, (void *)get_device_call;
    return wrapper_of(name, real);
}

/* Replaces the C library's, so that Fra is given our entry point when it asks for the loader's. */
void *dlsym(void *library, const char *name) {
    void *real = ((Lookup)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"))(library, name);
    Dl_info caller;
    if (!real || strcmp(name, "vkGetInstanceProcAddr")) return real;
    if (!dladdr(__builtin_return_address(0), &caller) || !strstr(caller.dli_fname, "libfra")) return real;
    return look_up_in_instance = (Lookup)real, (void *)get_instance_call;
}
