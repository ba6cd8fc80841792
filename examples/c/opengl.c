/* A host that draws with OpenGL takes Fra's picture as a texture. On Windows, the calls that end in Fd end in Win32Handle.
 *
 *   gcc examples/c/opengl.c -Iinclude -Ltarget/release -Wl,-rpath,target/release -lfra -lEGL -lOpenGL -lm -o opengl
 *   ./opengl MODEL.glb
 */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <string.h>

#include "shared_scene.h"

#define GL(Type, name) ((PFNGL##Type##PROC)eglGetProcAddress(#name))

/* A context without a window, on the first device. A game has one already. */
static void open_context(void) {
    EGLDeviceEXT device;
    EGLint count = 0;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    EGLDisplay display = count ? eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL) : EGL_NO_DISPLAY;
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "there is no OpenGL");
    require(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, NULL)),
            "there is no OpenGL context");
    require(strstr((const char *)glGetString(GL_EXTENSIONS), "GL_EXT_memory_object_fd"), "OpenGL imports no memory here");
}

static GLuint import_texture(const FraSharedImage *shared) {
    const GLint dedicated = GL_TRUE;
    GLubyte driver[GL_UUID_SIZE_EXT] = {0};
    GL(GETUNSIGNEDBYTEVEXT, glGetUnsignedBytevEXT)(GL_DRIVER_UUID_EXT, driver);
    require(memcmp(driver, shared->driver_uuid, sizeof driver) == 0, "OpenGL and Vulkan come from different drivers");
    GLuint memory, texture;
    GL(CREATEMEMORYOBJECTSEXT, glCreateMemoryObjectsEXT)(1, &memory);
    GL(MEMORYOBJECTPARAMETERIVEXT, glMemoryObjectParameterivEXT)(memory, GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
    GL(IMPORTMEMORYFDEXT, glImportMemoryFdEXT)(memory, shared->memory_bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT, (int)shared->memory);
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    GL(TEXTURESTORAGEMEM2DEXT, glTextureStorageMem2DEXT)(texture, 1, GL_RGBA8, (int)shared->width, (int)shared->height, memory, 0);
    require(glGetError() == GL_NO_ERROR, "OpenGL refused the image: it must run on the device of Fra's UUID");
    return texture;
}

static GLuint import_semaphore(int64_t handle) {
    GLuint semaphore = 0;
    if (handle < 0) return 0;
    GL(GENSEMAPHORESEXT, glGenSemaphoresEXT)(1, &semaphore);
    GL(IMPORTSEMAPHOREFDEXT, glImportSemaphoreFdEXT)(semaphore, GL_HANDLE_TYPE_OPAQUE_FD_EXT, (int)handle);
    return semaphore;
}

static GLuint framebuffer_of(GLuint texture) {
    GLuint framebuffer;
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    return framebuffer;
}

int main(int argc, char **argv) {
    require(argc == 2, "usage: opengl MODEL.glb");
    Show show = open_show(argv[1]);
    open_context();
    const GLuint picture = import_texture(&show.shared), source = framebuffer_of(picture);
    const GLuint ready = import_semaphore(show.shared.ready), released = import_semaphore(show.shared.released);
    const GLenum layout = GL_LAYOUT_GENERAL_EXT;

    /* This stands for the game's window. */
    GLuint screen;
    glCreateTextures(GL_TEXTURE_2D, 1, &screen);
    glTextureStorage2D(screen, 1, GL_RGBA8, WIDTH, HEIGHT);
    const GLuint target = framebuffer_of(screen);

    for (int frame = 0; frame < FRAMES; frame++) {
        draw_show(&show, frame);
        if (ready) GL(WAITSEMAPHOREEXT, glWaitSemaphoreEXT)(ready, 0, NULL, 1, &picture, &layout);
        /* The top row is row 0, so a blit to a real window swaps its two heights. */
        glBlitNamedFramebuffer(source, target, 0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        if (released) GL(SIGNALSEMAPHOREEXT, glSignalSemaphoreEXT)(released, 0, NULL, 1, &picture, &layout);
        /* The signal must be on its way before Fra waits for it. */
        if (released) glFlush(); else glFinish();
    }

    static uint8_t pixels[WIDTH * HEIGHT * 4];
    glGetTextureImage(screen, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
    require(glGetError() == GL_NO_ERROR, "OpenGL failed");
    close_show(&show, pixels);
    return 0;
}
