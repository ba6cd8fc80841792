//! Checked views of pointers, strings, enums and bools.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::path::Path;

use glam::{Mat4, Vec3};
use safer_ffi::layout::ReprC;

use crate::check;
use crate::error::{Result, ensure, error};

/// No array that Fra takes has more entries, so a larger count is refused before it is read.
const MAX_COUNT: usize = 1 << 32;

#[inline]
pub(in crate::ffi) fn check_pointer<T>(name: &str, pointer: *const T) -> Result<()> {
    ensure!(!pointer.is_null(), InvalidArgument, "{name} is null");
    ensure!(pointer.is_aligned(), InvalidArgument, "{name} is not aligned to {} bytes", align_of::<T>());
    Ok(())
}

#[inline]
pub(in crate::ffi) fn check_count(name: &str, count: usize) -> Result<()> {
    ensure!(count < MAX_COUNT, InvalidArgument, "the count of {name} is {count}, which is out of range");
    Ok(())
}

/// An array of a type for which any bits are valid. It may be null when `count` is 0.
#[inline]
pub(in crate::ffi) unsafe fn slice<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_count(name, count)?;
    check_pointer(name, pointer)?;
    // SAFETY: the pointer is aligned and not null, and the caller vouches for the count.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// An array of bools, each of which is checked. It may be null when `count` is 0.
pub(in crate::ffi) unsafe fn bools<'a>(name: &str, pointer: *const bool, count: usize) -> Result<&'a [bool]> {
    // SAFETY: the caller's promise.
    let bytes = unsafe { slice(name, pointer.cast::<u8>(), count) }?;
    bytemuck::checked::try_cast_slice(bytes)
        .map_err(|_| error!(InvalidArgument, "{name} has an entry that is neither true nor false"))
}

/// An array to be written. It may be null when `count` is 0.
#[inline]
pub(in crate::ffi) unsafe fn out_slice<'a, T>(
    name: &str,
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_count(name, count)?;
    check_pointer(name, pointer)?;
    // SAFETY: as in `slice`; `MaybeUninit` allows for memory that the caller has not initialized.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), count) })
}

/// Writes as much of a list as there is room for, and the number written.
pub(in crate::ffi) unsafe fn write_ids<T: Copy>(
    ids: &[T],
    out_ids: *mut T,
    count: usize,
    out_written: *mut usize,
) -> Result<()> {
    // SAFETY: the caller's promise.
    let (room, out_written) = unsafe { (out_slice("out_ids", out_ids, count)?, out("out_written", out_written)?) };
    let written = *out_written.write(count.min(ids.len()));
    room[..written].write_copy_of_slice(&ids[..written]);
    Ok(())
}

/// A place for one result. Take it before doing the work, so that a null one changes nothing.
#[inline]
pub(in crate::ffi) unsafe fn out<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut MaybeUninit<T>> {
    // SAFETY: the caller's promise.
    Ok(&mut unsafe { out_slice(name, pointer, 1) }?[0])
}

/// A place for `N` floats.
pub(in crate::ffi) unsafe fn out_floats<'a, const N: usize>(
    name: &str,
    pointer: *mut f32,
) -> Result<&'a mut MaybeUninit<[f32; N]>> {
    // SAFETY: the caller's promise.
    unsafe { out(name, pointer.cast()) }
}

/// `N` finite floats.
#[inline]
pub(in crate::ffi) unsafe fn floats<const N: usize>(name: &str, pointer: *const f32) -> Result<[f32; N]> {
    // SAFETY: the caller's promise.
    let values = unsafe { slice(name, pointer.cast::<[f32; N]>(), 1) }?[0];
    check::finite(name, &values)?;
    Ok(values)
}

pub(in crate::ffi) unsafe fn vec3(name: &str, pointer: *const f32) -> Result<Vec3> {
    // SAFETY: the caller's promise.
    unsafe { floats(name, pointer) }.map(Vec3::from_array)
}

#[inline]
pub(in crate::ffi) unsafe fn mat4(name: &str, pointer: *const f32) -> Result<Mat4> {
    // SAFETY: the caller's promise.
    unsafe { floats(name, pointer) }.map(|values| Mat4::from_cols_array(&values))
}

/// NUL-terminated UTF-8.
pub(in crate::ffi) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    check_pointer(name, pointer)?;
    // SAFETY: the pointer is not null, and the caller vouches for the terminator.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|cause| error!(InvalidArgument, "{name} is not UTF-8: {cause}"))
}

/// As [`text`], where null stands for none.
pub(in crate::ffi) unsafe fn optional_text<'a>(name: &str, pointer: *const c_char) -> Result<Option<&'a str>> {
    // SAFETY: the caller's promise.
    (!pointer.is_null()).then(|| unsafe { text(name, pointer) }).transpose()
}

pub(in crate::ffi) unsafe fn path<'a>(name: &str, pointer: *const c_char) -> Result<&'a Path> {
    // SAFETY: the caller's promise.
    unsafe { text(name, pointer) }.map(Path::new)
}

/// Whether the bytes of a value from C are a valid `T`.
pub(in crate::ffi) unsafe fn is_valid<T: ReprC>(value: *const T) -> bool {
    // SAFETY: `CLayout` is `T`'s layout with no invalid bit patterns, and the caller vouches for the pointer.
    T::is_valid(unsafe { &*value.cast::<T::CLayout>() })
}

/// An enum or bool argument. Exports declare it as `MaybeUninit<T>`, which C sees as `T`, so that
/// Rust assumes nothing about it before this check.
#[inline]
pub(in crate::ffi) unsafe fn checked<T: ReprC>(name: &str, value: MaybeUninit<T>) -> Result<T> {
    // SAFETY: C passed the value, so its bytes are initialized, and they are read as `T` only if valid.
    unsafe {
        ensure!(is_valid(value.as_ptr()), InvalidArgument, "{name} is not one of its type's values");
        Ok(value.assume_init())
    }
}
