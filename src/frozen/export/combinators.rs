//! [`Export`] for the kernels and processes that are made of others.

use super::{Export, type_of, value_of};
use crate::frozen::narrow::narrow;
use crate::kernel::{Kernel, OnInputs, Product, Scaled, Sum, WithMean};

export! {
    self;

    [K: Kernel + Export<Single: Kernel<Scalar = f32>>]
    Scaled<K> {
        single: Scaled<K::Single> = self.kernel.to_f32()?.try_with_variance(narrow(self.variance)?),
        type: ("picogp::kernel::Scaled<{}>", type_of(&self.kernel)),
        value: ("picogp::kernel::Scaled::new({}, {:?})", value_of(&self.kernel), self.variance),
    }

    [K: Kernel + Export<Single: Kernel<Scalar = f32>>]
    WithMean<K> {
        single: WithMean<K::Single> = Ok(WithMean::new(self.kernel.to_f32()?, narrow(self.mean)?)),
        type: ("picogp::kernel::WithMean<{}>", type_of(&self.kernel)),
        value: ("picogp::kernel::WithMean::new({}, {:?})", value_of(&self.kernel), self.mean),
    }

    [A: Export, B: Export]
    Sum<A, B> {
        single: Sum<A::Single, B::Single> = Ok(Sum(self.0.to_f32()?, self.1.to_f32()?)),
        type: ("picogp::kernel::Sum<{}, {}>", type_of(&self.0), type_of(&self.1)),
        value: ("picogp::kernel::Sum({}, {})", value_of(&self.0), value_of(&self.1)),
    }

    [A: Export, B: Export]
    Product<A, B> {
        single: Product<A::Single, B::Single> = Ok(Product(self.0.to_f32()?, self.1.to_f32()?)),
        type: ("picogp::kernel::Product<{}, {}>", type_of(&self.0), type_of(&self.1)),
        value: ("picogp::kernel::Product({}, {})", value_of(&self.0), value_of(&self.1)),
    }

    [K: Export, const D: usize, const S: usize]
    OnInputs<K, D, S> {
        single: OnInputs<K::Single, D, S> = OnInputs::try_new(self.kernel.to_f32()?, self.inputs),
        type: ("picogp::kernel::OnInputs<{}, {D}, {S}>", type_of(&self.kernel)),
        value: ("picogp::kernel::OnInputs::new({}, {:?})", value_of(&self.kernel), self.inputs),
    }
}
