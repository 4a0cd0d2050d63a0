//! A device: memory, kernels and matrix products, on a GPU or in emulation.
//!
//! A kernel is trusted as far as the Rust beside it. It reads and writes through the addresses in
//! its job, which must be of live buffers of the sizes that it expects. None of this is public.

mod cuda;
mod emulator;
mod lanes;
pub mod nvrtc;

use std::{marker::PhantomData, rc::Rc};

use bytemuck::Pod;

use crate::{
    error::{Error, Result},
    source::Source,
};

pub const WARPS_PER_BLOCK: u32 = 4;

/// A place in a device's memory.
pub type Address = u64;

/// How much work suits a device.
#[derive(Clone, Copy)]
pub struct Scale {
    /// Nodes that each warp searches in one launch, at the least.
    pub slice_nodes: u32,
    /// Positions in a step of training.
    pub batch_size: u32,
}

/// `result = factor × left × right`, as BLAS has it: by columns, and with no gaps between them.
/// There are `count` of each matrix, one after another. The factors are halves, and the sums are made in single precision.
pub struct Product {
    pub left: Address,
    pub right: Address,
    pub right_is_transposed: bool,
    pub result: Address,
    pub result_is_half: bool,
    pub rows: u32,
    pub columns: u32,
    pub terms: u32,
    pub count: u32,
    pub factor: f32,
}

/// Work is done in the order of these calls. A download waits for all before it.
trait Backend {
    fn name(&self) -> &str;
    fn scale(&self) -> Scale;
    fn free_bytes(&self) -> Result<u64>;
    fn compile(&self, source: &Source) -> Result<Box<dyn Kernels>>;
    /// `None` if there is no room.
    fn allocate(&self, bytes: usize) -> Result<Option<Address>>;
    fn free(&self, address: Address, bytes: usize);
    fn clear(&self, address: Address, bytes: usize) -> Result<()>;
    fn upload(&self, address: Address, bytes: &[u8]) -> Result<()>;
    fn download(&self, address: Address, bytes: &mut [u8]) -> Result<()>;
    fn multiply(&self, product: &Product) -> Result<()>;
}

trait Kernels {
    fn resident_warps(&self, kernel: &str) -> Result<u32>;
    fn launch(&self, kernel: &str, blocks: u32, job: &[u8]) -> Result<()>;
}

/// A GPU, or a stand-in for one. It serves the thread that opened it.
#[derive(Clone)]
pub struct Device(Rc<dyn Backend>);

impl Device {
    /// The first GPU that `CUDA_VISIBLE_DEVICES` allows.
    pub fn cuda() -> Result<Self> {
        Ok(Self(Rc::new(cuda::Cuda::open()?)))
    }

    /// The same kernels on one core, for tests. It needs a C++ compiler, and is very slow.
    pub fn emulated() -> Self {
        Self(Rc::new(emulator::Emulator))
    }

    /// What it is called.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    pub(crate) fn scale(&self) -> Scale {
        self.0.scale()
    }

    pub(crate) fn free_bytes(&self) -> Result<u64> {
        self.0.free_bytes()
    }

    pub(crate) fn compile(&self, source: &Source) -> Result<Program> {
        Ok(Program { kernels: self.0.compile(source)?.into(), device: self.clone() })
    }

    pub(crate) fn multiply(&self, product: &Product) -> Result<()> {
        self.0.multiply(product)
    }

    /// `purpose` names it if there is no room.
    pub(crate) fn zeros<T: Pod>(&self, length: usize, purpose: &'static str) -> Result<Buffer<T>> {
        let bytes = Buffer::<T>::bytes_for(length);
        let Some(address) = self.0.allocate(bytes)? else {
            return Err(Error::Memory { purpose, needed: bytes as u64, free: self.free_bytes()? });
        };
        let buffer = Buffer { device: self.clone(), address, length, element: PhantomData };
        buffer.clear()?;
        Ok(buffer)
    }

    pub(crate) fn copy_of<T: Pod>(&self, items: &[T], purpose: &'static str) -> Result<Buffer<T>> {
        let buffer = self.zeros(items.len(), purpose)?;
        buffer.write(0, items)?;
        Ok(buffer)
    }
}

/// Compiled kernels.
#[derive(Clone)]
pub struct Program {
    kernels: Rc<dyn Kernels>,
    pub device: Device,
}

impl Program {
    /// How many warps of that kernel the device runs at once.
    pub fn resident_warps(&self, kernel: &str) -> Result<u32> {
        self.kernels.resident_warps(kernel)
    }

    /// Starts at least that many warps.
    pub fn launch(&self, kernel: &str, warps: u32, job: &impl Pod) -> Result<()> {
        self.kernels.launch(kernel, warps.div_ceil(WARPS_PER_BLOCK), bytemuck::bytes_of(job))
    }
}

/// An array in a device's memory.
pub struct Buffer<T> {
    device: Device,
    address: Address,
    length: usize,
    element: PhantomData<T>,
}

impl<T> Buffer<T> {
    fn bytes_for(length: usize) -> usize {
        length.saturating_mul(size_of::<T>()).max(1)
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn address(&self) -> Address {
        self.address
    }

    /// The address of `count` elements, which must lie within it.
    pub fn part(&self, first: usize, count: usize) -> Address {
        assert!(first + count <= self.length);
        self.address + (first * size_of::<T>()) as Address
    }
}

impl<T: Pod> Buffer<T> {
    pub fn clear(&self) -> Result<()> {
        self.device.0.clear(self.address, Self::bytes_for(self.length))
    }

    pub fn write(&self, first: usize, items: &[T]) -> Result<()> {
        self.device.0.upload(self.part(first, items.len()), bytemuck::cast_slice(items))
    }

    pub fn read_into(&self, first: usize, items: &mut [T]) -> Result<()> {
        self.device.0.download(self.part(first, items.len()), bytemuck::cast_slice_mut(items))
    }

    pub fn read(&self, first: usize, count: usize) -> Result<Vec<T>> {
        let mut items = bytemuck::zeroed_vec(count);
        self.read_into(first, &mut items)?;
        Ok(items)
    }

    pub fn read_all(&self) -> Result<Vec<T>> {
        self.read(0, self.length)
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        self.device.0.free(self.address, Self::bytes_for(self.length));
    }
}
