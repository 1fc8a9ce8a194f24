//! The linear algebra that the Gaussian process needs. The order of operations is fixed, so every machine
//! gets the same bits.

/// A list of rows.
pub type Matrix = Vec<Vec<f64>>;

/// The dot product. If one vector is longer, its extra entries are ignored.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    // The processor can compute 4 independent sums in parallel.
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..4 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

pub fn multiply(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// The inverse of a symmetric positive definite matrix A, by the Cholesky decomposition A = L Lᵀ. Only the
/// lower triangle of A is read.
pub fn inverse(matrix: &Matrix) -> Matrix {
    let size = matrix.len();
    let mut lower: Matrix = Vec::with_capacity(size);
    for (index, matrix_row) in matrix.iter().enumerate() {
        let mut row = Vec::with_capacity(index + 1);
        for (column, earlier_row) in lower.iter().enumerate() {
            row.push((matrix_row[column] - dot(&row, earlier_row)) / earlier_row[column]);
        }
        row.push((matrix_row[index] - dot(&row, &row)).max(f64::EPSILON).sqrt());
        lower.push(row);
    }

    // The columns of L⁻¹, each from the diagonal down, by forward substitution.
    let column = |first: usize| {
        let mut column = vec![1.0 / lower[first][first]];
        for (index, row) in lower.iter().enumerate().skip(first + 1) {
            column.push(-dot(&row[first..], &column) / row[index]);
        }
        column
    };
    let columns: Matrix = (0..size).map(column).collect();

    // A⁻¹ = L⁻ᵀ L⁻¹.
    let mut inverse = vec![vec![0.0; size]; size];
    for (a, b) in (0..size).flat_map(|a| (0..=a).map(move |b| (a, b))) {
        inverse[a][b] = dot(&columns[a], &columns[b][a - b..]);
        inverse[b][a] = inverse[a][b];
    }
    inverse
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_times_its_inverse_is_the_identity() {
        let row = |a: i32| (0..11).map(|b| 1.0 / f64::from(1 + (a - b) * (a - b))).collect();
        let matrix: Matrix = (0..11).map(row).collect();
        for (index, column) in inverse(&matrix).iter().enumerate() {
            for (row, product) in multiply(&matrix, column).into_iter().enumerate() {
                assert!((product - f64::from(row == index)).abs() < 1e-9, "{row}, {index}: {product}");
            }
        }
    }
}
