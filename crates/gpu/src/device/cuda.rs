//! A real GPU, through the driver and cuBLAS. All work goes to the default stream.
#![expect(unsafe_code, reason = "CUDA is a C library")]

use std::{cell::OnceCell, ffi::CString, ptr};

use cudarc::{
    cublas::{
        self,
        sys::{cublasComputeType_t, cublasGemmAlgo_t, cublasOperation_t, cudaDataType},
    },
    driver::{
        DriverError, result as driver,
        sys::{self, CUdevice_attribute as Attribute, CUresult},
    },
};

use super::{Address, Backend, Kernels, Product, Scale, WARPS_PER_BLOCK, nvrtc};
use crate::{
    error::{Error, Result},
    source::Source,
};

const OLDEST_CUDA: i32 = 12;
const OLDEST_CAPABILITY: i32 = 8;
/// About a tenth of a second, far below the limit that a desktop sets on a kernel.
const SLICE_NODES: u32 = 32_768;
const BATCH_SIZE: u32 = 32_768;

fn failure(error: DriverError) -> Error {
    match error.0 {
        CUresult::CUDA_ERROR_NO_DEVICE => Error::NoGpu,
        CUresult::CUDA_ERROR_STUB_LIBRARY => Error::NoDriver,
        CUresult::CUDA_ERROR_SYSTEM_DRIVER_MISMATCH => {
            Error::Device("the driver was updated while it ran; restart the machine".into())
        }
        code => Error::Device(format!("{code:?}")),
    }
}

/// Its context is current on the thread that opened it, and lasts as long as the process.
pub struct Cuda {
    name: String,
    /// Such as 90, for compute capability 9.0.
    architecture: i32,
    multiprocessors: u32,
    /// Opened when it is first needed, since games need no cuBLAS.
    blas: OnceCell<cublas::sys::cublasHandle_t>,
}

