//! The one thing that engines share: a lock against faults in the loader and in drivers.
//!
//! Vulkan lets threads create and destroy devices while others work. But the loader's list of devices races
//! (Vulkan-Loader #2018), and NVIDIA's driver 580 deadlocks if another thread is compiling a ray-tracing pipeline.

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};

static LOCK: RwLock<()> = RwLock::new(());

/// Held while an instance or a device is created or destroyed.
pub(super) fn exclusive() -> RwLockWriteGuard<'static, ()> {
    LOCK.write()
}

/// Held while commands are recorded and sent, and while objects are destroyed. No device may be dropped meanwhile
/// on this thread.
pub(super) fn shared() -> RwLockReadGuard<'static, ()> {
    LOCK.read()
}

/// Waits a while for every other thread to let go. This one may hold it itself.
pub(super) fn wait_for_others() {
    drop(LOCK.try_write_for(std::time::Duration::from_secs(10)));
}
