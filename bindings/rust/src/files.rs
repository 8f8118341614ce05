//! Models and plans as safetensors files, or as the same bytes in memory.

use crate::{ffi, ApproximatorClass, Context, Error, Model, Plan, Result, Status};
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;

fn c_path(path: &Path) -> Result<CString> {
    CString::new(path.as_os_str().as_bytes())
        .map_err(|_| Error::new(Status::InvalidArgument, "the path has a NUL byte"))
}

macro_rules! file_methods {
    ($handle:ident: $save:ident, $load:ident, $serialize:ident, $deserialize:ident) => {
        impl $handle {
            /// Saves atomically: the path has either the old file or all of the new one.
            pub fn save(&self, context: &mut Context, path: impl AsRef<Path>) -> Result<()> {
                let path = c_path(path.as_ref())?;
                // SAFETY: the path ends in NUL.
                context.call(self.class.as_ref(), |context| unsafe {
                    ffi::$save(context, self.raw, path.as_ptr())
                })
            }

            /// Loads a file. One that was saved with a user's approximator needs its class again.
            pub fn load(
                context: &mut Context,
                path: impl AsRef<Path>,
                class: Option<&ApproximatorClass>,
            ) -> Result<Self> {
                let path = c_path(path.as_ref())?;
                let slots = class.map(ApproximatorClass::slots);
                let mut loaded = Self {
                    raw: null_mut(),
                    class: class.cloned(),
                };
                // SAFETY: the path ends in NUL, and the handle keeps the class that it borrows.
                context.call(class, |context| unsafe {
                    ffi::$load(context, path.as_ptr(), slots, &mut loaded.raw)
                })?;
                Ok(loaded)
            }

            /// The bytes that [`save`](Self::save) would write.
            pub fn to_bytes(&self, context: &mut Context) -> Result<Vec<u8>> {
                let mut length = 0;
                // SAFETY: a NULL buffer asks for the length alone.
                context.call(self.class.as_ref(), |context| unsafe {
                    ffi::$serialize(context, self.raw, null_mut(), 0, &mut length)
                })?;
                let mut bytes = vec![0u8; length];
                let buffer = bytes.as_mut_ptr().cast();
                // SAFETY: the buffer has that capacity.
                context.call(self.class.as_ref(), |context| unsafe {
                    ffi::$serialize(context, self.raw, buffer, length, &mut length)
                })?;
                bytes.truncate(length);
                Ok(bytes)
            }

            /// As [`load`](Self::load), from memory.
            pub fn from_bytes(
                context: &mut Context,
                bytes: &[u8],
                class: Option<&ApproximatorClass>,
            ) -> Result<Self> {
                let (buffer, slots) = (bytes.as_ptr().cast(), class.map(ApproximatorClass::slots));
                let mut loaded = Self {
                    raw: null_mut(),
                    class: class.cloned(),
                };
                // SAFETY: the length is the slice's, and the handle keeps the class it borrows.
                context.call(class, |context| unsafe {
                    ffi::$deserialize(context, buffer, bytes.len(), slots, &mut loaded.raw)
                })?;
                Ok(loaded)
            }
        }
    };
}

file_methods! {
    Model: sbdm_model_save, sbdm_model_load, sbdm_model_serialize, sbdm_model_deserialize
}
file_methods! {
    Plan: dfm_plan_save, dfm_plan_load, dfm_plan_serialize, dfm_plan_deserialize
}
