//! Views of slices as rows of points.

use crate::convert::Convert;
use crate::{ffi, Error, Result, Status};
use std::marker::PhantomData;

mod sealed {
    pub trait Sealed {
        const TYPE: i32;
    }
}

/// `f32` or `f64`. One call may mix them.
pub trait Element: sealed::Sealed {}

impl Element for f32 {}
impl sealed::Sealed for f32 {
    const TYPE: i32 = ffi::SBDM_FLOAT32;
}

impl Element for f64 {}
impl sealed::Sealed for f64 {
    const TYPE: i32 = ffi::SBDM_FLOAT64;
}

fn check_length(length: usize, rows: usize, columns: usize) -> Result<()> {
    if rows.checked_mul(columns) == Some(length) {
        return Ok(());
    }
    let message = format!("a slice of {length} values is not {rows} rows of {columns}");
    Err(Error::new(Status::InvalidArgument, message))
}

/// Contiguous rows that the library reads.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    raw: ffi::sbdm_input_t,
    values: PhantomData<&'a [f64]>,
}

// SAFETY: it is a shared slice of numbers.
unsafe impl Send for Matrix<'_> {}
// SAFETY: likewise.
unsafe impl Sync for Matrix<'_> {}

impl<'a> Matrix<'a> {
    /// Fails unless there are exactly `rows × columns` values.
    pub fn new<T: Element>(values: &'a [T], rows: usize, columns: usize) -> Result<Self> {
        check_length(values.len(), rows, columns)?;
        Ok(Self::shaped(values, rows, columns))
    }

    /// One column, which is how the library takes a vector.
    pub fn vector<T: Element>(values: &'a [T]) -> Self {
        Self::shaped(values, values.len(), 1)
    }

    fn shaped<T: Element>(values: &'a [T], rows: usize, columns: usize) -> Self {
        let raw = ffi::sbdm_input_t {
            data: values.as_ptr().cast(),
            rows: rows.to_raw(),
            columns: columns.to_raw(),
            stride: columns.to_raw(),
            r#type: T::TYPE,
            order: ffi::SBDM_ROW_MAJOR,
        };
        Self {
            raw,
            values: PhantomData,
        }
    }

    pub(crate) fn raw(&self) -> &ffi::sbdm_input_t {
        &self.raw
    }
}

/// Contiguous rows that the library fills. The shape says how much is wanted.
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

impl<'a> MatrixMut<'a> {
    /// Fails unless there are exactly `rows × columns` values.
    pub fn new<T: Element>(values: &'a mut [T], rows: usize, columns: usize) -> Result<Self> {
        check_length(values.len(), rows, columns)?;
        Ok(Self::shaped(values, rows, columns))
    }

    /// One column, which is how the library writes a vector.
    pub fn vector<T: Element>(values: &'a mut [T]) -> Self {
        let rows = values.len();
        Self::shaped(values, rows, 1)
    }

    fn shaped<T: Element>(values: &'a mut [T], rows: usize, columns: usize) -> Self {
        let raw = ffi::sbdm_output_t {
            data: values.as_mut_ptr().cast(),
            rows: rows.to_raw(),
            columns: columns.to_raw(),
            stride: columns.to_raw(),
            r#type: T::TYPE,
            order: ffi::SBDM_ROW_MAJOR,
        };
        Self {
            raw,
            values: PhantomData,
        }
    }

    pub(crate) fn raw(&self) -> &ffi::sbdm_output_t {
        &self.raw
    }
}

pub fn optional_input<'a>(view: &'a Option<Matrix>) -> Option<&'a ffi::sbdm_input_t> {
    view.as_ref().map(Matrix::raw)
}

pub fn optional_output<'a>(view: &'a Option<MatrixMut>) -> Option<&'a ffi::sbdm_output_t> {
    view.as_ref().map(MatrixMut::raw)
}
