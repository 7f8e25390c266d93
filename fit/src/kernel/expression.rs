//! A tree of the library's kernels, which is itself a kernel.

use super::{Base, Formula, Point, Tree};
use crate::limits::MAX_INPUTS;
use bytemuck::Zeroable;
use picogp::kernel::{
    Constant, Hyperparameters, Matern12, Matern32, Matern52, OnInputs, Parameter, PerInput,
    Periodic, Polynomial, Product, RationalQuadratic, Scaled, SquaredExponential, Sum,
};
use picogp::{Kernel, Real};

/// A kernel on points that are padded with zeros. The padding has no parameters.
#[derive(Clone, Debug, Zeroable)]
#[zeroable(bound = "")]
pub struct Expression<T: Real = f64> {
    /// `None` stands for the constant kernel. A zeroed frozen model holds it until the model is filled.
    node: Option<Box<Node<T>>>,
    inputs: usize,
    /// The count is cached, because a gradient asks for it at every pair of points.
    parameter_count: usize,
}

#[derive(Clone, Debug)]
enum Node<T: Real> {
    SquaredExponential(SquaredExponential<T, MAX_INPUTS, PerInput>),
    Matern12(Matern12<T, MAX_INPUTS, PerInput>),
    Matern32(Matern32<T, MAX_INPUTS, PerInput>),
    Matern52(Matern52<T, MAX_INPUTS, PerInput>),
    RationalQuadratic(RationalQuadratic<T, MAX_INPUTS, PerInput>),
    Periodic(OnInputs<Periodic<T>, MAX_INPUTS, 1>),
    Linear(Polynomial<T, MAX_INPUTS, 1>),
    Constant(Constant<T, MAX_INPUTS>),
    Scaled(Scaled<Expression<T>>),
    Sum(Sum<Expression<T>, Expression<T>>),
    Product(Product<Expression<T>, Expression<T>>),
}

/// Evaluates `$body` on the kernel in a node.
macro_rules! each_node {
    ($node:expr, |$kernel:ident| $body:expr) => {
        each_node!(
            $node, $kernel, $body, SquaredExponential Matern12 Matern32 Matern52
            RationalQuadratic Periodic Linear Constant Scaled Sum Product
        )
    };
    ($node:expr, $kernel:ident, $body:expr, $($variant:ident)*) => {
        match $node {
            $(Node::$variant($kernel) => $body,)*
        }
    };
}

impl<T: Real> Expression<T> {
    /// Builds the kernel with every parameter at 1.
    pub fn new(formula: &Formula, inputs: usize) -> Self {
        Self::of(&Tree::new(formula, inputs, &mut std::iter::empty()), inputs)
    }

    fn of(tree: &Tree, inputs: usize) -> Self {
        let (of, ones) = (|tree: &Tree| Self::of(tree, inputs), [T::ONE; MAX_INPUTS]);
        let node = match tree {
            Tree::Named(base, _) => match base {
                Base::SquaredExponential => {
                    Node::SquaredExponential(SquaredExponential::per_input(ones))
                }
                Base::Matern12 => Node::Matern12(Matern12::per_input(ones)),
                Base::Matern32 => Node::Matern32(Matern32::per_input(ones)),
                Base::Matern52 => Node::Matern52(Matern52::per_input(ones)),
                Base::RationalQuadratic => {
                    Node::RationalQuadratic(RationalQuadratic::per_input(ones))
                }
                Base::Periodic(_) => Node::Periodic(Periodic::new(T::ONE).on_inputs([0])),
                Base::Linear => Node::Linear(Polynomial::new(T::ONE)),
                Base::Constant => Node::Constant(Constant::new()),
            },
            Tree::Scaled(_, kernel) => Node::Scaled(of(kernel).with_variance(T::ONE)),
            Tree::Sum(a, b) => Node::Sum(Sum(of(a), of(b))),
            Tree::Product(a, b) => Node::Product(Product(of(a), of(b))),
        };
        let mut expression = Self { node: Some(Box::new(node)), inputs, parameter_count: 0 };
        expression.parameter_count = expression.parameters().count();
        expression
    }

    pub fn with_values(&self, values: &[f64]) -> picogp::Result<Self> {
        let mut changed = self.clone();
        values
            .iter()
            .enumerate()
            .try_for_each(|(index, &value)| changed.set_parameter(index, T::from_f64(value)))?;
        Ok(changed)
    }

    fn node(&self) -> &Node<T> {
        self.node.as_deref().unwrap_or(&const { Node::Constant(Constant::new()) })
    }

    fn node_mut(&mut self) -> &mut Node<T> {
        self.node.get_or_insert_with(|| Box::new(Node::Constant(Constant::new())))
    }

    fn has_lengthscale_per_input(&self) -> bool {
        use Node::{Matern12, Matern32, Matern52, RationalQuadratic, SquaredExponential};
        matches!(
            self.node(),
            SquaredExponential(_) | Matern12(_) | Matern32(_) | Matern52(_) | RationalQuadratic(_)
        )
    }

    /// Converts a parameter's index to the node's own, which counts the padding's lengthscales too.
    fn padded_index(&self, index: usize) -> usize {
        let is_past_padding = self.has_lengthscale_per_input() && index >= self.inputs;
        if is_past_padding { index + MAX_INPUTS - self.inputs } else { index }
    }
}

impl<T: Real> Kernel for Expression<T> {
    type Scalar = T;
    type Input = Point<T>;

    fn eval(&self, a: &Point<T>, b: &Point<T>) -> T {
        each_node!(self.node(), |kernel| kernel.eval(a, b))
    }
}

impl<T: Real> Hyperparameters for Expression<T> {
    fn parameter(&self, index: usize) -> Option<Parameter<T>> {
        each_node!(self.node(), |kernel| kernel.parameter(self.padded_index(index)))
    }

    fn set_parameter(&mut self, index: usize, value: T) -> picogp::Result<()> {
        let index = self.padded_index(index);
        each_node!(self.node_mut(), |kernel| kernel.set_parameter(index, value))
    }

    fn add_gradient(&self, a: &Point<T>, b: &Point<T>, weight: T, gradient: &mut [T]) {
        let count = self.parameter_count.min(gradient.len());
        let gradient = &mut gradient[..count];
        if let Node::RationalQuadratic(kernel) = self.node() {
            // Its alpha comes after the padding.
            let mut padded = [T::ZERO; MAX_INPUTS + 1];
            kernel.add_gradient(a, b, weight, &mut padded);
            for (index, sum) in gradient.iter_mut().enumerate() {
                *sum += padded[self.padded_index(index)];
            }
        } else {
            each_node!(self.node(), |kernel| kernel.add_gradient(a, b, weight, gradient));
        }
    }

    fn parameter_count(&self) -> usize {
        self.parameter_count
    }
}
