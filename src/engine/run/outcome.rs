//! What running a node comes to.

use crate::base::{digest::Digest, memo::Memoised, memory};
use crate::field::Field;
use crate::node::{Flow, Ledger, NodeError, PortType, Product, Products, Remarks, Spec, Tally, Work};
use crate::shape::Shapes;
use std::sync::Arc;
use std::time::Duration;

#[derive(Default)]
pub struct Outcome {
    /// The memo key of the node and everything upstream of it. Nodes in a group's run need none.
    pub key: Digest,
    pub results: Results,
    pub time: Duration,
}

/// The results of a node, of a part of its list, or of a run of a group.
#[derive(Clone, Default)]
pub struct Results {
    /// A flow for each output; none if the node failed or was blocked.
    pub flows: Arc<[Flow]>,
    /// Why it failed whole.
    pub error: Option<NodeError>,
    /// Why items were left out.
    pub faults: Remarks,
    pub warnings: Remarks,
    pub tally: Tally,
    pub ledger: Arc<Ledger>,
}

impl Results {
    pub fn failed(error: NodeError) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    /// `subject` is the list that the products were made from.
    pub fn of(spec: &Spec, products: Products, subject: &Shapes) -> Self {
        let Products { outputs, error, faults, warnings, tally, work } = products;
        let ledger = Arc::new(Ledger::new(work));
        if let Some(error) = error {
            return Self::failed_after(error, tally, ledger);
        }
        let flow = |(output, product): (&crate::node::Output, Product)| match output.carries {
            PortType::Shapes => Flow::Shapes(product.into_shapes(subject)),
            PortType::Field => Flow::Field(product.field.unwrap_or_else(|| Field::constant(0.0))),
            PortType::Number => Flow::Number(product.numbers.iter().fold(0.0, |sum, number| sum + number)),
        };
        let flows = spec.outputs.iter().zip(outputs).map(flow).collect();
        Self { flows, error: None, faults, warnings, tally, ledger }
    }

    /// How far a node got before it made too much depends on the threads, so of that work only the files count.
    fn failed_after(error: NodeError, tally: Tally, mut ledger: Arc<Ledger>) -> Self {
        if matches!(error, NodeError::TooMuch(_)) {
            let files = Ledger::files([&*ledger].into_iter());
            ledger = Arc::new(Ledger::new(files.into_iter().map(|path| Work::File(path.into())).collect()));
        }
        Self { tally, ledger, ..Self::failed(error) }
    }

    /// Joins the results for consecutive parts of a list, each given with the number of items in its part.
    pub fn joined(spec: &Spec, parts: Vec<(usize, Self)>) -> Self {
        let mut all = Products::new(spec.outputs.len());
        let mut offset = 0;
        for (count, part) in parts {
            all.tally += part.tally;
            all.work.push(Work::Part(part.ledger));
            if part.error.is_some() {
                all.error = part.error;
                break;
            }
            all.faults.append(&part.faults, offset);
            all.warnings.append(&part.warnings, offset);
            all.outputs
                .iter_mut()
                .zip(&*part.flows)
                .for_each(|(product, flow)| product.add_flow(flow.clone()));
            offset += count;
        }
        Self::of(spec, all, &Shapes::default())
    }

    /// The results as the memo keeps them: whoever finds them there has built nothing.
    pub fn kept(&self) -> Arc<Self> {
        Arc::new(Self { tally: Tally { built: 0, ..self.tally }, ..self.clone() })
    }

    /// Something that it depends on has failed.
    pub fn is_blocked(&self) -> bool {
        self.flows.is_empty() && self.error.is_none()
    }

    pub fn lists(&self) -> impl Iterator<Item = &Shapes> {
        self.flows.iter().filter_map(Flow::shapes)
    }
}

impl Memoised for Arc<Results> {
    fn claim_bytes(&self) -> usize {
        let own = memory::of_arc(self) + memory::of_arc(&self.flows) + memory::of_arc(&self.ledger);
        let remarks = self.faults.bytes() + self.warnings.bytes();
        own + remarks + self.ledger.bytes() + self.lists().map(Shapes::claim_bytes).sum::<usize>()
    }

    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.ledger) > 1
    }
}
