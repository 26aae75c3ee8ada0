//! A node's exceptions: each is a condition on tags, with the inputs that differ for the items that meet it.

use super::graph::{Graph, Node};
use super::value::{Table, Value};

/// The field that lists a node's exceptions. A group's parameter may have the same name, and then wins.
pub const EXCEPT: &str = "except";
/// The field of an exception that holds its condition.
pub const WHERE: &str = "where";
/// The field of an exception that leaves its items out.
pub const OMIT: &str = "omit";

#[derive(Clone, Copy)]
pub struct Exception<'a>(&'a Table);

impl<'a> Exception<'a> {
    /// `None` unless the value is a record with a condition.
    pub fn of(value: &'a Value) -> Option<Self> {
        value.as_table().filter(|fields| fields.get(WHERE).and_then(Value::as_text).is_some()).map(Self)
    }

    pub fn condition(self) -> &'a str {
        self.0.get(WHERE).and_then(Value::as_text).map_or("", |text| text)
    }

    /// All but its condition.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value)).filter(|(name, _)| *name != WHERE)
    }

    pub fn get(self, field: &str) -> Option<&'a Value> {
        self.0.get(field)
    }
}

impl<'a> Node<'a> {
    /// Those that are well formed. A later one wins over an earlier one.
    pub fn exceptions(self) -> impl Iterator<Item = Exception<'a>> {
        self.numbered_exceptions().map(|(_, exception)| exception)
    }

    /// Each with its index in the list, which counts malformed entries too.
    pub fn numbered_exceptions(self) -> impl Iterator<Item = (usize, Exception<'a>)> {
        let entries = self.get(EXCEPT).into_iter().flat_map(Value::parts).enumerate();
        entries.filter_map(|(index, entry)| Some((index, Exception::of(entry)?)))
    }
}

impl Graph {
    /// Changes the fields of each of a node's exceptions. One that is left with only its condition goes.
    pub fn change_exceptions(&mut self, node: &str, mut change: impl FnMut(usize, &mut Table)) {
        let Some(mut list) = self.node(node).and_then(|node| node.get(EXCEPT)).cloned() else { return };
        for (index, mut entry) in list.parts().cloned().enumerate().collect::<Vec<_>>().into_iter().rev() {
            let Some(fields) = entry.as_table_mut() else { continue };
            change(index, fields);
            let is_bare = fields.keys().eq([WHERE]);
            list = list.with_part(index, (!is_bare).then_some(entry));
        }
        if list.as_list().is_some() {
            let is_empty = list.parts().next().is_none();
            self.put_input(node, EXCEPT, (!is_empty).then_some(list));
        }
    }

    /// Sets a field in the last exception that has this condition, from the index `earliest` on. If there is none, one
    /// is added at the end. Gives its index.
    #[cfg(any(test, feature = "editor"))]
    pub fn set_exception(
        &mut self,
        node: &str,
        condition: &str,
        earliest: usize,
        field: &str,
        value: Value,
    ) -> Option<usize> {
        let own = self.node(node)?;
        let list = own.get(EXCEPT).cloned().unwrap_or_else(|| Value::column([]));
        let alike = own
            .numbered_exceptions()
            .filter(|(index, own)| *index >= earliest && own.condition() == condition);
        let index = alike.last().map_or(list.parts().count(), |(index, _)| index);
        let known = list.parts().nth(index).and_then(Value::as_table).cloned();
        let mut fields = known.unwrap_or_else(|| Table::record([(WHERE, condition.into())]));
        fields.set(field, value);
        let mut list = list.with_part(index, Some(fields.into()));
        // Each exception gets a line, even in a node that was written on one.
        if let Value::List(list) = &mut list {
            std::sync::Arc::make_mut(list).formatting.expanded = true;
        }
        self.set_input(node, EXCEPT, list);
        self.fields_mut(node)?.formatting.expanded = true;
        Some(index)
    }
}
