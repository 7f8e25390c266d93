//! Two copies of a value, so that an interrupt reads one while the main loop writes the other.

#![allow(unsafe_code)]

use crate::error::{Error, Result, ensure};
use core::cell::{Cell, UnsafeCell};
use core::fmt;
use critical_section::Mutex;

/// A value, such as a model's [frozen mean](crate::frozen::FrozenMean), that interrupts read while the main
/// loop replaces it. It takes twice the value's RAM.
///
/// Interrupts are masked only to choose a copy, for a few dozen instructions at most. A reader never waits, and never
/// sees half of an update.
///
/// ```
/// use picogp::{Snapshot, frozen::FrozenMean, kernel::Matern32, prelude::*};
///
/// type Mean = FrozenMean<Matern32<f32>, 64>;
/// const PRIOR: Matern32<f32> = Matern32::new(1.0);
/// static MEAN: Snapshot<Mean> = Snapshot::new(Mean::new(PRIOR), Mean::new(PRIOR));
///
/// // In the main loop:
/// let mut window = Window::new(PRIOR, Noise::std_dev(0.1));
/// window.observe(0.0, 1.0)?;
/// MEAN.publish(|mean| window.freeze_mean_into(mean))?;
///
/// // In an interrupt:
/// assert_eq!(MEAN.read(|mean| mean.predict_mean(0.5)), window.predict_mean(0.5));
/// # Ok::<(), picogp::Error>(())
/// ```
pub struct Snapshot<T> {
    copies: [UnsafeCell<T>; 2],
    /// Whether readers are sent to the second copy.
    is_second_current: Mutex<Cell<bool>>,
    /// How many calls are using each copy. A writer is always alone, in the copy that is not current.
    users: [Mutex<Cell<usize>>; 2],
}

// SAFETY: as for a `RwLock`. Any thread may share a copy with others, or write one that nothing else uses.
unsafe impl<T: Send + Sync> Sync for Snapshot<T> {}

impl<T> Snapshot<T> {
    /// Creates a snapshot. Readers get `current` until the first [`publish`](Self::publish), which writes into `spare`.
    pub const fn new(current: T, spare: T) -> Self {
        Self {
            copies: [UnsafeCell::new(current), UnsafeCell::new(spare)],
            is_second_current: Mutex::new(Cell::new(false)),
            users: [const { Mutex::new(Cell::new(0)) }; 2],
        }
    }

    /// Calls `read` with the value that was last published.
    #[inline]
    pub fn read<R>(&self, read: impl FnOnce(&T) -> R) -> R {
        let index = critical_section::with(|section| {
            let index = usize::from(self.is_second_current.borrow(section).get());
            self.users[index].borrow(section).update(|users| users + 1);
            index
        });
        // SAFETY: no writer has the current copy, and none takes a copy that has users.
        let result = read(unsafe { &*self.copies[index].get() });
        critical_section::with(|section| {
            self.users[index].borrow(section).update(|users| users - 1)
        });
        result
    }

    /// Lets `write` replace the spare copy in place, and then sends readers to it. That copy holds an older
    /// value than the current one, so write all of it.
    ///
    /// # Errors
    /// [`Error::Busy`] if another call is publishing, or if a reader that began before the last `publish` is still at
    /// work. Neither can happen if only the main loop publishes and readers are its interrupts.
    #[inline]
    pub fn publish(&self, write: impl FnOnce(&mut T)) -> Result<()> {
        let index = critical_section::with(|section| {
            let index = usize::from(!self.is_second_current.borrow(section).get());
            let users = self.users[index].borrow(section);
            ensure(users.get() == 0, Error::Busy)?;
            users.set(1);
            Ok(index)
        })?;
        // SAFETY: this is the copy's only user, and readers go to the other until the switch below.
        write(unsafe { &mut *self.copies[index].get() });
        critical_section::with(|section| {
            self.users[index].borrow(section).set(0);
            self.is_second_current.borrow(section).set(index == 1);
        });
        Ok(())
    }
}

impl<T: fmt::Debug> fmt::Debug for Snapshot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.read(|value| f.debug_tuple("Snapshot").field(value).finish())
    }
}
