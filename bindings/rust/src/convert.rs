//! Conversions between Rust values and C fields, and the macros that apply them to whole types.

use std::ffi::CStr;
use std::os::raw::c_char;
use std::slice;

/// A value that C holds as a `Raw`.
pub trait Convert<Raw> {
    fn from_raw(raw: Raw) -> Self;
    fn to_raw(&self) -> Raw;
}

macro_rules! same_in_both {
    ($($type:ty),*) => {$(
        impl Convert<$type> for $type {
            fn from_raw(raw: $type) -> Self {
                raw
            }
            fn to_raw(&self) -> $type {
                *self
            }
        }
    )*};
}

same_in_both!(u64, f64);

/// A count that is too large saturates, since wrapping could make it a small and valid one.
macro_rules! counts {
    ($($raw:ty),*) => {$(
        impl Convert<$raw> for usize {
            fn from_raw(raw: $raw) -> Self {
                raw.max(0).try_into().unwrap_or(usize::MAX)
            }
            fn to_raw(&self) -> $raw {
                (*self).try_into().unwrap_or(<$raw>::MAX)
            }
        }
    )*};
}

counts!(i32, i64);

impl Convert<i32> for bool {
    fn from_raw(raw: i32) -> Self {
        raw != 0
    }
    fn to_raw(&self) -> i32 {
        (*self).into()
    }
}

/// A slice as C takes an optional array: NULL if it is empty.
pub fn optional_array<T>(values: &[T]) -> (*const T, i64) {
    match values {
        [] => (std::ptr::null(), 0),
        _ => (values.as_ptr(), values.len().to_raw()),
    }
}

pub fn optional_pointer<T>(value: Option<&T>) -> *const T {
    value.map_or(std::ptr::null(), |value| value)
}

/// Unless `length` is 0, `data` must have that many values for all of `'a`.
pub unsafe fn readable<'a, T>(data: *const T, length: i64) -> &'a [T] {
    match usize::from_raw(length) {
        0 => &[],
        // SAFETY: the caller's promise.
        length => unsafe { slice::from_raw_parts(data, length) },
    }
}

/// The same for an output. It is cleared, because a slice must not be uninitialised.
pub unsafe fn writable<'a, T: crate::Element>(data: *mut T, length: i64) -> &'a mut [T] {
    match usize::from_raw(length) {
        0 => &mut [],
        // SAFETY: the caller's promise.
        length => unsafe {
            data.write_bytes(0, length);
            slice::from_raw_parts_mut(data, length)
        },
    }
}

/// `raw` must end in NUL.
pub unsafe fn text(raw: *const c_char) -> String {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(raw) }
        .to_string_lossy()
        .into_owned()
}

/// An enum with the values of a C one. Unless it is `closed`, a later library may have more.
macro_rules! c_enum {
    (
        $(#[$meta:meta])* closed $name:ident
        { $($(#[$doc:meta])* $variant:ident = $value:ident,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$doc])* $variant = $crate::ffi::$value as isize,)*
        }
    };
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $value:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$doc])* $variant = $crate::ffi::$value as isize,)*
            /// A value from a later library than this crate knows. Calls refuse it.
            Unknown = -1,
        }

        impl $crate::convert::Convert<i32> for $name {
            fn from_raw(raw: i32) -> Self {
                match raw {
                    $($crate::ffi::$value => Self::$variant,)*
                    _ => Self::Unknown,
                }
            }
            fn to_raw(&self) -> i32 {
                *self as i32
            }
        }
    };
}

/// Displays an enum in the library's words.
macro_rules! c_display {
    ($name:ident, $words:ident) => {
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                // SAFETY: any value gives a static string.
                formatter.pad(&unsafe { $crate::convert::text($crate::ffi::$words(*self as i32)) })
            }
        }
    };
}

/// Options whose defaults come from the C `_init` call. Fields after `by_pointer` start at their
/// own defaults, and `raw_values` leaves their pointers NULL for the caller to set.
macro_rules! c_options {
    (
        $(#[$meta:meta])* $name:ident($raw:ident, $init:ident)
        { $($(#[$doc:meta])* $field:ident: $type:ty,)* }
        $(by_pointer { $($(#[$extra_doc:meta])* $extra:ident: $extra_type:ty,)* })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
            $($($(#[$extra_doc])* pub $extra: $extra_type,)*)?
        }

        impl $name {
            fn raw_defaults() -> $crate::ffi::$raw {
                let mut raw = Default::default();
                // SAFETY: the size is the struct's own.
                unsafe { $crate::ffi::$init(&mut raw, std::mem::size_of::<$crate::ffi::$raw>()) };
                raw
            }

            pub(crate) fn raw_values(&self) -> $crate::ffi::$raw {
                $crate::ffi::$raw {
                    $($field: $crate::convert::Convert::to_raw(&self.$field),)*
                    ..Self::raw_defaults()
                }
            }

            pub(crate) fn from_raw_values(raw: &$crate::ffi::$raw) -> Self {
                Self {
                    $($field: $crate::convert::Convert::from_raw(raw.$field),)*
                    $($($extra: Default::default(),)*)?
                }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::from_raw_values(&Self::raw_defaults())
            }
        }
    };
}

/// A struct that the library fills.
macro_rules! c_report {
    (
        $(#[$meta:meta])* $name:ident($raw:ident)
        { $($(#[$doc:meta])* $field:ident: $type:ty,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }

        impl $crate::convert::Report for $name {
            type Raw = $crate::ffi::$raw;

            fn from_raw(raw: &Self::Raw) -> Self {
                Self { $($field: $crate::convert::Convert::from_raw(raw.$field),)* }
            }
        }
    };
}

pub trait Report: Sized {
    type Raw: Default;

    fn from_raw(raw: &Self::Raw) -> Self;

    fn filled_by(fill: impl FnOnce(&mut Self::Raw) -> crate::Result<()>) -> crate::Result<Self> {
        let mut raw = Self::Raw::default();
        fill(&mut raw)?;
        Ok(Self::from_raw(&raw))
    }
}

pub(crate) use {c_display, c_enum, c_options, c_report};

#[test]
fn a_value_from_a_later_library_is_unknown() {
    use crate::{Stage, Status};
    assert_eq!(Status::from_raw(crate::ffi::SBDM_BAD_FILE), Status::BadFile);
    assert_eq!(Status::from_raw(1000), Status::Unknown);
    assert_eq!(Stage::from_raw(1000), Stage::Unknown);
}
