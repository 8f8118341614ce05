//! Rows that own their values.

use crate::matrix::check_length;
use crate::{Element, Error, Matrix, MatrixMut, Result, Status};
use std::ops::{Index, IndexMut};

/// Default values for `rows × columns` places, or an error where `vec!` would end the process.
pub fn buffer<T: Clone + Default>(rows: usize, columns: usize) -> Result<Vec<T>> {
    let (mut values, length) = (Vec::new(), rows.saturating_mul(columns));
    values.try_reserve_exact(length).map_err(|_| {
        Error::new(
            Status::OutOfMemory,
            format!("no room for {rows} rows of {columns}"),
        )
    })?;
    values.resize(length, T::default());
    Ok(values)
}

/// Contiguous rows, as a call allocates them. `array[i]` is a row, and `array[i][j]` a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Array<T = f64> {
    values: Vec<T>,
    rows: usize,
    columns: usize,
}

impl<T> Array<T> {
    /// Fails unless there are exactly `rows × columns` values.
    pub fn new(values: Vec<T>, rows: usize, columns: usize) -> Result<Self> {
        check_length("the vector", values.len(), rows, columns)?;
        Ok(Self {
            values,
            rows,
            columns,
        })
    }

    /// The number of points.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width of a point.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Each row in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        (0..self.rows).map(|row| &self[row])
    }

    /// All the values, row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The same, without a copy.
    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    fn span(&self, row: usize) -> std::ops::Range<usize> {
        assert!(row < self.rows, "no row {row} among {}", self.rows);
        row * self.columns..(row + 1) * self.columns
    }
}

impl<T: Element> Array<T> {
    /// Fails if there is no memory for it.
    pub fn zeros(rows: usize, columns: usize) -> Result<Self> {
        Self::new(buffer(rows, columns)?, rows, columns)
    }

    /// As an input.
    pub fn view(&self) -> Matrix<'_> {
        Matrix::contiguous(self.values.as_ptr(), self.rows, self.columns)
    }

    /// As an output.
    pub fn view_mut(&mut self) -> MatrixMut<'_> {
        MatrixMut::contiguous(self.values.as_mut_ptr(), self.rows, self.columns)
    }
}

impl<T> Index<usize> for Array<T> {
    type Output = [T];

    fn index(&self, row: usize) -> &[T] {
        &self.values[self.span(row)]
    }
}

impl<T> IndexMut<usize> for Array<T> {
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        let span = self.span(row);
        &mut self.values[span]
    }
}
