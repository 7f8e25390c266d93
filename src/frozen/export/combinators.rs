//! [`Export`] for the kernels and processes that are made of others.

use super::{Export, type_of, value_of};
use crate::error::Result;
use crate::frozen::narrow::narrow;
use crate::kernel::{Kernel, OnInputs, Product, Scaled, Sum, WithMean};
use core::fmt::{self, Formatter};

impl<K: Kernel + Export<Single: Kernel<Scalar = f32>>> Export for Scaled<K> {
    type Single = Scaled<K::Single>;

    fn to_f32(&self) -> Result<Self::Single> {
        self.kernel.to_f32()?.try_with_variance(narrow(self.variance)?)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Scaled<{}>", type_of(&self.kernel))
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Scaled::new({}, {:?})", value_of(&self.kernel), self.variance)
    }
}

impl<K: Kernel + Export<Single: Kernel<Scalar = f32>>> Export for WithMean<K> {
    type Single = WithMean<K::Single>;

    fn to_f32(&self) -> Result<Self::Single> {
        Ok(WithMean::new(self.kernel.to_f32()?, narrow(self.mean)?))
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::WithMean<{}>", type_of(&self.kernel))
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::WithMean::new({}, {:?})", value_of(&self.kernel), self.mean)
    }
}

impl<A: Export, B: Export> Export for Sum<A, B> {
    type Single = Sum<A::Single, B::Single>;

    fn to_f32(&self) -> Result<Self::Single> {
        Ok(Sum(self.0.to_f32()?, self.1.to_f32()?))
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Sum<{}, {}>", type_of(&self.0), type_of(&self.1))
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Sum({}, {})", value_of(&self.0), value_of(&self.1))
    }
}

impl<A: Export, B: Export> Export for Product<A, B> {
    type Single = Product<A::Single, B::Single>;

    fn to_f32(&self) -> Result<Self::Single> {
        Ok(Product(self.0.to_f32()?, self.1.to_f32()?))
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Product<{}, {}>", type_of(&self.0), type_of(&self.1))
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::Product({}, {})", value_of(&self.0), value_of(&self.1))
    }
}

impl<K: Export, const D: usize, const S: usize> Export for OnInputs<K, D, S> {
    type Single = OnInputs<K::Single, D, S>;

    fn to_f32(&self) -> Result<Self::Single> {
        OnInputs::try_new(self.kernel.to_f32()?, self.inputs)
    }

    fn write_type(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::OnInputs<{}, {D}, {S}>", type_of(&self.kernel))
    }

    fn write_value(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "picogp::kernel::OnInputs::new({}, {:?})", value_of(&self.kernel), self.inputs)
    }
}
