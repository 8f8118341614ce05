//! Where a call's result goes: into the caller's view, or into a new array.

use crate::{Array, MatrixMut, Result};

/// The place for a result. A [`MatrixMut`] always serves, and the call then returns `()`. Otherwise
/// the call returns a new [`Array`], and takes the part of its shape that it cannot know:
///
/// | Bound | The call knows | Pass |
/// | --- | --- | --- |
/// | `Output` | the whole shape | [`New`] |
/// | `Output<AnyRows>` | the width | the number of rows |
/// | `Output<AnyShape>` | neither | `(rows, columns)` |
///
/// A new array holds `f64`. For `f32`, or where a call takes an `Option<MatrixMut>`, pass a view,
/// such as [`Array::view_mut`] of [`Array::zeros`].
pub trait Output<Known = (usize, usize)> {
    /// What the call returns.
    type Filled;

    #[doc(hidden)]
    fn fill(
        self,
        known: Known,
        write: impl FnOnce(MatrixMut) -> Result<()>,
    ) -> Result<Self::Filled>;
}

/// As an [`Output`], asks for a new array of the shape that the call has.
#[derive(Clone, Copy, Debug)]
pub struct New;

/// Marks an [`Output`] whose number of rows is the caller's choice.
#[derive(Clone, Copy, Debug)]
pub struct AnyRows {
    pub(crate) columns: usize,
}

/// Marks an [`Output`] whose whole shape is the caller's choice.
#[derive(Clone, Copy, Debug)]
pub struct AnyShape;

impl<Known> Output<Known> for MatrixMut<'_> {
    type Filled = ();

    fn fill(self, _: Known, write: impl FnOnce(MatrixMut) -> Result<()>) -> Result<()> {
        write(self)
    }
}

impl Output for New {
    type Filled = Array;

    fn fill(
        self,
        (rows, columns): (usize, usize),
        write: impl FnOnce(MatrixMut) -> Result<()>,
    ) -> Result<Array> {
        let mut array = Array::zeros(rows, columns)?;
        write(array.view_mut())?;
        Ok(array)
    }
}

impl Output<AnyRows> for usize {
    type Filled = Array;

    fn fill(self, known: AnyRows, write: impl FnOnce(MatrixMut) -> Result<()>) -> Result<Array> {
        New.fill((self, known.columns), write)
    }
}

impl Output<AnyShape> for (usize, usize) {
    type Filled = Array;

    fn fill(self, _: AnyShape, write: impl FnOnce(MatrixMut) -> Result<()>) -> Result<Array> {
        New.fill(self, write)
    }
}
