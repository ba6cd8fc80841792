//! Structs that start with their size, so that they can grow between releases.

use std::mem::MaybeUninit;

use safer_ffi::layout::ReprC;

use super::arguments::{check_count, check_pointer, is_valid};
use super::guard::guard;
use crate::error::{Result, Status, ensure, error};

/// No descriptor is smaller, so `sizeof` a pointer is noticed.
const MIN_SIZE: usize = 12;
/// No descriptor will grow past this, so a larger size is a struct that was never initialized.
const MAX_SIZE: usize = 4096;

/// A `#[repr(C)]` struct whose first field is `size: u32`, and which has no hidden padding.
pub(in crate::ffi) trait Descriptor: Default + Copy + ReprC {
    /// The name of the first enum or bool field that holds an invalid value.
    unsafe fn invalid_field(this: *const Self) -> Option<&'static str>;

    /// The name of the first reserved field that is not zero.
    fn reserved_in_use(&self) -> Option<&'static str>;
}

/// Implements [`Descriptor`]. Listing a struct's enums and bools lets errors name them; one that is
/// left out is still checked. The reserved fields of an input follow a semicolon.
macro_rules! descriptor {
    ($name:ty $(: $($field:ident),+ $(,)?)? $(; $($($reserved:ident).+),+ $(,)?)?) => {
        const _: () = assert!(std::mem::offset_of!($name, size) == 0);

        impl $crate::ffi::support::Descriptor for $name {
            unsafe fn invalid_field(_this: *const Self) -> Option<&'static str> {
                $($(
                    // SAFETY: the caller vouches for the struct, and no reference to the field is made.
                    if !unsafe { $crate::ffi::support::is_valid(&raw const (*_this).$field) } {
                        return Some(stringify!($field));
                    }
                )+)?
                None
            }

            #[inline]
            fn reserved_in_use(&self) -> Option<&'static str> {
                $($(
                    if bytemuck::bytes_of(&self.$($reserved).+).iter().fold(0, |all, byte| all | byte) != 0 {
                        return Some(stringify!($($reserved).+));
                    }
                )+)?
                None
            }
        }
    };
}

pub(in crate::ffi) use descriptor;

fn check_size(name: &str, size: usize, advice: &str) -> Result<usize> {
    let plausible = (MIN_SIZE..=MAX_SIZE).contains(&size) && size.is_multiple_of(4);
    ensure!(plausible, InvalidArgument, "the size of {name} is {size}: {advice}");
    Ok(size)
}

unsafe fn size_of_caller<T: Descriptor>(name: &str, pointer: *const T) -> Result<usize> {
    check_pointer(name, pointer.cast::<u32>())?;
    // SAFETY: every descriptor starts with its size.
    check_size(name, unsafe { pointer.cast::<u32>().read() } as usize, "fill the struct with its init function first")
}

/// Lays the caller's bytes over the defaults, so that an older, shorter struct works.
pub(in crate::ffi) unsafe fn read<T: Descriptor>(name: &str, pointer: *const T) -> Result<T> {
    let mut value = MaybeUninit::new(T::default());
    // SAFETY: the caller's struct has as many bytes as it says. At most a `T` of them is copied, and
    // they are read as `T` only if valid.
    unsafe {
        let bytes = std::slice::from_raw_parts(pointer.cast::<u8>(), size_of_caller(name, pointer)?);
        let (known, tail) = bytes.split_at(bytes.len().min(size_of::<T>()));
        ensure!(tail.iter().all(|byte| *byte == 0), Unsupported, "{name} sets fields that this version of Fra lacks");
        value.as_mut_ptr().cast::<u8>().add(4).copy_from_nonoverlapping(known[4..].as_ptr(), known.len() - 4);
        if !is_valid(value.as_ptr()) {
            let field = T::invalid_field(value.as_ptr()).unwrap_or("an enum or a bool");
            return Err(error!(InvalidArgument, "{name}: {field} has a value that its type lacks"));
        }
        if let Some(field) = value.assume_init_ref().reserved_in_use() {
            return Err(error!(Unsupported, "{name}: {field} is not zero, and this version of Fra has no field there"));
        }
        Ok(value.assume_init())
    }
}

/// As [`read`], where null stands for the defaults.
pub(in crate::ffi) unsafe fn read_or_default<T: Descriptor>(name: &str, pointer: *const T) -> Result<T> {
    // SAFETY: the caller's promise.
    if pointer.is_null() { Ok(T::default()) } else { unsafe { read(name, pointer) } }
}

/// The entries of an array of descriptors, whose stride is the first one's size.
pub(in crate::ffi) unsafe fn read_each<T: Descriptor>(
    name: &str,
    pointer: *const T,
    count: usize,
) -> Result<impl Iterator<Item = Result<T>>> {
    check_count(name, count)?;
    // SAFETY: an array that is not empty has a first entry.
    let stride = if count == 0 { 0 } else { unsafe { size_of_caller(name, pointer) }? };
    Ok((0..count).map(move |index| {
        // SAFETY: the caller vouches for `count` entries, and no more than the stride of each is read.
        unsafe {
            let entry = pointer.byte_add(index * stride);
            let size = entry.cast::<u32>().read() as usize;
            ensure!(
                size == stride,
                InvalidArgument,
                "the size of {name}[{index}] is {size}, and the first's is {stride}"
            );
            read(name, entry).map_err(|error| error.within(format_args!("entry {index}")))
        }
    }))
}

/// A caller's struct that is to be filled, as far as its size reaches.
pub(in crate::ffi) struct OutStruct<T> {
    pointer: *mut T,
    size: usize,
}

impl<T: Descriptor> OutStruct<T> {
    /// Keeps the caller's size, and zeroes fields that this version lacks.
    pub(in crate::ffi) fn write(self, value: T) {
        let known = self.size.min(size_of::<T>());
        // SAFETY: whoever made `self` vouched for `size` writable bytes, aligned for the size field.
        unsafe {
            let bytes = self.pointer.cast::<u8>();
            bytes.copy_from_nonoverlapping((&raw const value).cast(), known);
            bytes.add(known).write_bytes(0, self.size - known);
            self.pointer.cast::<u32>().write(self.size as u32);
        }
    }
}

/// A place for a result struct, whose `size` the caller has set.
pub(in crate::ffi) unsafe fn out_struct<T: Descriptor>(name: &str, pointer: *mut T) -> Result<OutStruct<T>> {
    // SAFETY: the caller's promise.
    Ok(OutStruct { pointer, size: unsafe { size_of_caller(name, pointer) }? })
}

/// Places for an array of result structs, whose stride is the size that the caller has set in the first.
pub(in crate::ffi) unsafe fn out_structs<T: Descriptor>(
    name: &str,
    pointer: *mut T,
    count: usize,
) -> Result<impl Iterator<Item = OutStruct<T>>> {
    check_count(name, count)?;
    // SAFETY: an array that is not empty has a first entry.
    let size = if count == 0 { 0 } else { unsafe { size_of_caller(name, pointer) }? };
    Ok((0..count).map(move |index| OutStruct { pointer: pointer.wrapping_byte_add(index * size), size }))
}

/// The body of every `fra_*_init(out, size)`.
pub(in crate::ffi) unsafe fn init<T: Descriptor>(call: &str, pointer: *mut T, size: usize) -> Status {
    guard(call, || {
        check_pointer("the struct", pointer.cast::<u32>())?;
        let size = check_size("the struct", size, "give `sizeof` the struct itself, and not a pointer to it")?;
        OutStruct { pointer, size }.write(T::default());
        Ok(())
    })
}
