//! Fits as safetensors files, or as the same bytes in memory.

use crate::array::buffer;
use crate::context::call;
use crate::convert::{c_enum, Convert};
use crate::{ApproximatorClass, Context, Error, Model, Plan, Posterior, Result};
use std::ffi::CString;
use std::path::Path;
use std::ptr::null_mut;

/// The library takes a path's own bytes on Unix, and UTF-8 elsewhere.
pub(crate) fn c_path(path: &Path) -> Result<CString> {
    #[cfg(unix)]
    let bytes = std::os::unix::ffi::OsStrExt::as_bytes(path.as_os_str());
    #[cfg(not(unix))]
    let bytes = path
        .to_str()
        .ok_or_else(|| Error::invalid("the path is not Unicode"))?;
    CString::new(bytes).map_err(|_| Error::invalid("the path has a NUL byte"))
}

c_enum! {
    /// Which handle loads a file.
    FileKind {
        /// A [`Model`].
        Model = SBDM_FILE_MODEL,
        /// A [`Plan`].
        Plan = SBDM_FILE_PLAN,
        /// A [`Posterior`].
        Posterior = SBDM_FILE_POSTERIOR,
    }
}

impl FileKind {
    /// Checks a file's header and its length, but not its data.
    pub fn of_file(context: &mut Context, path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut kind) = (c_path(path.as_ref())?, 0);
        // SAFETY: the path ends in NUL.
        unsafe { call!(context, sbdm_file_kind(path.as_ptr(), &mut kind)) }?;
        Ok(Self::from_raw(kind))
    }

    /// The same, in memory.
    pub fn of_bytes(context: &mut Context, bytes: &[u8]) -> Result<Self> {
        let mut kind = 0;
        // SAFETY: the length is the slice's.
        unsafe {
            call!(
                context,
                sbdm_serialized_kind(bytes.as_ptr().cast(), bytes.len(), &mut kind)
            )
        }?;
        Ok(Self::from_raw(kind))
    }
}

macro_rules! saving_methods {
    ($handle:ident: $save:ident, $serialize:ident) => {
        impl $handle {
            /// Saves atomically: the path has either the old file or all of the new one.
            pub fn save(&self, context: &mut Context, path: impl AsRef<Path>) -> Result<()> {
                let path = c_path(path.as_ref())?;
                // SAFETY: the path ends in NUL.
                unsafe { call!(context, $save(self.raw, path.as_ptr()), self.guard()) }
            }

            /// The bytes that [`save`](Self::save) would write.
            pub fn to_bytes(&self, context: &mut Context) -> Result<Vec<u8>> {
                let (raw, mut length) = (self.raw, 0);
                // SAFETY: a NULL buffer asks for the length alone.
                unsafe {
                    call!(
                        context,
                        $serialize(raw, null_mut(), 0, &mut length),
                        self.guard()
                    )
                }?;
                let mut bytes = buffer::<u8>(length, 1)?;
                let start = bytes.as_mut_ptr().cast();
                // SAFETY: the buffer has that capacity.
                unsafe {
                    call!(
                        context,
                        $serialize(raw, start, length, &mut length),
                        self.guard()
                    )
                }?;
                bytes.truncate(length);
                Ok(bytes)
            }
        }
    };
}

macro_rules! loading_methods {
    ($handle:ident: $load:ident, $deserialize:ident) => {
        impl $handle {
            /// Loads a file. One that was saved with a user's approximator needs its class again.
            pub fn load(
                context: &mut Context,
                path: impl AsRef<Path>,
                class: Option<&ApproximatorClass>,
            ) -> Result<Self> {
                let (path, mut raw) = (c_path(path.as_ref())?, null_mut());
                let (slots, guard) = (
                    ApproximatorClass::slots(class),
                    ApproximatorClass::guard(class),
                );
                // SAFETY: the path ends in NUL, and the handle keeps the class that it borrows.
                unsafe { call!(context, $load(path.as_ptr(), slots, &mut raw), guard) }?;
                Ok(Self {
                    raw,
                    class: class.cloned(),
                })
            }

            /// As [`load`](Self::load), from memory.
            pub fn from_bytes(
                context: &mut Context,
                bytes: &[u8],
                class: Option<&ApproximatorClass>,
            ) -> Result<Self> {
                let (start, length, mut raw) = (bytes.as_ptr().cast(), bytes.len(), null_mut());
                let (slots, guard) = (
                    ApproximatorClass::slots(class),
                    ApproximatorClass::guard(class),
                );
                // SAFETY: the length is the slice's, and the handle keeps the class it borrows.
                unsafe { call!(context, $deserialize(start, length, slots, &mut raw), guard) }?;
                Ok(Self {
                    raw,
                    class: class.cloned(),
                })
            }
        }
    };
}

saving_methods! { Model: sbdm_model_save, sbdm_model_serialize }
saving_methods! { Plan: dfm_plan_save, dfm_plan_serialize }
saving_methods! { Posterior: sbdm_posterior_save, sbdm_posterior_serialize }
loading_methods! { Model: sbdm_model_load, sbdm_model_deserialize }
loading_methods! { Plan: dfm_plan_load, dfm_plan_deserialize }
