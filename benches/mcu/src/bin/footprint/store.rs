//! What keeping the model in flash adds to the footprint, without the chip's own driver.

use core::hint::black_box;

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use picogp::{Persist, flash::Store};

pub fn load_and_save<const MIGRATES: bool>(model: &mut impl Persist) {
    if let Ok(mut store) = Store::new(Driver, black_box(0..0x8000)) {
        black_box(if MIGRATES {
            store.migrate(model).is_ok()
        } else {
            store.restore(model).is_ok()
        });
        black_box(store.save(model.record()).is_ok());
    }
}

/// Does nothing, in a way that the compiler cannot see through.
struct Driver;

fn pretend<A>(arguments: A) -> Result<(), NorFlashErrorKind> {
    black_box(arguments);
    black_box(Ok(()))
}

impl ErrorType for Driver {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Driver {
    const READ_SIZE: usize = 1;

    fn read(&mut self, address: u32, into: &mut [u8]) -> Result<(), NorFlashErrorKind> {
        pretend((address, into))
    }

    fn capacity(&self) -> usize {
        1 << 20
    }
}

impl NorFlash for Driver {
    const WRITE_SIZE: usize = 8;
    const ERASE_SIZE: usize = 4096;

    fn erase(&mut self, start: u32, end: u32) -> Result<(), NorFlashErrorKind> {
        pretend(start..end)
    }

    fn write(&mut self, address: u32, words: &[u8]) -> Result<(), NorFlashErrorKind> {
        pretend((address, words))
    }
}
