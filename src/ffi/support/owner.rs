//! The objects that C holds by an opaque pointer.

use std::any::TypeId;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering};

use super::arguments::check_pointer;
use super::guard::guard;
use crate::error::{Result, ensure};

/// What precedes every object, so that a pointer of another kind is noticed.
#[repr(C)]
struct Header {
    kind: TypeId,
    /// Set when a call panicked, which may have left the object half changed.
    failed: AtomicBool,
}

#[repr(C)]
struct Owner<T> {
    header: Header,
    value: T,
}

/// An object for the length of a call.
pub(in crate::ffi) struct Borrowed<'a, R> {
    header: &'a Header,
    value: R,
}

impl<R> Drop for Borrowed<'_, R> {
    #[inline]
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.header.failed.store(true, Ordering::Relaxed);
        }
    }
}

impl<R: Deref> Deref for Borrowed<'_, R> {
    type Target = R::Target;

    fn deref(&self) -> &R::Target {
        &self.value
    }
}

impl<R: DerefMut> DerefMut for Borrowed<'_, R> {
    fn deref_mut(&mut self) -> &mut R::Target {
        &mut self.value
    }
}

/// Hands an object to C. The pointer is only good for the functions below: it is not a real `*mut T`.
pub(in crate::ffi) fn give<T: 'static>(value: T) -> *mut T {
    let header = Header { kind: TypeId::of::<T>(), failed: AtomicBool::new(false) };
    Box::into_raw(Box::new(Owner { header, value })).cast()
}

#[inline]
unsafe fn header_of<'a, T: 'static>(name: &str, pointer: *const T) -> Result<&'a Header> {
    check_pointer(name, pointer.cast::<Header>())?;
    // SAFETY: the caller vouches that Fra made the pointer, and every `Owner` starts with a header.
    let header = unsafe { &*pointer.cast::<Header>() };
    ensure!(header.kind == TypeId::of::<T>(), InvalidArgument, "{name} points at another kind of object");
    Ok(header)
}

#[inline]
unsafe fn working_header_of<'a, T: 'static>(name: &str, pointer: *const T) -> Result<&'a Header> {
    // SAFETY: the caller's promise.
    let header = unsafe { header_of(name, pointer) }?;
    ensure!(!header.failed.load(Ordering::Relaxed), Internal, "{name} met a bug in Fra, and can only be destroyed");
    Ok(header)
}

/// An object that other threads may be using too.
#[inline]
pub(in crate::ffi) unsafe fn owner<'a, T: 'static>(name: &str, pointer: *const T) -> Result<Borrowed<'a, &'a T>> {
    // SAFETY: the header says that this is an `Owner<T>`.
    unsafe { Ok(Borrowed { header: working_header_of(name, pointer)?, value: &(*pointer.cast::<Owner<T>>()).value }) }
}

/// An object that the header file reserves for one thread at a time.
#[inline]
pub(in crate::ffi) unsafe fn owner_mut<'a, T: 'static>(name: &str, pointer: *mut T) -> Result<Borrowed<'a, &'a mut T>> {
    // SAFETY: the header says that this is an `Owner<T>`, and the caller keeps other threads away.
    unsafe {
        Ok(Borrowed { header: working_header_of(name, pointer)?, value: &mut (*pointer.cast::<Owner<T>>()).value })
    }
}

/// The body of every `fra_*_destroy(object)`. Null is allowed, as it is by `free`.
pub(in crate::ffi) unsafe fn destroy<T: 'static>(call: &str, pointer: *mut T) {
    guard(call, || {
        if !pointer.is_null() {
            // SAFETY: the header says that `give` made this box for a `T`, and the caller gives it up.
            unsafe {
                header_of("the object", pointer)?;
                drop(Box::from_raw(pointer.cast::<Owner<T>>()));
            }
        }
        Ok(())
    });
}
