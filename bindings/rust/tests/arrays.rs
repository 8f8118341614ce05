//! Views of every layout, and the arrays that calls allocate.

mod support;

use sbdm::*;
use support::*;

/// The interpolant at time 0 is its source, so it copies one view to another.
fn copy<O: Output>(from: Matrix, to: O) -> Result<O::Filled> {
    interpolant(
        &mut context(),
        from,
        from,
        1.0,
        Matrix::vector(&[0.0]),
        &Default::default(),
        to,
        None,
    )
}

#[test]
fn every_layout_reads_the_same_rows() -> Result<()> {
    const GAP: f32 = f32::NAN;
    let rows = [[1.0f32, 2.0], [3.0, 4.0], [5.0, 6.0]];
    for view in [
        Matrix::from(&rows),
        Matrix::from(&rows[..]),
        Matrix::from(&rows.to_vec()),
        Matrix::column_major(&[1.0, 3.0, 5.0, 2.0, 4.0, 6.0], 3, 2)?,
        Matrix::strided(
            &[1.0, 2.0, GAP, 3.0, 4.0, GAP, 5.0, 6.0],
            3,
            2,
            Order::RowMajor,
            3,
        )?,
        Matrix::strided(
            &[1.0, 3.0, 5.0, GAP, 2.0, 4.0, 6.0],
            3,
            2,
            Order::ColumnMajor,
            4,
        )?,
    ] {
        assert_eq!(
            copy(view, New)?,
            Array::new(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 3, 2)?
        );
    }
    Ok(())
}

#[test]
fn a_strided_output_leaves_its_gaps() -> Result<()> {
    let (rows, mut values) = ([[1.0, 2.0], [3.0, 4.0]], [9.0f32; 5]);
    copy(
        (&rows).into(),
        MatrixMut::strided(&mut values, 2, 2, Order::RowMajor, 3)?,
    )?;
    assert_eq!(values, [1.0, 2.0, 9.0, 3.0, 4.0]);
    copy(
        (&rows).into(),
        MatrixMut::strided(&mut values, 2, 2, Order::ColumnMajor, 3)?,
    )?;
    assert_eq!(values, [1.0, 3.0, 9.0, 2.0, 4.0]);
    let mut copied = [[0.0; 2]; 2];
    copy((&rows).into(), MatrixMut::from(&mut copied))?;
    assert_eq!(copied, rows);
    Ok(())
}

#[test]
fn a_view_stays_within_its_slice() {
    let values = [0.0f32; 6];
    let huge = usize::MAX / 2 + 1;
    for (view, words) in [
        (Matrix::new(&values, 2, 4), "6 values"),
        // The product wraps to 6.
        (Matrix::new(&values, huge + 3, 2), "6 values"),
        (Matrix::column_major(&values, 2, 2), "6 values"),
        (
            Matrix::strided(&values, 2, 3, Order::RowMajor, 2),
            "stride of 2",
        ),
        (
            Matrix::strided(&values, 3, 2, Order::ColumnMajor, 2),
            "stride of 2",
        ),
        (
            Matrix::strided(&values, 2, 3, Order::RowMajor, 4),
            "overrun",
        ),
        (
            Matrix::strided(&values, 3, 2, Order::ColumnMajor, 4),
            "overrun",
        ),
        // The last row's start wraps to 0.
        (
            Matrix::strided(&values, 3, 1, Order::RowMajor, huge),
            "overrun",
        ),
    ] {
        assert_fails(view, Status::InvalidArgument, words);
    }
}

#[test]
fn an_array_goes_by_rows() -> Result<()> {
    let mut array = Array::new(vec![1.0, 2.0, 3.0, 4.0], 2, 2)?;
    array[1][0] = 7.0;
    assert!(array.iter().eq([[1.0, 2.0], [7.0, 4.0]]));
    assert_fails(
        Array::new(vec![1.0], 2, 2),
        Status::InvalidArgument,
        "1 values",
    );
    assert_fails(
        Array::<f64>::zeros(usize::MAX, 2),
        Status::OutOfMemory,
        "no room",
    );
    Ok(())
}
