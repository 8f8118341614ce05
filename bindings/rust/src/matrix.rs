//! Views of slices as rows of points.

use crate::convert::{c_enum, Convert};
use crate::{ffi, Error, Result};
use std::fmt;
use std::marker::PhantomData;

mod sealed {
    pub trait Sealed {
        const TYPE: i32;
    }
}

/// `f32` or `f64`. One call may mix them.
pub trait Element: sealed::Sealed + Copy + Default {}

impl Element for f32 {}
impl sealed::Sealed for f32 {
    const TYPE: i32 = ffi::SBDM_FLOAT32;
}

impl Element for f64 {}
impl sealed::Sealed for f64 {
    const TYPE: i32 = ffi::SBDM_FLOAT64;
}

c_enum! {
    /// How a view lies in its slice. A point is a row either way.
    closed Order {
        /// Element (i, j) is at i·stride + j.
        RowMajor = SBDM_ROW_MAJOR,
        /// Element (i, j) is at i + j·stride.
        ColumnMajor = SBDM_COLUMN_MAJOR,
    }
}

pub fn check_length(name: &str, length: usize, rows: usize, columns: usize) -> Result<()> {
    if rows.checked_mul(columns) == Some(length) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "{name} has {length} values, which is not {rows} rows of {columns}"
    )))
}

fn check_stride(
    length: usize,
    rows: usize,
    columns: usize,
    order: Order,
    stride: usize,
) -> Result<()> {
    let (lines, width) = match order {
        Order::RowMajor => (rows, columns),
        Order::ColumnMajor => (columns, rows),
    };
    if stride < width {
        return Err(Error::invalid(format!(
            "a stride of {stride} is less than the {width} values that it spans"
        )));
    }
    let end = match lines {
        0 => Some(0),
        _ => (lines - 1)
            .checked_mul(stride)
            .and_then(|last| last.checked_add(width)),
    };
    match end {
        Some(end) if end <= length => Ok(()),
        _ => Err(Error::invalid(format!(
            "{rows} rows of {columns}, at a stride of {stride}, overrun {length} values"
        ))),
    }
}

/// A view as C takes it. The pointer is into `self`, and is NULL for `None`.
pub trait View {
    type Raw;
    fn raw(&self) -> *const Self::Raw;
}

impl<V: View> View for Option<V> {
    type Raw = V::Raw;
    fn raw(&self) -> *const V::Raw {
        self.as_ref().map_or(std::ptr::null(), V::raw)
    }
}

/// Rows that the library reads. A slice, array or `Vec` of `[T; N]` converts with `into`.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    raw: ffi::sbdm_input_t,
    values: PhantomData<&'a [f64]>,
}

// SAFETY: it is a shared slice of numbers.
unsafe impl Send for Matrix<'_> {}
// SAFETY: likewise.
unsafe impl Sync for Matrix<'_> {}

/// Rows that the library fills. The shape says how much is wanted.
///
/// An output cannot overlap an input:
///
/// ```compile_fail,E0502
/// let mut values = [0.0; 4];
/// let views = (sbdm::Matrix::vector(&values), sbdm::MatrixMut::vector(&mut values));
/// ```
pub struct MatrixMut<'a> {
    raw: ffi::sbdm_output_t,
    values: PhantomData<&'a mut [f64]>,
}

// SAFETY: it is an exclusive slice of numbers, and calls take it by value.
unsafe impl Send for MatrixMut<'_> {}

macro_rules! view {
    ($name:ident($raw:ident, $pointer:ident $(, $mut:tt)?)) => {
        impl<'a> $name<'a> {
            /// Contiguous rows. Fails unless there are exactly `rows × columns` values.
            pub fn new<T: Element>(values: &'a $($mut)? [T], rows: usize, columns: usize) -> Result<Self> {
                check_length("the slice", values.len(), rows, columns)?;
                Self::strided(values, rows, columns, Order::RowMajor, columns)
            }

            /// The same for contiguous columns.
            pub fn column_major<T: Element>(
                values: &'a $($mut)? [T],
                rows: usize,
                columns: usize,
            ) -> Result<Self> {
                check_length("the slice", values.len(), rows, columns)?;
                Self::strided(values, rows, columns, Order::ColumnMajor, rows)
            }

            /// A block that starts at the first value, with `stride` values from each row, or
            /// column, to the next. Fails unless it lies within the slice.
            pub fn strided<T: Element>(
                values: &'a $($mut)? [T],
                rows: usize,
                columns: usize,
                order: Order,
                stride: usize,
            ) -> Result<Self> {
                check_stride(values.len(), rows, columns, order, stride)?;
                let mut view = Self::contiguous(values.$pointer(), rows, columns);
                (view.raw.order, view.raw.stride) = (order as i32, stride.to_raw());
                Ok(view)
            }

            /// One column, which is how the library has a vector.
            pub fn vector<T: Element>(values: &'a $($mut)? [T]) -> Self {
                Self::contiguous(values.$pointer(), values.len(), 1)
            }

            /// The number of points.
            pub fn rows(&self) -> usize {
                usize::from_raw(self.raw.rows)
            }

            /// The width of a point.
            pub fn columns(&self) -> usize {
                usize::from_raw(self.raw.columns)
            }

            /// The caller sees to it that the rows are borrowed for `'a`.
            pub(crate) fn contiguous<T: Element>(data: *const T, rows: usize, columns: usize) -> Self {
                let raw = ffi::$raw {
                    data: data as _,
                    rows: rows.to_raw(),
                    columns: columns.to_raw(),
                    stride: columns.to_raw(),
                    r#type: T::TYPE,
                    order: ffi::SBDM_ROW_MAJOR,
                };
                Self { raw, values: PhantomData }
            }
        }

        impl<'a, T: Element, const N: usize> From<&'a $($mut)? [[T; N]]> for $name<'a> {
            fn from(rows: &'a $($mut)? [[T; N]]) -> Self {
                Self::contiguous(rows.$pointer().cast::<T>(), rows.len(), N)
            }
        }

        impl<'a, T: Element, const N: usize, const M: usize> From<&'a $($mut)? [[T; N]; M]>
            for $name<'a>
        {
            fn from(rows: &'a $($mut)? [[T; N]; M]) -> Self {
                Self::from(&$($mut)? rows[..])
            }
        }

        impl<'a, T: Element, const N: usize> From<&'a $($mut)? Vec<[T; N]>> for $name<'a> {
            fn from(rows: &'a $($mut)? Vec<[T; N]>) -> Self {
                Self::from(&$($mut)? rows[..])
            }
        }

        impl View for $name<'_> {
            type Raw = ffi::$raw;
            fn raw(&self) -> *const ffi::$raw {
                &self.raw
            }
        }

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                write!(formatter, "{}({} × {})", stringify!($name), self.rows(), self.columns())
            }
        }
    };
}

view!(Matrix(sbdm_input_t, as_ptr));
view!(MatrixMut(sbdm_output_t, as_mut_ptr, mut));
