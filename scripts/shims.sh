# shellcheck shell=bash disable=SC2154 # $cache and $root come from setup.sh
# Runs programs on Mesa's real drivers for AMD and Intel, without their cards. A shim stands in for the kernel, so the
# driver has its true limits and compiles every pipeline, but no shader runs. This needs Debian 12's backports.

shims=$cache/shims
# Each is a name, a driver and what that calls the chip.
# shellcheck disable=SC2034 # for the scripts that load this one
shimmed_devices=('Polaris radeon polaris10' 'Steam_Deck radeon vangogh' 'RDNA_3 radeon navi31' 'Iris_Xe intel tgl' 'Arc intel dg2')

# build_intel_shim OUTPUT, in Mesa's source. Debian packages only AMD's.
build_intel_shim() {
    local devices=src/intel/dev name sources=() flags=()
    mkdir -p made/dev && ln -s . made/intel
    python3 "$devices/gen_wa_helpers.py" "$devices/mesa_defs.json" made/dev/intel_wa.{h,c} >/dev/null
    python3 "$devices/intel_device_info_gen_h.py" made/dev/intel_device_info_gen.h
    echo '#define MESA_GIT_SHA1 ""' >made/git_sha1.h
    echo '_Bool intel_device_info_from_json(const char *path, void *info) { return 0; }' >made/no_json.c
    for name in PTHREAD STRUCT_TIMESPEC ENDIAN_H LINUX_FUTEX_H SECURE_GETENV MEMFD_CREATE SYSCONF \
        FUNC_ATTRIBUTE_VISIBILITY PROGRAM_INVOCATION_NAME; do flags+=("-DHAVE_$name"); done
    for name in include src src/util src/intel "$devices" made made/dev /usr/include/libdrm; do flags+=("-I$name"); done
    sources=(src/intel/tools/intel_noop_drm_shim.c src/drm-shim/{device,drm_shim}.c src/c11/impl/{threads_posix,time}.c
        "$devices"/{intel_debug,intel_device_info,i915/intel_device_info}.c made/dev/intel_wa.c made/no_json.c
        src/util/{anon_file,futex,hash_table,log,os_file,os_misc,ralloc,set,simple_mtx,u_call_once,u_debug,u_process,vma}.c)
    cc -w -shared -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections -Wl,--gc-sections,--no-undefined \
        -D_GNU_SOURCE -DMAJOR_IN_SYSMACROS -DUSE_GCC_ATOMIC_BUILTINS -DPACKAGE_VERSION='""' "${flags[@]}" "${sources[@]}" \
        -ldl -lm -o "$1"
}

unpack_shims() (
    set -e
    require 'header:libdrm/drm.h libdrm-dev - - -'
    require_python mako=mako
    work=$(mktemp -d "$shims-XXXXXX")
    trap 'rm -rf -- "$work"' EXIT
    download_backports "$work" mesa-vulkan-drivers mesa-drm-shim libdrm2 libdrm-amdgpu1
    cd -- "$work"
    # Only the upstream archive is needed, which a mirror may have without Debian's patches.
    backports_apt "$work" source --download-only -t "$(debian_release)-backports" mesa || true
    mkdir mesa && tar -xf mesa_*.orig.tar.?z -C mesa --strip-components 1
    (cd mesa && build_intel_shim "$work/tree/intel.so")
    ln -s usr/lib/x86_64-linux-gnu/libamdgpu_noop_drm_shim.so tree/radeon.so
    cc -shared -fPIC "$root/tests/platforms/no_timelines.c" -o tree/no_timelines.so
    mv tree "$shims"
)

require_shims() {
    [[ -d $shims ]] || unpack_shims
}

# on_shim DRIVER CHIP COMMAND...
on_shim() {
    local driver=$1 chip=$2 files=("$shims/usr/share/vulkan/icd.d/$1"_icd*.json)
    shift 2
    AMDGPU_GPU_ID=$chip INTEL_STUB_GPU_PLATFORM=$chip VK_DRIVER_FILES=${files[0]} NODEVICE_SELECT=1 \
        LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$shims/usr/lib/x86_64-linux-gnu \
        LD_PRELOAD=$shims/no_timelines.so:$shims/$driver.so "$@"
}