impl Cuda {
    pub fn open() -> Result<Self> {
        let supported = driver_version()?;
        let require = |needed| match needed > supported {
            true => Err(Error::OldDriver { supported, needed }),
            false => Ok(()),
        };
        require(OLDEST_CUDA)?;
        driver::init().map_err(failure)?;
        let device = driver::device::get(0).map_err(failure)?;
        let name = driver::device::get_name(device).map_err(failure)?;
        // SAFETY: the driver has just named this device.
        let ask = |what| unsafe { driver::device::get_attribute(device, what) }.map_err(failure);
        let major = ask(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor = ask(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        if major < OLDEST_CAPABILITY {
            return Err(Error::OldGpu { name, major, minor });
        }
        require(nvrtc::version()?)?;
        // SAFETY: the same device, and the context that the driver gives for it.
        unsafe {
            driver::primary_ctx::retain(device)
                .and_then(|context| driver::ctx::set_current(context))
        }
        .map_err(failure)?;
        let multiprocessors = ask(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as u32;
        Ok(Self { name, architecture: 10 * major + minor, multiprocessors, blas: OnceCell::new() })
    }

    fn blas(&self) -> Result<cublas::sys::cublasHandle_t> {
        if let Some(&handle) = self.blas.get() {
            return Ok(handle);
        }
        // SAFETY: loading NVIDIA's library runs only its own start-up code.
        if !unsafe { cublas::sys::is_culib_present() } {
            return Err(Error::NoLibrary("cuBLAS"));
        }
        let handle = cublas::result::create_handle().map_err(blas_failure)?;
        Ok(*self.blas.get_or_init(|| handle))
    }
}

fn blas_failure(error: cublas::result::CublasError) -> Error {
    Error::Device(format!("{:?}", error.0))
}

/// The latest major version of CUDA that the driver supports.
fn driver_version() -> Result<i32> {
    let mut version = 0;
    // SAFETY: loading NVIDIA's library runs only its own start-up code, and the call writes one int.
    unsafe {
        if !sys::is_culib_present() {
            return Err(Error::NoDriver);
        }
        sys::cuDriverGetVersion(&raw mut version).result().map_err(failure)?;
    }
    Ok(version / 1000)
}

impl Backend for Cuda {
    fn name(&self) -> &str {
        &self.name
    }

    fn scale(&self) -> Scale {
        Scale { slice_nodes: SLICE_NODES, batch_size: BATCH_SIZE }
    }

    fn free_bytes(&self) -> Result<u64> {
        Ok(driver::mem_get_info().map_err(failure)?.0 as u64)
    }

    fn compile(&self, source: &Source) -> Result<Box<dyn Kernels>> {
        let binary = nvrtc::compile(source, self.architecture)?.binary;
        // SAFETY: it is a whole binary, fresh from the compiler.
        let module = unsafe { driver::module::load_data(binary.as_ptr().cast()) };
        Ok(Box::new(Module {
            handle: module.map_err(failure)?,
            multiprocessors: self.multiprocessors,
        }))
    }

    fn allocate(&self, bytes: usize) -> Result<Option<Address>> {
        // SAFETY: the caller clears the memory before it is read.
        match unsafe { driver::malloc_sync(bytes) } {
            Err(DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY)) => Ok(None),
            address => address.map(Some).map_err(failure),
        }
    }

    fn free(&self, address: Address, _: usize) {
        let _ = driver::ctx::synchronize();
        // SAFETY: a buffer frees its own allocation once, and no kernel is using it now.
        let _ = unsafe { driver::free_sync(address) };
    }

    fn clear(&self, address: Address, bytes: usize) -> Result<()> {
        // SAFETY: a buffer names only its own memory.
        unsafe { driver::memset_d8_async(address, 0, bytes, ptr::null_mut()) }.map_err(failure)
    }

    fn upload(&self, address: Address, bytes: &[u8]) -> Result<()> {
        // SAFETY: a buffer names only its own memory.
        unsafe { driver::memcpy_htod_sync(address, bytes) }.map_err(failure)
    }

    fn download(&self, address: Address, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: a buffer names only its own memory.
        unsafe { driver::memcpy_dtoh_sync(bytes, address) }.map_err(failure)
    }

    fn multiply(&self, product: &Product) -> Result<()> {
        use {cublasOperation_t::*, cudaDataType::*};
        let [rows, columns, terms] =
            [product.rows, product.columns, product.terms].map(|n| n as i32);
        let (right_operation, right_rows) =
            if product.right_is_transposed { (CUBLAS_OP_T, columns) } else { (CUBLAS_OP_N, terms) };
        let (handle, keep_of_result) = (self.blas()?, 0f32);
        // SAFETY: the addresses are of matrices of those sizes, and the two factors are read
        // before the call returns.
        unsafe {
            cublas::result::gemm_strided_batched_ex(
                handle,
                CUBLAS_OP_N,
                right_operation,
                rows,
                columns,
                terms,
                (&raw const product.factor).cast(),
                product.left as _,
                CUDA_R_16F,
                rows,
                i64::from(rows) * i64::from(terms),
                product.right as _,
                CUDA_R_16F,
                right_rows,
                i64::from(terms) * i64::from(columns),
                (&raw const keep_of_result).cast(),
                product.result as _,
                if product.result_is_half { CUDA_R_16F } else { CUDA_R_32F },
                rows,
                i64::from(rows) * i64::from(columns),
                product.count as i32,
                cublasComputeType_t::CUBLAS_COMPUTE_32F,
                cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT,
            )
        }
        .map_err(blas_failure)
    }
}

impl Drop for Cuda {
    fn drop(&mut self) {
        // SAFETY: nothing else has the handle.
        let _ = self.blas.take().map(|handle| unsafe { cublas::result::destroy_handle(handle) });
    }
}

struct Module {
    handle: sys::CUmodule,
    multiprocessors: u32,
}

impl Module {
    fn function(&self, kernel: &str) -> Result<sys::CUfunction> {
        let name = CString::new(kernel).expect("a kernel's name has no zero");
        // SAFETY: the module is loaded.
        unsafe { driver::module::get_function(self.handle, name) }.map_err(failure)
    }
}

impl Kernels for Module {
    fn resident_warps(&self, kernel: &str) -> Result<u32> {
        let (function, threads) = (self.function(kernel)?, 32 * WARPS_PER_BLOCK as i32);
        // SAFETY: the function is of a loaded module.
        let blocks =
            unsafe { driver::occupancy::max_active_block_per_multiprocessor(function, threads, 0) };
        Ok(blocks.map_err(failure)? as u32 * WARPS_PER_BLOCK * self.multiprocessors)
    }

    fn launch(&self, kernel: &str, blocks: u32, job: &[u8]) -> Result<()> {
        let function = self.function(kernel)?;
        let (grid, block) = ((blocks, 1, 1), (32 * WARPS_PER_BLOCK, 1, 1));
        let arguments = &mut [job.as_ptr().cast_mut().cast()];
        // SAFETY: each kernel takes one struct, which the driver copies.
        unsafe { driver::launch_kernel(function, grid, block, 0, ptr::null_mut(), arguments) }
            .map_err(failure)
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        let _ = driver::ctx::synchronize();
        // SAFETY: none of its kernels is running now.
        let _ = unsafe { driver::module::unload(self.handle) };
    }
}
