/* A host with a Vulkan device of its own takes Fra's picture as an image. On Windows, the handles are OPAQUE_WIN32.
 *
 *   gcc examples/c/vulkan.c -Iinclude -Ltarget/release -Wl,-rpath,target/release -lfra -lvulkan -lm -o vulkan
 *   ./vulkan MODEL.glb
 */
#include <string.h>
#include <vulkan/vulkan.h>

#include "shared_scene.h"

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define VK(call) require((call) == VK_SUCCESS, #call)

static VkPhysicalDevice find_device(VkInstance instance, const FraSharedImage *shared) {
    VkPhysicalDevice devices[16];
    uint32_t count = 16;
    vkEnumeratePhysicalDevices(instance, &count, devices);
    for (uint32_t index = 0; index < count; index++) {
        VkPhysicalDeviceIDProperties ids = {TYPE(PHYSICAL_DEVICE_ID_PROPERTIES)};
        vkGetPhysicalDeviceProperties2(devices[index], &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &ids});
        if (!memcmp(ids.deviceUUID, shared->device_uuid, 16) && !memcmp(ids.driverUUID, shared->driver_uuid, 16)) return devices[index];
    }
    require(false, "Fra's device is not among the host's");
    return NULL;
}

/* It must be made exactly as Fra's is. */
static VkImage import_image(VkDevice device, const FraSharedImage *shared, VkDeviceMemory *memory) {
    const VkExternalMemoryHandleTypeFlagBits kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExternalMemoryImageCreateInfo external = {TYPE(EXTERNAL_MEMORY_IMAGE_CREATE_INFO), .handleTypes = kind};
    const VkImageCreateInfo info = {TYPE(IMAGE_CREATE_INFO), .pNext = &external, .imageType = VK_IMAGE_TYPE_2D,
                                    .format = (VkFormat)shared->format, .extent = {shared->width, shared->height, 1},
                                    .mipLevels = 1, .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT, .usage = shared->usage};
    VkImage image;
    VK(vkCreateImage(device, &info, NULL, &image));
    const VkMemoryDedicatedAllocateInfo dedicated = {TYPE(MEMORY_DEDICATED_ALLOCATE_INFO), .image = image};
    const VkImportMemoryFdInfoKHR import = {TYPE(IMPORT_MEMORY_FD_INFO_KHR), .pNext = &dedicated, .handleType = kind, .fd = (int)shared->memory};
    const VkMemoryAllocateInfo wanted = {TYPE(MEMORY_ALLOCATE_INFO), .pNext = &import, .allocationSize = shared->memory_bytes,
                                         .memoryTypeIndex = shared->memory_type};
    VK(vkAllocateMemory(device, &wanted, NULL, memory));
    VK(vkBindImageMemory(device, image, *memory, 0));
    return image;
}

static VkSemaphore import_semaphore(VkDevice device, int64_t handle) {
    VkImportSemaphoreFdInfoKHR import = {TYPE(IMPORT_SEMAPHORE_FD_INFO_KHR), .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
                                         .fd = (int)handle};
    if (handle < 0) return VK_NULL_HANDLE;
    VK(vkCreateSemaphore(device, &(VkSemaphoreCreateInfo){TYPE(SEMAPHORE_CREATE_INFO)}, NULL, &import.semaphore));
    VK(((PFN_vkImportSemaphoreFdKHR)vkGetDeviceProcAddr(device, "vkImportSemaphoreFdKHR"))(device, &import));
    return import.semaphore;
}

/* This stands for the game's own target. */
static VkBuffer make_screen(VkPhysicalDevice physical, VkDevice device, VkDeviceMemory *memory) {
    const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = WIDTH * HEIGHT * 4, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer;
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties kinds;
    VK(vkCreateBuffer(device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
    uint32_t kind = 0;
    while (!(needs.memoryTypeBits >> kind & 1) || (kinds.memoryTypes[kind].propertyFlags & visible) != visible) kind++;
    VK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size, .memoryTypeIndex = kind}, NULL, memory));
    VK(vkBindBufferMemory(device, buffer, *memory, 0));
    return buffer;
}

/* Takes the image over, in the general layout, and reads it. It need not be given back. */
static void record(VkCommandBuffer commands, VkImage image, VkBuffer screen) {
    const VkImageMemoryBarrier acquire = {TYPE(IMAGE_MEMORY_BARRIER), .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
                                          .oldLayout = VK_IMAGE_LAYOUT_GENERAL, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL, .dstQueueFamilyIndex = 0, .image = image,
                                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    const VkMemoryBarrier written = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
    const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {WIDTH, HEIGHT, 1}};
    const VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO), .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT}));
    vkCmdPipelineBarrier(commands, transfer, transfer, 0, 0, NULL, 0, NULL, 1, &acquire);
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, screen, 1, &whole);
    vkCmdPipelineBarrier(commands, transfer, transfer | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &written, 0, NULL, 0, NULL);
    VK(vkEndCommandBuffer(commands));
}

int main(int argc, char **argv) {
    require(argc == 2, "usage: vulkan MODEL.glb");
    Show show = open_show(argv[1]);
    const uint32_t semaphores = show.shared.ready >= 0;

    VkInstance instance;
    const VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1};
    VK(vkCreateInstance(&(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application}, NULL, &instance));
    const VkPhysicalDevice physical = find_device(instance, &show.shared);
    const char *extensions[] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
    const VkDeviceQueueCreateInfo first_queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1, .pQueueCreateInfos = &first_queue,
                                     .enabledExtensionCount = 1 + semaphores, .ppEnabledExtensionNames = extensions};
    VkDevice device;
    VkQueue queue;
    VK(vkCreateDevice(physical, &info, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);

    VkDeviceMemory image_memory, screen_memory;
    const VkImage image = import_image(device, &show.shared, &image_memory);
    const VkSemaphore ready = import_semaphore(device, show.shared.ready), released = import_semaphore(device, show.shared.released);
    const VkBuffer screen = make_screen(physical, device, &screen_memory);
    VkCommandPool pool;
    VkCommandBuffer commands;
    VK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){TYPE(COMMAND_POOL_CREATE_INFO)}, NULL, &pool));
    VK(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool, .commandBufferCount = 1}, &commands));
    record(commands, image, screen);

    for (int frame = 0; frame < FRAMES; frame++) {
        draw_show(&show, frame);
        const VkSubmitInfo submit = {TYPE(SUBMIT_INFO), .waitSemaphoreCount = semaphores, .pWaitSemaphores = &ready,
                                     .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_TRANSFER_BIT},
                                     .commandBufferCount = 1, .pCommandBuffers = &commands,
                                     .signalSemaphoreCount = semaphores, .pSignalSemaphores = &released};
        VK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
        if (!semaphores) VK(vkQueueWaitIdle(queue));
    }

    void *pixels;
    VK(vkQueueWaitIdle(queue));
    VK(vkMapMemory(device, screen_memory, 0, VK_WHOLE_SIZE, 0, &pixels));
    close_show(&show, pixels);
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyBuffer(device, screen, NULL);
    vkDestroyImage(device, image, NULL);
    vkFreeMemory(device, screen_memory, NULL);
    vkFreeMemory(device, image_memory, NULL);
    vkDestroySemaphore(device, ready, NULL);
    vkDestroySemaphore(device, released, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
    return 0;
}
