//! A stand-in for a GPU: the system's C++ compiler builds the kernels, and the heap is its memory.
#![expect(unsafe_code, reason = "it loads and runs compiled C++")]

use std::{
    alloc::{self, Layout},
    process::Command,
    ptr, slice,
};

use half::{f16, slice::HalfFloatSliceExt};
use libloading::Library;

use super::{Address, Backend, Kernels, Product, Scale, WARPS_PER_BLOCK, lanes};
use crate::{
    error::{Error, Result},
    source::Source,
};

const MEMORY_BYTES: usize = 128 << 20;
const RESIDENT_WARPS: u32 = 3;
/// As a GPU's allocations have.
const ALIGNMENT: usize = 256;
/// An index out of bounds, a misaligned access or an overflow stops the process.
const COMPILER_FLAGS: &str = "-x c++ -std=c++17 -O2 -shared -fPIC -fno-strict-aliasing \
    -fsanitize=undefined -fsanitize-undefined-trap-on-error -Wall -Wno-parentheses";

pub struct Emulator;

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes, ALIGNMENT).expect("the size is within the emulated memory")
}

impl Backend for Emulator {
    fn name(&self) -> &str {
        "an emulated GPU"
    }

    fn scale(&self) -> Scale {
        Scale { slice_nodes: 1000, batch_size: 200 }
    }

    fn free_bytes(&self) -> Result<u64> {
        Ok(MEMORY_BYTES as u64)
    }

    fn compile(&self, source: &Source) -> Result<Box<dyn Kernels>> {
        let path = source.folder.path().join(libloading::library_filename("kernels"));
        let mut compiler = Command::new("c++");
        compiler.args(COMPILER_FLAGS.split(' ')).arg(&source.main).arg("-o").arg(&path);
        let output = compiler.output().map_err(|error| {
            Error::Compiler(format!("cannot run c++: {error}; install a C++ compiler"))
        })?;
        if !output.status.success() {
            return Err(Error::Compiler(String::from_utf8_lossy(&output.stderr).into()));
        }
        // SAFETY: it was built just now from our own source, which has no start-up code.
        let library = unsafe { Library::new(&path) };
        Ok(Box::new(library.map_err(|error| Error::Compiler(error.to_string()))?))
    }

    fn allocate(&self, bytes: usize) -> Result<Option<Address>> {
        // SAFETY: no buffer is empty.
        let address = (bytes <= MEMORY_BYTES).then(|| unsafe { alloc::alloc(layout(bytes)) });
        Ok(address.filter(|address| !address.is_null()).map(|address| address as Address))
    }

    fn free(&self, address: Address, bytes: usize) {
        // SAFETY: a buffer frees its own allocation once.
        unsafe { alloc::dealloc(address as _, layout(bytes)) }
    }

    fn clear(&self, address: Address, bytes: usize) -> Result<()> {
        // SAFETY: a buffer names only its own memory.
        unsafe { ptr::write_bytes(address as *mut u8, 0, bytes) };
        Ok(())
    }

    fn upload(&self, address: Address, bytes: &[u8]) -> Result<()> {
        // SAFETY: a buffer names only its own memory.
        unsafe { ptr::copy(bytes.as_ptr(), address as _, bytes.len()) };
        Ok(())
    }

    fn download(&self, address: Address, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: a buffer names only its own memory.
        unsafe { ptr::copy(address as _, bytes.as_mut_ptr(), bytes.len()) };
        Ok(())
    }

    fn multiply(&self, product: &Product) -> Result<()> {
        let [rows, columns, terms, count] =
            [product.rows, product.columns, product.terms, product.count].map(|n| n as usize);
        // SAFETY: the addresses are of matrices of those sizes.
        let [lefts, rights] =
            [(product.left, rows), (product.right, columns)].map(|(address, side)| unsafe {
                slice::from_raw_parts(address as *const f16, count * side * terms).to_f32_vec()
            });
        let mut results = vec![0.0; count * rows * columns];
        let factors = lefts.chunks(rows * terms).zip(rights.chunks(terms * columns));
        for (result, (left, right)) in results.chunks_mut(rows * columns).zip(factors) {
            add_product(product, result, left, right);
        }
        if product.result_is_half {
            let halves: Vec<_> = results.iter().map(|&sum| f16::from_f32(sum).to_bits()).collect();
            self.upload(product.result, bytemuck::cast_slice(&halves))
        } else {
            self.upload(product.result, bytemuck::cast_slice(&results))
        }
    }
}

fn add_product(product: &Product, result: &mut [f32], left: &[f32], right: &[f32]) {
    let [rows, columns, terms] = [product.rows, product.columns, product.terms].map(|n| n as usize);
    for (column, sums) in result.chunks_mut(rows).enumerate() {
        for (term, left) in left.chunks(rows).enumerate() {
            let place = match product.right_is_transposed {
                true => term * columns + column,
                false => column * terms + term,
            };
            let weight = product.factor * right[place];
            if weight != 0.0 {
                sums.iter_mut().zip(left).for_each(|(sum, left)| *sum += weight * left);
            }
        }
    }
}

impl Kernels for Library {
    fn resident_warps(&self, _: &str) -> Result<u32> {
        Ok(RESIDENT_WARPS)
    }

    fn launch(&self, kernel: &str, blocks: u32, job: &[u8]) -> Result<()> {
        // SAFETY: the macro KERNEL gives every kernel this signature.
        let function = unsafe { self.get::<lanes::Kernel>(kernel) };
        let function = function.map_err(|error| Error::Device(error.to_string()))?;
        lanes::run(*function, blocks * WARPS_PER_BLOCK, job)
            .map_err(|fault| Error::Device(format!("in the kernel {kernel}, {fault}")))
    }
}
