//! Keeps a calibration as one item of `sequential-storage`, beside a firmware's other settings.
//!
//! `cargo run --example small_record`

use embedded_storage_async::nor_flash::{ErrorType, NorFlash, ReadNorFlash};
use picogp::prelude::*;
use sequential_storage::cache::Cache;
use sequential_storage::map::{MapConfig, MapStorage};
use std::convert::Infallible;
use std::error::Error;

type Calibration = Gp<kernel::Matern52<f32>, 24>;
const FRESH: Calibration = Gp::new(kernel::Matern52::new(4.0), Noise::std_dev(0.05));

const KEY: u8 = 1;
/// An item must fit in one page, which the whole record does not.
const PAGE_SIZE: usize = 1024;
/// The storage's buffer holds the key too, and is a whole number of words.
const BUFFER_SIZE: usize = (Calibration::SMALL_RECORD_SIZE + size_of::<u8>()).next_multiple_of(4);

async fn run(flash: Ram) -> Result<(), Box<dyn Error>> {
    let pages = const { MapConfig::new(0..2 * PAGE_SIZE as u32) };
    let mut storage = MapStorage::<u8, _, _>::new(flash, pages, Cache::new_uncached());
    let mut buffer = [0; BUFFER_SIZE];

    let mut calibration = FRESH;
    calibration.observe_all((0..24).map(|volts| (volts as f32, (volts as f32 / 5.0).sin())))?;
    let mut record = [0; Calibration::SMALL_RECORD_SIZE];
    let size = calibration.record().small().write(&mut record)?;
    storage.store_item(&mut buffer, &KEY, &&record[..size]).await?;
    println!("stored {size} bytes; the whole record has {}", Calibration::RECORD_SIZE);

    let mut rebooted = FRESH;
    if let Some(record) = storage.fetch_item::<&[u8]>(&mut buffer, &KEY).await? {
        println!("{:?}", rebooted.migrate(record)?);
    }
    assert_eq!(rebooted.predict(7.5), calibration.predict(7.5));
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    embassy_futures::block_on(run(Ram([0xFF; 2 * PAGE_SIZE])))
}

/// Stands in for the flash driver of a chip.
struct Ram([u8; 2 * PAGE_SIZE]);

impl ErrorType for Ram {
    type Error = Infallible;
}

impl ReadNorFlash for Ram {
    const READ_SIZE: usize = 1;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(&self.0[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.0.len()
    }
}

impl NorFlash for Ram {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = PAGE_SIZE;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), Infallible> {
        self.0[from as usize..to as usize].fill(0xFF);
        Ok(())
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Infallible> {
        self.0[offset as usize..].iter_mut().zip(bytes).for_each(|(to, byte)| *to &= byte);
        Ok(())
    }
}
