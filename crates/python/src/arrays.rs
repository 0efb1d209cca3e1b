//! Arrays, as the bytes that NumPy gives and takes.

use bytemuck::Pod;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

/// It becomes a `bytearray`, so that the array over it can be written.
pub struct Array<T>(pub Vec<T>);

impl<'py, T: Pod> IntoPyObject<'py> for Array<T> {
    type Target = PyByteArray;
    type Output = Bound<'py, PyByteArray>;
    type Error = std::convert::Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Self::Error> {
        Ok(PyByteArray::new(py, bytemuck::cast_slice(&self.0)))
    }
}

/// The numbers in the bytes of an array, however those are aligned.
pub fn numbers<T: Pod>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}
