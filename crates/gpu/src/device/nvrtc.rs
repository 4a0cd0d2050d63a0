//! NVIDIA's run-time compiler, which needs no GPU.
#![expect(unsafe_code, reason = "NVRTC is a C library")]

use std::ffi::CString;

use cudarc::nvrtc::{
    result::{self as nvrtc, NvrtcError},
    sys,
};
use gerenuk_files::InFile;

use crate::{
    error::{Error, Result},
    source::Source,
};

pub struct Compiled {
    /// Machine code, since a driver cannot assemble the output of a later compiler than its own.
    pub binary: Vec<u8>,
    /// Warnings, and each kernel's use of registers.
    pub log: String,
}

fn failure(error: NvrtcError) -> Error {
    Error::Compiler(format!("{:?}", error.0))
}

/// The major version of CUDA that it belongs to.
pub fn version() -> Result<i32> {
    let (mut major, mut minor) = (0, 0);
    // SAFETY: loading NVIDIA's library runs only its own start-up code, and the call writes two ints.
    unsafe {
        if !sys::is_culib_present() {
            return Err(Error::NoLibrary("NVRTC"));
        }
        sys::nvrtcVersion(&raw mut major, &raw mut minor).result().map_err(failure)?;
    }
    Ok(major)
}

pub fn compile(source: &Source, architecture: i32) -> Result<Compiled> {
    version()?;
    let text = CString::new(std::fs::read(&source.main).in_file(&source.main)?);
    let text = text.in_file(&source.main)?;
    let options = [
        format!("--gpu-architecture=sm_{architecture}"),
        format!("--include-path={}", source.folder.path().display()),
        "--std=c++17".into(),
        "--use_fast_math".into(),
        "--generate-line-info".into(),
        "--ptxas-options=-v".into(),
    ];
    let program = nvrtc::create_program(&text, Some(c"main.cu")).map_err(failure)?;
    // SAFETY: the program lives until the last call, and the binary gets the room that it asks for.
    let (outcome, mut compiled) = unsafe {
        let (mut size, mut binary) = (0, Vec::<u8>::new());
        let outcome = nvrtc::compile_program(program, &options)
            .and_then(|()| sys::nvrtcGetCUBINSize(program, &raw mut size).result())
            .and_then(|()| {
                binary.resize(size, 0);
                sys::nvrtcGetCUBIN(program, binary.as_mut_ptr().cast()).result()
            });
        let log = nvrtc::get_program_log(program).unwrap_or_default();
        let log = String::from_utf8_lossy(bytemuck::cast_slice(&log)).into_owned();
        (outcome.and(nvrtc::destroy_program(program)), Compiled { binary, log })
    };
    compiled.log.retain(|letter| letter != '\0');
    match outcome {
        Ok(()) => Ok(compiled),
        Err(NvrtcError(sys::nvrtcResult::NVRTC_ERROR_INVALID_OPTION)) => Err(Error::Compiler(
            format!("this NVRTC does not know sm_{architecture}; install a later CUDA toolkit"),
        )),
        Err(error) => Err(Error::Compiler(format!("{:?}\n{}", error.0, compiled.log))),
    }
}
