//! The little linear algebra that the model needs, in an order of operations that is the same on every machine.

pub type Matrix = Vec<Vec<f64>>;

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    // Four sums side by side, which the processor can add at once.
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

pub fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Of a symmetric, positive definite matrix, by Cholesky's method. Only its lower triangle is read.
pub fn inverse(matrix: &Matrix) -> Matrix {
    let size = matrix.len();
    let mut root: Matrix = Vec::with_capacity(size);
    for (place, given) in matrix.iter().enumerate() {
        let mut row = Vec::with_capacity(place + 1);
        for (column, above) in root.iter().enumerate() {
            row.push((given[column] - dot(&row, above)) / above[column]);
        }
        row.push((given[place] - dot(&row, &row)).max(f64::EPSILON).sqrt());
        root.push(row);
    }

    // The columns of the root's inverse, each from the diagonal down.
    let column = |first: usize| {
        let mut column = vec![1.0 / root[first][first]];
        for (place, row) in root.iter().enumerate().skip(first + 1) {
            column.push(-dot(&row[first..], &column) / row[place]);
        }
        column
    };
    let columns: Matrix = (0..size).map(column).collect();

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
    fn a_matrix_times_its_inverse_is_one() {
        let row = |a: i32| (0..11).map(|b| 1.0 / f64::from(1 + (a - b) * (a - b))).collect();
        let matrix: Matrix = (0..11).map(row).collect();
        for (place, column) in inverse(&matrix).iter().enumerate() {
            for (row, product) in times(&matrix, column).into_iter().enumerate() {
                assert!((product - f64::from(row == place)).abs() < 1e-9, "{row}, {place}: {product}");
            }
        }
    }
}
