"""Leave out the columns of a sparse matrix that no training row uses.

A HashingVectorizer makes a million columns, and a set of texts fills few of them. The
others would cost memory, and would hide that a new text has no known word.
"""

import numpy as np

from sknlpsim._core.arrays import IntArray, Matrix, Sparse


def used_columns(X: Sparse) -> IntArray:
    """Find the columns of a CSR matrix that hold a value other than 0."""
    columns = np.unique(X.indices[X.data != 0])
    # A matrix of zeros keeps one column, since the solvers need something to work on.
    return columns if len(columns) else np.arange(1)


def select_columns(X: Matrix, columns: IntArray | None) -> Matrix:
    """Keep the given columns; None stands for all of them."""
    return X if columns is None or len(columns) == X.shape[1] else X[:, columns]
