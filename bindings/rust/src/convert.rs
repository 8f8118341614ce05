//! Conversions between Rust values and C fields, and the macros that apply them to whole types.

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
                raw.try_into().expect("libsbdm gave a negative count")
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

/// An enum with the values of a C one.
macro_rules! c_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $value:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$doc])* $variant = $value,)*
        }

        impl $crate::convert::Convert<i32> for $name {
            fn from_raw(raw: i32) -> Self {
                match raw {
                    $($value => Self::$variant,)*
                    _ => panic!("libsbdm gave the unknown {} {raw}", stringify!($name)),
                }
            }
            fn to_raw(&self) -> i32 {
                *self as i32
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
        }

        impl Default for $name {
            fn default() -> Self {
                let raw = Self::raw_defaults();
                Self {
                    $($field: $crate::convert::Convert::from_raw(raw.$field),)*
                    $($($extra: Default::default(),)*)?
                }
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

            fn blank() -> Self::Raw {
                Self::Raw { size: std::mem::size_of::<Self::Raw>(), ..Default::default() }
            }
            fn from_raw(raw: &Self::Raw) -> Self {
                Self { $($field: $crate::convert::Convert::from_raw(raw.$field),)* }
            }
        }
    };
}

pub trait Report: Sized {
    type Raw;

    /// Has only its `size` set.
    fn blank() -> Self::Raw;
    fn from_raw(raw: &Self::Raw) -> Self;

    fn filled_by(fill: impl FnOnce(&mut Self::Raw) -> crate::Result<()>) -> crate::Result<Self> {
        let mut raw = Self::blank();
        fill(&mut raw)?;
        Ok(Self::from_raw(&raw))
    }
}

pub(crate) use {c_enum, c_options, c_report};
